// What the tree holds, and the rows that it shows. It reads a folder only once that is opened.

import { call, latest } from "./api.js";
import { baseName } from "./dom.js";
import { t, trouble } from "./words.js";

const ROOTS = ["personal", "cross-project", "projects", "sources"];
const UNBOUND = "unbound:";
export const RECORDS = "(records)";

export class Rows {
  overview = null;
  host = "";
  words = [];
  #branches = new Map();
  #read = new Map();
  #matches = null;
  #search = latest();
  #opened = new Set(JSON.parse(sessionStorage.opened ?? JSON.stringify(ROOTS)));

  constructor(onChange) {
    this.onChange = onChange;
  }

  async load() {
    this.overview = await call("overview");
    this.#branches = new Map();
    this.#read.clear();
    this.overview.sources?.forEach((source, at) => this.#read.set(source.id, { entries: this.overview.entries[at] }));
    this.onChange();
    if (this.words.length) this.filter(this.words.join(" "));
  }

  rootNamed = (name) => this.overview?.roots?.find((root) => root.name === name);

  // A document that was opened brings its own entries into the tree.
  learn(page) {
    const known = this.#read.get(page.source.id);
    if (known?.sha256 === page.source.sha256) return;
    this.#read.set(page.source.id, { entries: page.entries_total, placed: page.placed, sha256: page.source.sha256 });
    this.onChange();
  }

  async filter(text) {
    this.words = text.toLowerCase().split(/\s+/).filter(Boolean);
    this.#matches = { store: this.host ? this.#roots().map((root) => root.name) : [], matching: text, nodes: [] };
    this.onChange();
    if (this.words.length) await this.#extend(this.#matches, this.#search);
  }

  toggle(key, open) {
    this.#opened[open ? "add" : "delete"](key);
    sessionStorage.opened = JSON.stringify([...this.#opened]);
    this.onChange();
  }

  // Depth first, each with its level and its parent.
  visible() {
    const walk = (row, level, parent) => {
      const open = row.children && (row.forced || this.#opened.has(row.key));
      const shown = { ...row, level, parent, open };
      const children = open ? row.children() : [];
      return [shown, ...children.flatMap((child) => walk({ ...child, key: `${row.key} ${child.key}` }, level + 1, shown))];
    };
    if (!this.overview?.roots?.length) return [];
    const placed = this.#placed();
    const beneath = {
      personal: placed.filter((each) => each.scope === "personal").map((each) => this.#nodeRow(each.node, true)),
      "cross-project": placed.filter((each) => each.scope === "cross-project").map((each) => this.#nodeRow(each.node, true)),
      projects: this.#projects(placed),
      sources: this.words.length ? this.#listed(this.#matches, true) : this.#roots().map((root) => this.#storeRow(root)),
    };
    const forced = this.words.length > 0;
    const unknown = forced ? [] : this.#unknown();
    beneath.personal.push(...unknown);
    const none = [{ key: "none", label: t(unknown.length ? "unknown" : "none"), muted: true }];
    return ROOTS.filter((key) => !forced || beneath[key].length).flatMap((key) =>
      walk({ key, label: t(key), forced, children: () => (beneath[key].length ? beneath[key] : none) }, 1, null),
    );
  }

  #roots() {
    return this.overview.roots.filter((root) => !this.host || (root.host ?? RECORDS) === this.host);
  }

  // What was not read may hold entries for any root, so none of them is then called empty.
  #unknown() {
    const isShown = ({ store }) => this.#roots().some((root) => root.name === store);
    const gaps = this.overview.gaps.filter(isShown).map((gap, at) => ({
      key: `gap${at}`,
      icon: "failed",
      label: `${[gap.store, gap.path].filter(Boolean).join("/")}: ${trouble(gap).cause}`,
      title: gap.message,
      wraps: true,
      act: () => this.load(),
    }));
    const unread = this.overview.unread.filter((node) => isShown(node) && !this.#read.has(node.id));
    return [...gaps, ...unread.map((node) => ({ ...this.#nodeRow(node, true), tag: t("notReadYet") }))];
  }

  #placed() {
    const stores = new Set(this.#roots().map((root) => root.name));
    const isReadAgain = ({ node }) => node.kind === "entry" && this.#read.get(`s${node.id.slice(1, 17)}`)?.placed;
    const all = [
      ...this.overview.placed.filter((each) => !isReadAgain(each)),
      ...[...this.#read.values()].flatMap((each) => each.placed ?? []),
      ...this.overview.roots
        .filter((root) => root.project)
        .map(({ name, project }) => ({ scope: "project", project, node: { kind: "folder", id: "", store: name, name } })),
    ];
    const matches = ({ node, project }) => this.words.every((word) => `${node.name} ${project ?? ""}`.toLowerCase().includes(word));
    const once = new Map(all.map((each) => [each.node.store + each.node.id, each]));
    return [...once.values()].filter((each) => stores.has(each.node.store) && matches(each));
  }

  // A project is its whole path or key. Two with one base name are two rows, told apart by their folders.
  #projects(placed) {
    const projects = new Map();
    for (const each of placed.filter(({ scope }) => !ROOTS.includes(scope))) {
      const key = each.project ?? `${each.node.store} ${each.node.name}`;
      projects.set(key, [...(projects.get(key) ?? []), each]);
    }
    const rows = [...projects].map(([key, own]) => {
      const [{ project, node, scope }] = own;
      const isKey = !project || project.startsWith(UNBOUND);
      const label = isKey && node.kind === "folder" ? node.name : project ? baseName(project) : t(scope);
      const row = { key, icon: "project", label, isKey, title: project ?? label, forced: this.words.length > 0 };
      if (isKey && node.kind === "folder") {
        const tag = t(project ? "unbound" : scope);
        return { ...this.#nodeRow(node), ...row, forced: false, note: node.store, tag, count: null };
      }
      const note = project?.slice(0, -label.length - 1);
      return { ...row, note, isPath: true, children: () => own.map((each) => this.#nodeRow(each.node, true)) };
    });
    return rows.sort((a, b) => a.isKey - b.isKey || a.label.localeCompare(b.label) || a.key.localeCompare(b.key));
  }

  #storeRow(root) {
    const branch = this.#branch(root.name, "");
    return {
      key: root.name,
      icon: "store",
      label: root.name,
      title: root.root,
      note: root.host && !root.name.startsWith(root.host) ? root.host : "",
      count: branch.reply && !branch.reply.error && t("files", branch.reply.files),
      warning: branch.reply?.error || branch.reply?.gaps?.length,
      notAdded: !root.added && root.name,
      children: () => this.#listed(branch),
    };
  }

  #nodeRow(node, withStore = false) {
    const { kind, id, store } = node;
    const row = { key: store + id, icon: kind, label: node.name || t(kind === "history" ? kind : "section") };
    if (kind === "entry" || kind === "file") {
      const entries = this.#read.get(id)?.entries;
      const count = !withStore && entries !== undefined && t("entries", entries);
      const note = kind === "entry" && node.role === "registry" ? `${store} · ${t(node.role)}` : store;
      return { ...row, node, note: withStore && note, count, warning: node.unreadable };
    }
    const named = withStore ? { label: store, title: node.name } : {};
    return { ...row, ...named, count: node.files && t("files", node.files), children: () => this.#listed(this.#branch(store, id)) };
  }

  #branch(store, folder) {
    const key = `${store} ${folder}`;
    if (!this.#branches.has(key)) {
      this.#branches.set(key, { store, folder, nodes: [] });
      this.#extend(this.#branches.get(key));
    }
    return this.#branches.get(key);
  }

  async #extend(branch, through = call) {
    if (branch.busy) return;
    const { store, folder, matching, nodes } = branch;
    branch.busy = true;
    branch.reply = await through("branch", { store, folder, matching, skip: nodes.length });
    branch.nodes = [...nodes, ...(branch.reply.nodes ?? [])];
    branch.busy = false;
    this.onChange();
  }

  #listed(branch, withStore = false) {
    const { reply, nodes } = branch;
    if (!reply) return [{ key: "loading", label: t("loading"), muted: true }];
    const rows = nodes.map((node) => this.#nodeRow(node, withStore));
    const problem = reply.error ?? reply.gaps[0];
    if (problem) {
      const again = () => this.#extend(Object.assign(branch, { nodes: [] }));
      rows.push({ key: "gap", icon: "failed", label: trouble(problem).cause, title: problem.message, wraps: true, act: again });
    }
    if (reply.more) rows.push({ key: `more${nodes.length}`, label: t("more", reply.more), act: () => this.#extend(branch) });
    return rows.length || withStore ? rows : [{ key: "none", label: t("none"), muted: true }];
  }
}
