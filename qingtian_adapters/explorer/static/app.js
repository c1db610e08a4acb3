// Wires the parts together. The address always names what is selected, so links and Back need nothing else.

import { AnalysisPanel } from "./analysis.js";
import { Answer } from "./answer.js";
import { Calendar } from "./calendar.js";
import { baseName, byId, icon } from "./dom.js";
import { Reader } from "./reader.js";
import { Receipt } from "./receipt.js";
import { keyOf, Tabs } from "./tabs.js";
import { Tree } from "./tree.js";
import { language, t } from "./words.js";

const RECEIPT = /^r[0-9a-f]{20}$/;
const ID = /^(s[0-9a-f]{16}|e[0-9a-f]{26})$/;
const ROUTES = [["id", "lines", "sha256"], ["q"], ["receipt"]];

function routeIn(search) {
  const query = new URLSearchParams(search);
  const names = ROUTES.find(([first]) => query.get(first)) ?? [];
  return Object.fromEntries(names.filter((name) => query.get(name)).map((name) => [name, query.get(name)]));
}

class App {
  #stores = new Map();
  #calendar = new Calendar(matchMedia("(max-width: 719px)").matches ? 2 : 6);
  #isHomeStale = true;

  constructor() {
    this.tree = new Tree((node) => this.#openNode(node), () => this.refresh());
    this.tabs = new Tabs((tab) => new (tab.route.id ? Reader : tab.route.q ? Answer : Receipt)(tab, this), (route) => this.go(route));
    this.panel = new AnalysisPanel(this);
    byId("home").append(this.#calendar.element);
    this.#listen();
    this.showPane("main");
    this.tree.load();
    this.#show(routeIn(location.search));
  }

  // A document whose store is known is looked for in no other.
  note = ({ id, store }) => this.#stores.set(keyOf({ id }), store);
  storeOf = (id) => this.#stores.get(keyOf({ id }));

  go(route, options) {
    const search = String(new URLSearchParams(route));
    if (search !== String(new URLSearchParams(location.search))) history.pushState(null, "", `/memory${search && "?"}${search}`);
    this.#show(route, options);
  }

  onRead(page) {
    this.tree.rows.learn(page);
    if (page === this.tabs.selected?.view.page) this.panel.offer(page);
  }

  refresh() {
    this.#stores.clear();
    this.tree.load();
    this.tabs.refresh();
    this.#isHomeStale = Boolean(this.tabs.selected);
    if (!this.tabs.selected) this.#calendar.load();
  }

  // Where there is no room for them all, the tree, the documents and the analysis take turns.
  showPane(name) {
    const hadFocus = document.activeElement;
    document.body.dataset.pane = name;
    byId("folder").ariaExpanded = name === "side";
    if (name === "side") this.tree.focus();
    else if (hadFocus !== document.body && !hadFocus.checkVisibility({ visibilityProperty: true })) {
      (name === "main" ? (this.tabs.selected?.pane ?? byId("folder")) : byId("analyse")).focus({ preventScroll: true });
    }
  }

  #show(route, options) {
    this.tabs.show(route, options);
    this.tree.select(route.id);
    this.showPane("main");
    byId("memory").ariaCurrent = this.tabs.selected ? null : "page";
    if (route.q) byId("question").value = route.q;
    if (this.tabs.selected?.view.page && !options?.afresh) this.panel.offer(this.tabs.selected.view.page);
    if (!this.tabs.selected && this.#isHomeStale) {
      this.#isHomeStale = false;
      this.#calendar.load();
    }
  }

  #openNode(node) {
    this.note(node);
    const open = node.kind === "file" && this.tabs.all.find((tab) => tab.key === node.id);
    if (open) this.go(open.route);
    else this.go({ id: node.id }, { title: baseName(node.name), afresh: true });
  }

  #listen() {
    addEventListener("popstate", () => this.#show(routeIn(location.search)));
    addEventListener("click", (event) => {
      const link = event.target.closest("a[href^='/memory']");
      if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.go(routeIn(link.search), { afresh: true });
    });
    addEventListener("keydown", (event) => {
      if (event.key === "Escape" && document.body.dataset.pane === "side" && byId("folder").checkVisibility()) {
        this.showPane("main");
        byId("folder").focus();
      } else if (event.key === "/" && !event.target.matches("input, textarea, select")) {
        event.preventDefault();
        byId("question").select();
      }
    });
    byId("ask").addEventListener("submit", (event) => {
      event.preventDefault();
      const text = byId("question").value.trim();
      if (text) this.go(RECEIPT.test(text) ? { receipt: text } : ID.test(text) ? { id: text } : { q: text }, { afresh: true });
    });
    byId("folder").onclick = () => this.showPane(document.body.dataset.pane === "side" ? "main" : "side");
    byId("refresh").onclick = () => this.refresh();
    byId("analyse").onclick = () => this.panel.open();
    byId("theme").onclick = () => {
      const { dataset } = document.documentElement;
      localStorage.theme = dataset.theme = dataset.theme === "dark" ? "light" : "dark";
    };
    byId("language").onclick = () => {
      if (this.panel.isOpen && !confirm(t("endsAnalysis"))) return;
      localStorage.language = language === "zh" ? "en" : "zh";
      location.reload();
    };
  }
}

for (const element of document.querySelectorAll("[data-label], [data-text], [data-icon]")) {
  const { label, text, icon: name } = element.dataset;
  if (label) element.ariaLabel = t(label);
  if (label && element.matches("input, button")) element[element.matches("input") ? "placeholder" : "title"] = t(label);
  if (text) element.append(t(text));
  if (name) element.prepend(icon(name));
}

new App();
