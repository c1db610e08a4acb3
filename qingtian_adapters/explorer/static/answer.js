// The answer to a question: its status first, then the checkpoint and the cited quotes.

import { latest } from "./api.js";
import { Calendar } from "./calendar.js";
import { receiptLink, scopeChip } from "./details.js";
import { announce, button, byId, chip, facts, fill, h, range, withHtml } from "./dom.js";
import { details, failure, verdict, waiting } from "./states.js";
import { t, trouble } from "./words.js";

const CHECKPOINT = ["next", "open", "done", "decisions"];

export class Answer {
  #ask = latest();
  #calendar = new Calendar(1);
  #body = h("div.answer");

  constructor(tab, app) {
    this.tab = tab;
    this.app = app;
    fill(tab.pane, h("div.answer-layout", {}, this.#body, this.#calendar.element));
  }

  refresh() {
    return this.open(this.tab.route);
  }

  async open({ q }) {
    this.tab.rename(q);
    fill(this.#body, waiting());
    const answer = await this.#ask("query", { query: q });
    const { status, fallback, related, date_range: days } = answer;
    for (const part of [answer, fallback, related]) part?.sources?.forEach(this.app.note);
    const rephrase = () => byId("question").select();
    const gaps = answer.gaps?.slice(answer.error ? 1 : 0) ?? [];
    fill(
      this.#body,
      h(`div.outcome.${status}`, { "data-status": status }, h("h1", {}, verdict(status)), !answer.error && h("p", {}, answer.summary)),
      answer.error && (status === "refused" ? failure(answer.error, rephrase, { label: t("ask") }) : failure(answer.error, () => this.refresh(), { log: answer.summary })),
      gaps.length > 0 && section(t("notRead"), h("ul.gaps", {}, gaps.map(gapLine)), button(t("retry"), () => this.refresh())),
      quotes(answer),
      fallback?.items.length > 0 && section(t("fallback", fallback.days.at(-1).date), quotes(fallback, "h3")),
      related && section(t("related"), related.items.map((item) => quote(item, related))),
      answer.omitted?.length > 0 && h("p", {}, h("a", { href: `/memory?id=${answer.omitted[0]}` }, t("omitted"))),
      !answer.error &&
        details(
          facts([
            [t("readAs"), [answer.interpreted_as, days && range([days.start, days.end]), answer.timezone].filter(Boolean).join(" · ")],
            [t("storesRead"), answer.stores_read.join(", ")],
            [t("receipt"), receiptLink(answer.receipt)],
          ]),
        ),
    );
    if (!this.tab.pane.hidden) announce(t(status));
    this.#calendar.show(days);
  }
}

const section = (title, ...children) => h("section.apart", {}, h("h2", {}, title), ...children);

const gapLine = (gap) => h("li", { title: gap.message }, h("code", {}, [gap.store, gap.path].filter(Boolean).join("/")), " ", trouble(gap).cause);

function quotes(part, heading = "h2") {
  const kindsOf = (item) => CHECKPOINT.filter((kind) => part.project_state?.[kind].includes(item.id));
  const rank = (item) => CHECKPOINT.indexOf(kindsOf(item)[0]);
  const checkpoint = part.items?.filter((item) => rank(item) >= 0).sort((a, b) => rank(a) - rank(b)) ?? [];
  const others = part.items?.filter((item) => rank(item) < 0) ?? [];
  return [
    checkpoint.length > 0 && [h(heading, {}, t("checkpoint")), checkpoint.map((item) => quote(item, part, kindsOf(item)))],
    checkpoint.length > 0 && others.length > 0 && h(heading, {}, t("quotes")),
    others.map((item) => quote(item, part)),
  ];
}

// The frame keeps a record's text from passing for the page's own.
function quote(item, part, kinds = []) {
  const source = part.sources.find(({ id }) => id === item.source);
  return h(
    "figure.quote",
    {},
    h(
      "figcaption",
      {},
      kinds.map((kind) => chip(t(kind), ".scope")),
      item.speaker && chip(t(item.speaker), item.speaker === "assistant" ? ".caution" : ""),
      source.type.endsWith("+conflict") && chip(t("conflict"), ".caution"),
      h("a.citation", { href: item.link }, `${source.store}/${source.path}:${range(item.lines)}`),
      item.scope !== "unknown" && scopeChip(item),
      h("time", {}, item.date ?? t("undated")),
    ),
    item.html ? withHtml(h("div.prose"), item.html) : h("pre.plain", {}, item.text),
    item.cut && h("a.rest", { href: `/memory?id=${item.id}`, "aria-label": t("later") }, "…"),
  );
}
