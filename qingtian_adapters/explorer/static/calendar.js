// The days with records, those proved to have none, and those that could not be read.

import { latest } from "./api.js";
import { fill, h, iconButton } from "./dom.js";
import { failure } from "./states.js";
import { language, t } from "./words.js";

const TODAY = document.documentElement.dataset.today;
const STATUSES = ["found", "no_match", "partial", "failed"];
const iso = (date) => date.toISOString().slice(0, 10);
const monthOf = (day) => Number(day.slice(0, 4)) * 12 + Number(day.slice(5, 7)) - 1;
const dayIn = (month, day) => new Date(Date.UTC(Math.floor(month / 12), month % 12, day));
const named = (date, options) => date.toLocaleDateString(language, { ...options, timeZone: "UTC" });

export class Calendar {
  element = h("div.calendar", { role: "group", "aria-label": t("calendar"), onkeydown: (event) => this.#onKey(event) });
  #last = monthOf(TODAY);
  #asked = null;
  #ask = latest();

  constructor(months) {
    this.months = months;
    this.body = h("div.months");
    this.state = h("div");
    const step = (by) => () => this.load((this.#last += by));
    const legend = h("div.legend", {}, STATUSES.map((status) => h("span", {}, h(`i.day.${status}`), t(status))));
    const steps = h("div.steps", {}, iconButton("back", t("earlierMonth"), step(-1)), iconButton("next", t("laterMonth"), step(1)));
    fill(this.element, steps, this.body, legend, this.state);
  }

  show(range) {
    this.#asked = range;
    this.#last = monthOf(range?.end ?? TODAY);
    return this.load();
  }

  async load() {
    const first = this.#last - this.months + 1;
    const reply = await this.#ask("calendar", { date_from: iso(dayIn(first, 1)), date_to: iso(dayIn(this.#last + 1, 0)) });
    const statuses = new Map(reply.days?.map(({ date, status }) => [date, status]));
    const focused = this.body.contains(document.activeElement) && document.activeElement.dataset.day;
    fill(this.body, Array.from({ length: this.months }, (_, at) => this.#month(this.#last - at, statuses)).reverse());
    const days = [...this.body.querySelectorAll("a")];
    const stop = days.find(({ dataset }) => dataset.day === (focused || this.#asked?.end || TODAY)) ?? days.at(-1);
    if (stop) stop.tabIndex = 0;
    if (focused) stop?.focus();
    this.element.classList.toggle("empty", !statuses.size);
    const isIndexing = reply.gaps?.some(({ code }) => code === "indexing");
    fill(this.state, reply.error && this.months > 1 && failure(reply.error, () => this.load()));
    if (isIndexing) setTimeout(() => this.element.isConnected && this.load(), 2000);
  }

  #month(month, statuses) {
    const blanks = (dayIn(month, 1).getUTCDay() + 6) % 7; // Weeks start on Monday.
    const weekdays = Array.from({ length: 7 }, (_, at) => named(dayIn(month, at + 1 - blanks), { weekday: "narrow" }));
    const days = Array.from({ length: dayIn(month + 1, 0).getUTCDate() }, (_, at) => iso(dayIn(month, at + 1)));
    return h(
      "div.month",
      {},
      h("h2", {}, named(dayIn(month, 1), { year: "numeric", month: "long" })),
      h(
        "div.days",
        {},
        weekdays.map((name) => h("span.weekday", { "aria-hidden": true }, name)),
        Array.from({ length: blanks }, () => h("span")),
        days.map((day) => this.#day(day, statuses.get(day) ?? "failed")),
      ),
    );
  }

  #day(day, status) {
    const number = Number(day.slice(8));
    if (day > TODAY && ["no_match", "failed"].includes(status)) return h("span.day.future", { "aria-hidden": true }, number);
    const isAsked = this.#asked && this.#asked.start <= day && day <= this.#asked.end;
    const label = `${day} ${t(status)}`;
    const attributes = { href: `/memory?q=${day}`, "data-day": day, tabindex: "-1", title: label, "aria-label": label };
    return h(`a.day.${status}${isAsked ? ".asked" : ""}`, { ...attributes, "aria-current": day === TODAY ? "date" : null }, number);
  }

  #onKey(event) {
    const days = [...this.body.querySelectorAll("a")];
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -7, ArrowDown: 7 }[event.key];
    const next = days.includes(event.target) && !event.altKey && days[days.indexOf(event.target) + step];
    if (!next) return;
    event.preventDefault();
    event.target.tabIndex = -1;
    Object.assign(next, { tabIndex: 0 }).focus();
  }
}
