// An empty or failed state is one sentence and one next step. The rest is under Details.

import { button, facts, h, icon } from "./dom.js";
import { t, trouble } from "./words.js";

export const details = (...children) => h("details", {}, h("summary", {}, t("details")), ...children);

export const state = (sentence, step, ...more) => h("div.state", { role: "status" }, h("p", {}, sentence), step, ...more);

export const waiting = () => h("div.state.waiting", { role: "status" }, t("loading"));

export function failure(error, retry, { label = t("retry"), log } = {}) {
  const { cause, command } = trouble(error);
  const step = command ? h("pre.command", {}, command) : retry && button(label, retry);
  const more = details(facts([[t("code"), error.code], [t("message"), error.message]]), log && h("pre", {}, log));
  return h("div.state.failed", { role: "alert" }, h("p", {}, icon("failed"), cause), step, more);
}

export const verdict = (status) => h(`span.verdict.${status}`, {}, icon(status), t(status));
