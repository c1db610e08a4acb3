// Draws the tree's rows, and moves through them by keyboard.

import { call } from "./api.js";
import { announce, button, byId, chip, fill, h, icon } from "./dom.js";
import { RECORDS, Rows } from "./rows.js";
import { failure, state } from "./states.js";
import { t } from "./words.js";

export class Tree {
  rows = new Rows(() => this.#draw());
  #shown = [];
  #focused = null;
  #selected = null;

  constructor(onOpen, onAdded) {
    this.onOpen = onOpen;
    this.onAdded = onAdded;
    byId("tree").addEventListener("keydown", (event) => this.#onKey(event));
    let typing;
    byId("filter").addEventListener("input", () => {
      clearTimeout(typing);
      typing = setTimeout(() => this.#filter(), 120);
    });
    byId("filter").addEventListener("keydown", ({ key }) => key === "ArrowDown" && this.focus());
    byId("host").addEventListener("change", () => this.#filter());
  }

  async load() {
    await this.rows.load();
    const hosts = new Set(this.rows.overview.roots?.map((root) => root.host ?? RECORDS));
    const option = (value, label) => h("option", { value, selected: value === this.rows.host }, label);
    fill(byId("host"), option("", t("allHosts")), [...hosts].map((host) => option(host, host === RECORDS ? t("records") : host)));
    byId("host").hidden = hosts.size < 2;
    if (byId("host").value !== this.rows.host) this.#filter();
  }

  select(id) {
    this.#selected = id;
    for (const row of this.#shown.filter((each) => each.node)) row.element.ariaSelected = row.node.id === id;
  }

  focus() {
    byId("tree").querySelector('[tabindex="0"]')?.focus();
  }

  async add(store) {
    const { error } = await call("add", { store });
    if (error) return fill(byId("tree-state"), failure(error, () => this.load()));
    this.onAdded();
  }

  #filter() {
    this.rows.host = byId("host").value;
    this.rows.filter(byId("filter").value);
  }

  #draw() {
    const tree = byId("tree");
    const hadFocus = tree.contains(document.activeElement);
    const place = this.#shown.findIndex((row) => row.key === this.#focused);
    this.#shown = this.rows.visible();
    const current = this.#shown.find((row) => row.key === this.#focused) ?? this.#shown[place] ?? this.#shown[0];
    this.#focused = current?.key;
    fill(tree, this.#shown.map((row) => (row.element = this.#row(row))));
    tree.hidden = !this.#shown.length;
    if (hadFocus) current?.element.focus({ preventScroll: true });
    const error = this.rows.overview?.error;
    const clear = () => {
      byId("filter").value = "";
      byId("filter").focus();
      this.#filter();
    };
    const empty = this.rows.overview && tree.hidden && state(t("noNames"), button(t("clear"), clear));
    fill(byId("tree-state"), error ? failure(error, () => this.load()) : empty);
  }

  #row(row) {
    const add = (event) => {
      event.stopPropagation();
      this.add(row.notAdded);
    };
    const element = h(
      `div.row${row.muted ? ".muted" : ""}${row.wraps ? ".wraps" : ""}${row.act ? ".action" : ""}`,
      {
        role: "treeitem",
        tabindex: row.key === this.#focused ? "0" : "-1",
        title: row.title ?? row.label,
        "aria-level": row.level,
        "aria-expanded": row.children ? Boolean(row.open) : null,
        "aria-selected": row.node ? row.node.id === this.#selected : null,
        onclick: () => this.#activate(row),
        onfocus: () => this.#rove(row),
      },
      h("span.twist", {}, row.children && icon("next")),
      row.icon && icon(row.icon),
      h("span.label", {}, row.label),
      row.note && h(`span.note${row.isPath ? ".path" : ""}`, {}, h("bdi", {}, row.note)),
      h("span.end", {}, chip(row.tag), row.warning ? h("span.warning", { role: "img", "aria-label": t("notRead") }, icon("failed")) : "", row.count || ""),
      row.notAdded &&
        h(
          "button.icon-button.small",
          { tabindex: row.key === this.#focused ? "0" : "-1", "aria-label": t("add", row.notAdded), title: t("add", row.notAdded), onclick: add },
          icon("add"),
        ),
    );
    element.style.setProperty("--level", row.level);
    return element;
  }

  #rove(row) {
    this.#focused = row.key;
    for (const each of byId("tree").querySelectorAll('[tabindex="0"]')) each.tabIndex = -1;
    for (const each of [row.element, ...row.element.querySelectorAll("button")]) each.tabIndex = 0;
  }

  #activate(row) {
    if (row.children) this.rows.toggle(row.key, !row.open);
    else if (row.node) this.onOpen(row.node);
    else if (row.act) {
      announce(t("loading"));
      row.act();
    }
  }

  #onKey(event) {
    const at = this.#shown.findIndex((row) => row.element === event.target);
    const row = this.#shown[at];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const go = (other) => other?.element.focus();
    const startsWithKey = (other) => other.label.toLowerCase().startsWith(event.key.toLowerCase());
    const actions = {
      ArrowDown: () => go(this.#shown[at + 1]),
      ArrowUp: () => go(this.#shown[at - 1]),
      ArrowRight: () => (row.open ? go(this.#shown[at + 1]) : row.children && this.rows.toggle(row.key, true)),
      ArrowLeft: () => (row.open && !row.forced ? this.rows.toggle(row.key, false) : go(row.parent)),
      Home: () => go(this.#shown[0]),
      End: () => go(this.#shown.at(-1)),
      Enter: () => this.#activate(row),
      " ": () => this.#activate(row),
    };
    const typed = /^[\p{L}\p{N}]$/u.test(event.key) && (() => go([...this.#shown.slice(at + 1), ...this.#shown].find(startsWithKey)));
    const action = actions[event.key] ?? typed;
    if (action) {
      event.preventDefault();
      action();
    }
  }
}
