// One tab for each document. A view draws only into its own pane, so a late reply cannot replace another.

import { byId, fill, h, icon, iconButton } from "./dom.js";
import { t } from "./words.js";

export const keyOf = ({ id, q, receipt }) => (id ? `s${id.slice(1, 17)}` : q ? "answer" : receipt ? `receipt ${receipt}` : null);

export class Tabs {
  all = [];
  selected = null;
  #made = 0;

  // `viewFor` is given a new tab. `onSelect` is given the route that the user chose.
  constructor(viewFor, onSelect) {
    this.viewFor = viewFor;
    this.onSelect = onSelect;
    byId("tab-strip").addEventListener("keydown", (event) => this.#onKey(event));
    byId("tab-strip").addEventListener("wheel", (event) => (byId("tab-strip").scrollLeft += event.deltaY), { passive: true });
    for (const { route, title } of JSON.parse(sessionStorage.tabs ?? "[]")) this.#add(route, title);
  }

  // With `afresh`, a tab that is open already reads its route again.
  show(route, { title, afresh } = {}) {
    const key = keyOf(route);
    const tab = key && (this.all.find((each) => each.key === key) ?? this.#add(route, title));
    if (this.selected) {
      const { pane, positions } = this.selected;
      positions.set(JSON.stringify(this.selected.route), (this.selected.position = pane.scrollTop));
    }
    this.selected = tab;
    byId("home").hidden = Boolean(tab);
    for (const each of this.all) each.pane.hidden = each !== tab;
    if (tab) {
      tab.pane.scrollTop = tab.position;
      const named = JSON.stringify(route);
      if (afresh || !tab.isLoaded || named !== JSON.stringify(tab.route)) tab.view.open((tab.route = route), !afresh && tab.positions.get(named));
      else if (tab.isStale) tab.view.refresh();
      else tab.view.onShown?.();
      Object.assign(tab, { isLoaded: true, isStale: false });
    }
    this.#draw();
    this.#reveal();
  }

  #reveal() {
    this.selected?.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  refresh() {
    for (const tab of this.all) tab.isStale = tab !== this.selected;
    this.selected?.view.refresh();
  }

  #add(route, title) {
    const id = `tab-${++this.#made}`;
    const tab = { key: keyOf(route), route, position: 0, positions: new Map(), title: title ?? "…" };
    tab.pane = h("section.pane", { role: "tabpanel", id: `${id}-pane`, "aria-labelledby": id, tabindex: "0", hidden: true });
    tab.label = h("span.label");
    tab.button = h(
      "button",
      { role: "tab", id, "aria-controls": tab.pane.id, onclick: () => this.onSelect(tab.route) },
      icon(route.id ? "file" : route.q ? "search" : "receipt"),
      tab.label,
    );
    tab.closer = iconButton("close", "", () => this.#close(tab));
    tab.element = h("div.tab", { onauxclick: ({ button }) => button === 1 && this.#close(tab) }, tab.button, tab.closer);
    tab.rename = (name, tip = name) => {
      Object.assign(tab, { title: name }).button.title = tip;
      this.#draw();
      if (tab === this.selected) this.#reveal();
    };
    tab.view = this.viewFor(tab);
    this.all.push(tab);
    byId("tab-strip").append(tab.element);
    byId("main").append(tab.pane);
    return tab;
  }

  #close(tab) {
    const at = this.all.indexOf(tab);
    this.all.splice(at, 1);
    tab.element.remove();
    tab.pane.remove();
    if (tab === this.selected) this.onSelect((this.all[at] ?? this.all[at - 1])?.route ?? {});
    this.#draw();
    (this.selected?.button ?? byId("question")).focus();
  }

  #draw() {
    for (const tab of this.all) {
      const isStop = tab === (this.selected ?? this.all[0]);
      fill(tab.label, tab.title);
      tab.button.ariaSelected = tab === this.selected;
      tab.button.tabIndex = tab.closer.tabIndex = isStop ? 0 : -1;
      tab.closer.ariaLabel = tab.closer.title = t("close", tab.title);
    }
    // A tab list may hold only tabs, so it owns them from outside, and their close buttons stay reachable.
    byId("tab-list").setAttribute("aria-owns", this.all.map((tab) => tab.button.id).join(" "));
    byId("tab-strip").hidden = !this.all.length;
    document.title = this.selected ? `${this.selected.title} · Memory` : "Memory";
    sessionStorage.tabs = JSON.stringify(this.all.map(({ route, title }) => ({ route, title })));
  }

  #onKey(event) {
    const at = this.all.findIndex((tab) => tab.element.contains(event.target));
    const to = { ArrowRight: (at + 1) % this.all.length, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (at < 0 || event.altKey || event.metaKey) return;
    if (event.key === "Delete") this.#close(this.all[at]);
    else if (to !== undefined) {
      event.preventDefault();
      this.onSelect(this.all.at(to).route);
      this.selected.button.focus();
    }
  }
}
