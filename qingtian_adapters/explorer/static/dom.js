// Users' text reaches the page as text nodes, or as HTML that the server has sanitised. There is no third way.

const policy = window.trustedTypes?.createPolicy("sanitised", { createHTML: (html) => html });
const SVG = "http://www.w3.org/2000/svg";
const ICONS = {
  add: "M8 3.5v9M3.5 8h9",
  back: "M10 3.5 5.5 8l4.5 4.5",
  next: "M6 3.5 10.5 8 6 12.5",
  close: "m4.5 4.5 7 7M11.5 4.5l-7 7",
  folder: "M2 4.5a1 1 0 0 1 1-1h3l1.5 1.7H13a1 1 0 0 1 1 1V12a1 1 0 0 1-1 1H3a1 1 0 0 1-1-1z",
  file: "M4.5 2h4.7L12.5 5.3V13a1 1 0 0 1-1 1h-7a1 1 0 0 1-1-1V3a1 1 0 0 1 1-1zM9 2v3.5h3.5",
  entry: "M3.5 5h9M3.5 8h9M3.5 11h5.5",
  history: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 5v3.2l2 1.3",
  store: "M2.5 3h11v4h-11zM2.5 9h11v4h-11zM5 5h.01M5 11h.01",
  project: "M8 2l5.5 3v6L8 14l-5.5-3V5zM2.5 5 8 8l5.5-3M8 8v6",
  search: "M7 11.5a4.5 4.5 0 1 0 0-9 4.5 4.5 0 0 0 0 9zM10.3 10.3l3.2 3.2",
  refresh: "M13 8a5 5 0 1 1-1.5-3.57L13 5.9M13 2.8v3.1H9.9",
  spark: "M8 2c.5 3.3 2.7 5.5 6 6-3.3.5-5.5 2.7-6 6-.5-3.3-2.7-5.5-6-6 3.3-.5 5.5-2.7 6-6z",
  memory: "M4 11a4 4 0 0 1 8 0M1.5 13.5h13M8 3v1.5M2.7 5.5l1 1M13.3 5.5l-1 1",
  theme: "M13.5 9.5a5.7 5.7 0 0 1-7-7 5.7 5.7 0 1 0 7 7z",
  receipt: "M4 2h8v12l-2-1.2L8 14l-2-1.2L4 14zM6.3 5.5h3.4M6.3 8.2h3.4",
  found: "m3.5 8.5 3 3 6-7",
  no_match: "M8 13.5a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11zM5.5 8h5",
  partial: "M8 13.5a5.5 5.5 0 1 0 0-11 5.5 5.5 0 0 0 0 11zM8 2.5v11M8 6h5M8 10h5",
  failed: "M8 2.5 14 13H2zM8 6.8v2.7M8 11.3h.01",
};
ICONS.refused = ICONS.failed;

export const byId = (id) => document.getElementById(id);

export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && (value !== false || name.startsWith("aria-"))) element.setAttribute(name, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

export function withHtml(element, sanitised) {
  element.innerHTML = policy ? policy.createHTML(sanitised) : sanitised;
  return element;
}

export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.setAttribute("aria-hidden", "true");
  svg.classList.add("icon");
  svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

export const iconButton = (name, label, onclick) =>
  h("button.icon-button", { type: "button", "aria-label": label, title: label, onclick }, icon(name));

export const button = (label, onclick, kind = "") => h(`button.button${kind}`, { type: "button", onclick }, label);

export const chip = (text, kind = "") => text && h(`span.chip${kind}`, {}, text);

export const facts = (pairs) =>
  h("dl.facts", {}, pairs.filter(([, value]) => value || value === 0).map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));

export const range = ([first, last]) => (first === last ? `${first}` : `${first}–${last}`);

export const baseName = (path) => path.split(/[/\\]/).pop() || path;

export const announce = (text) => (byId("announcer").textContent = text);
