// One document. A long one is held as a few windows around where it is being read.

import { call, latest } from "./api.js";
import { evidence, labels, subjectOf } from "./details.js";
import { baseName, button, fill, h, icon, withHtml } from "./dom.js";
import { details, failure, state, waiting } from "./states.js";
import { t } from "./words.js";

const WINDOWS_KEPT = 6;

export function verbatim(text, firstLine) {
  return h("pre.verbatim", {}, text.split("\n").map((line, at) => h("span.line", { "data-line": firstLine + at }, `${line}\n`)));
}

export function sectionChoice(page, current, onChoose) {
  const named = page.entries.filter((entry, at, all) => entry.id === current || (entry.heading && entry.heading !== all[at - 1]?.heading));
  return h(
    "select",
    { "aria-label": t("section"), onchange: ({ target }) => onChoose(target.value) },
    h("option", { value: page.source.id }, t("wholeDocument")),
    named.map(({ id, heading, lines }) => h("option", { value: id, selected: id === current }, heading || `L${lines[0]}`)),
  );
}

export class Reader {
  page = null;
  #ask = latest();
  #windows = [];
  #isVerbatim = false;
  #place = null;
  #edges = null;

  constructor(tab, app) {
    this.tab = tab;
    this.app = app;
  }

  // `position` is where it was left, if this is a way back to it.
  async open(route, position) {
    const { pane } = this.tab;
    const hadChoice = document.activeElement.matches(".tools select");
    if (!this.page) fill(pane, waiting());
    await this.#load(route, () => (position && this.earlier.hidden && this.later.hidden ? (pane.scrollTop = position) : this.#toCited()));
    if (hadChoice) pane.querySelector("select")?.focus({ preventScroll: true });
  }

  // Reads again from the window that is in view, and comes back to the same place in it.
  refresh() {
    const { pane, route } = this.tab;
    if (!this.page) return this.open(route);
    const seen = this.#windows.findLast(({ element }) => element.offsetTop <= pane.scrollTop) ?? this.#windows[0];
    const [offset, after] = [pane.scrollTop - seen.element.offsetTop, seen.page.lines[0] - 1];
    const from = after ? { after } : { before: seen.page.lines[1] + 1 };
    const whole = this.#windows.length === 1 && !after && seen.page.lines[1] === seen.page.total_lines;
    return this.#load({ ...route, ...(whole ? {} : from) }, () => (pane.scrollTop = this.#windows[0].element.offsetTop + offset));
  }

  // A hidden pane has no layout, so a reply that came late finds its place when it is shown.
  onShown() {
    if (this.tab.pane.hidden) return;
    this.#place?.();
    this.#place = null;
  }

  async #load(request, place) {
    const store = this.page?.source.store ?? this.app.storeOf(request.id);
    const page = await this.#ask("page", { ...request, store });
    this.page = page.source ? page : null;
    if (!this.page) {
      if (this.tab.title === "…") this.tab.rename(t(page.status));
      const again = () => this.open(this.tab.route);
      return fill(this.tab.pane, page.error ? failure(page.error, again) : state(t("gone"), button(t("refresh"), () => this.app.refresh())));
    }
    this.#windows = [{ page }];
    this.tab.rename(baseName(page.source.path), `${page.source.store}/${page.source.path}`);
    this.#draw();
    this.#place = place;
    this.onShown();
    this.app.onRead(page);
  }

  #draw() {
    const { page, tab } = this;
    const { store, path } = page.source;
    const root = this.app.tree.rows.rootNamed(store);
    const toggle = ({ currentTarget }) => {
      currentTarget.ariaPressed = this.#isVerbatim = !this.#isVerbatim;
      const lines = () => [...tab.pane.querySelectorAll("[data-line]")];
      const top = (element) => element.getBoundingClientRect().top;
      const seen = lines().find((each) => top(each) >= header.getBoundingClientRect().bottom);
      const [line, before] = seen ? [Number(seen.dataset.line), top(seen)] : [];
      for (const each of this.#windows) each.element.replaceWith(this.#window(each));
      const same = lines().find((each) => each.dataset.line >= line);
      if (same) tab.pane.scrollTop += top(same) - before;
    };
    const more = details();
    more.addEventListener("toggle", () => more.append(evidence(page, this.app.tree.rows.rootNamed(store))), { once: true });
    const header = h(
      "div.document-head",
      {},
      h("h1", { title: `${store}/${path}` }, h("span", {}, `${store}/${path.slice(0, -baseName(path).length)}`), baseName(path)),
      h("div.labels", {}, labels(page, root)),
      h(
        "div.tools",
        {},
        page.entries_total > 1 && sectionChoice(page, subjectOf(page)?.id, (id) => this.app.go({ id }, { afresh: true })),
        page.html && h("button.button.quiet", { "aria-pressed": this.#isVerbatim, onclick: toggle }, t("verbatim")),
      ),
      more,
      page.changed && h("p.notice", { role: "status" }, icon("failed"), t("changed")),
      !page.changed && tab.route.lines && !page.cited && h("p.notice", { role: "status" }, icon("failed"), t("noSuchLines")),
    );
    this.earlier = button(t("earlier"), () => this.#extend(true), ".edge");
    this.later = button(t("later"), () => this.#extend(false), ".edge");
    const isBlank = page.total_lines === 1 && !page.text.trim();
    const body = isBlank ? state(t("blank"), button(t("refresh"), () => this.refresh())) : "";
    fill(tab.pane, header, body, h("article.document", {}, this.earlier, this.#window(this.#windows[0]), this.later));
    this.#edges?.disconnect();
    const reached = (seen) => seen.filter((each) => each.isIntersecting).forEach((each) => this.#extend(each.target === this.earlier));
    this.#edges = new IntersectionObserver(reached, { root: tab.pane, rootMargin: "300px" });
    this.#watchEdges();
  }

  #window(held) {
    const { html, text, lines, cut } = held.page;
    const element = h("div.window");
    if (!html || this.#isVerbatim) element.append(verbatim(text, lines[0]));
    else withHtml(element, html).classList.add("prose");
    if (cut) element.append(h("p.notice", {}, t("cut"), h("code", {}, `qt show ${held.page.source.id} --lines ${lines[0]}`)));
    const [first, last] = this.page.cited ?? [];
    for (const each of first <= lines[1] && last >= lines[0] ? element.querySelectorAll("[data-line]") : []) {
      const { line, last: end = line } = each.dataset;
      if (first <= line && end <= last && !each.parentElement.closest(".cited")) each.classList.add("cited");
    }
    if (!element.querySelector(".cited")) { // A fence or a table's rule is shown only as a part of its block.
      [...element.querySelectorAll("[data-last]")].findLast(({ dataset }) => dataset.line <= first && first <= dataset.last)?.classList.add("cited");
    }
    for (const each of held.page.assistant_lines.length ? element.querySelectorAll(":scope > [data-line], :scope > :is(ul, ol) > li, .verbatim > .line") : []) {
      const isSaid = held.page.assistant_lines.some(([start, end]) => start <= each.dataset.line && each.dataset.line <= end);
      if (isSaid) Object.assign(each, { title: t("assistant") }).classList.add("hearsay");
    }
    return (held.element = element);
  }

  #toCited() {
    const { pane } = this.tab;
    const top = (element) => element.getBoundingClientRect().top - pane.getBoundingClientRect().top + pane.scrollTop;
    const cited = pane.querySelector(".cited");
    const isOnTheFirstScreen = !cited || top(cited) < pane.clientHeight / 2;
    pane.scrollTop = isOnTheFirstScreen ? 0 : top(cited) - Math.max(pane.firstChild.offsetHeight + 24, pane.clientHeight / 3);
  }

  #watchEdges() {
    this.earlier.hidden = this.#windows[0].page.lines[0] === 1;
    this.later.hidden = this.#windows.at(-1).page.lines[1] === this.page.total_lines;
    this.#edges.disconnect();
    for (const edge of [this.earlier, this.later]) this.#edges.observe(edge);
  }

  async #extend(backwards) {
    const windows = this.#windows;
    const edge = windows.at(backwards ? 0 : -1);
    const busy = backwards ? "goingBack" : "goingOn";
    if (edge[busy]) return;
    edge[busy] = true;
    const { id, store, sha256 } = this.page.source;
    const page = await call("page", { id, store, sha256, ...(backwards ? { before: edge.page.lines[0] } : { after: edge.page.lines[1] }) });
    edge[busy] = false;
    if (windows !== this.#windows || edge !== windows.at(backwards ? 0 : -1) || this.tab.pane.hidden) return;
    this.tab.pane.querySelector(".document > .state")?.remove();
    if (page.error) return (backwards ? this.earlier : this.later).before(failure(page.error)); // Its button tries again.
    if (!page.source || page.changed) return this.refresh(); // Two versions of a file are never joined.
    const [held, before] = [{ page }, edge.element.offsetTop];
    edge.element[backwards ? "before" : "after"](this.#window(held));
    windows[backwards ? "unshift" : "push"](held);
    if (windows.length > WINDOWS_KEPT) windows[backwards ? "pop" : "shift"]().element.remove();
    this.#watchEdges();
    this.tab.pane.scrollTop += edge.element.offsetTop - before;
  }
}
