// What the audit log says of one call, with each source that it returned.

import { latest } from "./api.js";
import { button, byId, facts, fill, h, range } from "./dom.js";
import { details, failure, state, verdict, waiting } from "./states.js";
import { language, t } from "./words.js";

export class Receipt {
  #ask = latest();

  constructor(tab) {
    this.tab = tab;
  }

  refresh() {
    return this.open(this.tab.route);
  }

  async open({ receipt }) {
    const { pane } = this.tab;
    this.tab.rename(`${t("receipt")} ${receipt.slice(0, 7)}`, receipt);
    fill(pane, waiting());
    const { status, error, admission, outcome } = await this.#ask("receipt", { receipt });
    if (error) return fill(pane, failure(error, () => this.refresh()));
    if (status === "no_match") return fill(pane, state(t("noReceipt"), button(t("ask"), () => byId("question").select())));
    const cited = (outcome?.sources ?? []).flatMap(({ store, path, lines, links }) =>
      links.map((href, at) => h("li", {}, h("a.citation", { href }, `${store}/${path}${lines[at] ? `:${range(lines[at])}` : ""}`))),
    );
    const { time, credential, operation } = admission ?? outcome;
    const days = outcome?.date_range;
    const body = h(
      "div.answer",
      {},
      h(`div.outcome.${outcome?.status ?? "failed"}`, {}, h("h1", {}, outcome ? verdict(outcome.status) : t("noOutcome"))),
      facts([
        [t("receipt"), h("code", {}, receipt)],
        [t("time"), new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "long" })],
        [t("caller"), credential],
        [t("operation"), operation],
        [t("readAs"), days && range([days.start, days.end])],
        [t("storesRead"), outcome?.stores_read.join(", ")],
      ]),
      cited.length > 0 && [h("h2", {}, t("sources")), h("ul.cited-list", {}, cited)],
      details(h("pre", {}, JSON.stringify({ admission, outcome }, (key, value) => (key === "links" ? undefined : value), 1))),
    );
    fill(pane, h("div.answer-layout", {}, body));
  }
}
