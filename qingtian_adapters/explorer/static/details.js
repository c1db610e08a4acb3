// What is known about a document: a few labels that are always shown, and the evidence under Details.

import { chip, facts, h, range } from "./dom.js";
import { t } from "./words.js";

export function scopeChip({ scope, project }) {
  const name = project?.startsWith("unbound:") ? t("unbound") : project;
  return chip([t(scope), name].filter(Boolean).join(" · "), scope === "unknown" ? "" : ".scope");
}

export const receiptLink = (receipt) => receipt && h("a", { href: `/memory?receipt=${encodeURIComponent(receipt)}` }, receipt);

// The entry that was cited, or else the file as a whole. A file's scope is never taken from one of its entries.
export function subjectOf(page) {
  const [first, last] = page.cited ?? [];
  return page.entries.find(({ lines }) => lines[0] <= first && last <= lines[1]);
}

export function labels(page, root) {
  const { source, entries } = page;
  const entry = subjectOf(page);
  const scoped = entry ?? { scope: source.scope, project: source.scope === "mixed" ? null : entries[0]?.project };
  const isAgents = Boolean(page.format);
  return [
    chip(entry?.date ?? source.date),
    (isAgents || scoped.scope !== "unknown") && scopeChip(scoped),
    isAgents && source.role !== "unknown" && chip(t(source.role)),
    entry?.speaker === "assistant" && chip(t("assistant"), ".caution"),
    source.type.endsWith("+conflict") && chip(t("conflict"), ".caution"),
    root && !root.added && chip(t("notAdded")),
  ];
}

export function evidence(page, root) {
  const { source, binding } = page;
  const entry = subjectOf(page);
  const declared = (entry ? [entry] : page.entries).map(({ evidence }) => [evidence.basis, evidence.declared].filter(Boolean).join(": "));
  return facts([
    [t("store"), [source.store, root?.host, root?.account].filter(Boolean).join(" · ")],
    [t("machine"), root?.machine],
    [t("folder"), root?.root],
    [t("path"), source.path],
    [t("binding"), binding && [t(binding.kind), binding.key, ...binding.paths, binding.evidence].filter(Boolean).join(" · ")],
    [t("scope"), t((entry ?? source).scope)],
    [t("evidence"), [...new Set(declared)].slice(0, 12).map((line) => h("div", {}, line))],
    [t("role"), t(source.role)],
    [t("format"), page.format],
    [t("state"), `${t(page.format === "unknown" ? "read" : "parsed")} · ${t("entries", page.entries_total)}`],
    [t("hostUse"), page.format && t("unknown")],
    [t("lines"), range(page.cited ?? [1, page.total_lines])],
    [t("modified"), source.modified.replace("T", " ")],
    ["SHA-256", h("code", {}, source.sha256)],
    ["ID", h("code", {}, entry?.id ?? source.id)],
    [t("receipt"), receiptLink(page.receipt)],
  ]);
}
