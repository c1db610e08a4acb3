// The analysis panel. Its subject is fixed when it opens, and only the panel's own controls change it.

import { latest } from "./api.js";
import { receiptLink, subjectOf } from "./details.js";
import { baseName, button, byId, facts, fill, h, iconButton, range } from "./dom.js";
import { Exchange } from "./exchange.js";
import { sectionChoice, verbatim } from "./reader.js";
import { details, failure, state, waiting } from "./states.js";
import { t } from "./words.js";

export class AnalysisPanel {
  subject = null;
  #ask = latest();
  #page = null;
  #exchange = null;
  #body = h("div.analysis-body");
  #card = h("div.subject");

  constructor(app) {
    this.app = app;
    const back = iconButton("back", t("back"), () => app.showPane("main"));
    back.classList.add("back");
    const head = h("div.analysis-head", {}, back, h("h2", { tabindex: "-1" }, t("analysis")), iconButton("close", t("close", t("analysis")), () => this.close()));
    fill(byId("analysis"), head, this.#body);
    addEventListener("pagehide", () => this.close());
  }

  get isOpen() {
    return !byId("analysis").hidden;
  }

  open() {
    if (!this.isOpen) this.#start(this.app.tabs.selected?.view.page);
    byId("analysis").hidden = false;
    byId("analyse").ariaExpanded = true;
    this.app.showPane("analysis");
    byId("analysis").querySelector("h2").focus();
  }

  close() {
    this.#ask();
    this.#exchange?.end();
    this.#page = this.#exchange = null;
    byId("analysis").hidden = true;
    byId("analyse").ariaExpanded = false;
    this.app.showPane("main");
    byId("analyse").focus();
  }

  // A panel that was opened with no document takes the first one.
  offer(page) {
    if (this.isOpen && !this.#page) this.#start(page);
  }

  // The document is read again first, so that what is sent is what is highlighted.
  restart() {
    const { id, lines, sha256 } = this.subject;
    this.#exchange?.end();
    this.#page = null;
    fill(this.#body, waiting());
    this.app.go({ id, ...(lines && { lines }), sha256 }, { afresh: true });
  }

  // Another agent has been sent nothing, and starts from an empty log.
  switchTo(agent) {
    this.#start(this.#page, this.subject, agent);
  }

  onSent(receipt) {
    fill(this.#card.querySelector("h3"), t("sent"));
    this.#card.querySelector("select")?.remove();
    this.#card.querySelector("dl").append(h("dt", {}, t("receipt")), h("dd", {}, receiptLink(receipt)));
  }

  async #start(page, chosen, agent) {
    this.#exchange?.end();
    this.#page = page;
    fill(this.#body, waiting());
    const { agents, error } = await this.#ask("agents");
    if (error) return fill(this.#body, failure(error, () => this.#start(page)));
    if (!page) return fill(this.#body, state(t("noDocument"), button(t("chooseDocument"), () => this.app.showPane("side"))));
    this.#exchange = new Exchange(agents, agent, this);
    const entry = subjectOf(page);
    const isWhole = entry && range(entry.lines) === range(page.cited);
    await this.#choose(chosen ?? (isWhole ? { id: entry.id } : { id: page.source.id, lines: page.cited?.join("-") }));
    fill(this.#body, this.#card, this.#exchange.elements);
    if (agent) this.#exchange.agent.focus();
  }

  async #choose({ id, lines }) {
    const { store, path, sha256 } = this.#page.source;
    this.subject = { id, lines, store, sha256 };
    this.#exchange.subjectChanged(false);
    const shown = await this.#ask("preview", this.subject);
    const hadFocus = this.#card.contains(document.activeElement);
    const sections = this.#page?.entries_total > 1 && sectionChoice(this.#page, id, (other) => this.#choose({ id: other }));
    if (lines && sections) sections.prepend(h("option", { disabled: true, selected: true }, `L${lines}`));
    const title = h("h3", {}, t("toSend"));
    if (!shown.source) {
      const error = shown.error ?? { code: "source_changed" };
      const onchange = ({ target }) => this.#choose({ id: this.#page.source.id, lines: target.value.trim() });
      const needsLines = ["limit_exceeded", "invalid_argument"].includes(error.code);
      const step = needsLines && [sections, h("input", { "aria-label": t("lines"), placeholder: t("chooseLines"), onchange })];
      fill(this.#card, title, h("p", {}, baseName(path)), failure(error, !needsLines && (() => this.restart()), { label: t("startAgain") }), step);
    } else {
      const href = `/memory?${new URLSearchParams({ id: shown.source.id, lines: shown.lines.join("-"), sha256 })}`;
      const bytes = new Blob([shown.text]).size;
      const evidence = facts([[t("store"), store], [t("path"), path], [t("section"), shown.heading], ["SHA-256", h("code", {}, sha256)]]);
      const text = h("div.sent-text", { tabindex: "0" }, verbatim(shown.text, shown.lines[0]));
      const name = h("a.citation", { href }, [baseName(path), shown.heading].filter(Boolean).join(" › "));
      fill(this.#card, title, name, h("p.size", {}, t("size", range(shown.lines), bytes)), sections, details(evidence, text));
    }
    this.#exchange?.subjectChanged(Boolean(shown.source));
    if (hadFocus) this.#card.querySelector("select")?.focus();
  }
}
