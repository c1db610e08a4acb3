// One connection to an agent: its settings, what was said, and the box to write in.

import { call, stream } from "./api.js";
import { announce, button, chip, fill, h, withHtml } from "./dom.js";
import { failure } from "./states.js";
import { t } from "./words.js";

export class Exchange {
  #log = h("div.log", { role: "log", "aria-live": "off", "aria-label": t("analysis"), tabindex: "0" });
  #settings = h("div.settings");
  #status = h("span.status", { role: "status" });
  #box = h("textarea", { rows: 3, maxlength: 2000, "aria-label": t("request"), onkeydown: (event) => this.#onKey(event) }, t("usualRequest"));
  #action = button(t("connect"), () => this.#act(), ".primary");
  #connection = null;
  #key = null;
  #phase = "idle";
  #request = null;
  #reply = null;
  #chosen = {};
  #resending = false;

  // `panel` gives the subject, and hears when it has been sent.
  constructor(agents, chosen, panel) {
    this.panel = panel;
    this.agent = h("select", { "aria-label": t("agent"), onchange: () => panel.switchTo(this.agent.value) }, agents.map((name) => h("option", { selected: name === chosen }, name)));
    const choices = h("div.settings", {}, h("label", {}, t("agent"), this.agent), this.#settings);
    this.elements = [this.#log, h("div.composer", {}, choices, this.#box, h("div.actions", {}, this.#status, this.#action))];
  }

  // Dropping the connection is what ends the agent's process.
  end() {
    this.#connection?.abort();
    this.#key = null;
    this.#enter("idle");
  }

  subjectChanged(isUsable) {
    this.#action.disabled = !isUsable;
    this.end();
    this.#chosen = {};
    fill(this.#settings);
  }

  #enter(phase) {
    this.#phase = phase;
    fill(this.#action, t({ idle: "connect", connecting: "stop", ready: "send", replying: "stop" }[phase]));
    fill(this.#status, ["connecting", "replying"].includes(phase) && t(phase));
    for (const select of [this.agent, ...this.#settings.querySelectorAll("select")]) select.disabled = phase === "replying";
    if (phase !== "replying") this.#withdraw();
  }

  #withdraw() {
    for (const each of this.#log.querySelectorAll(".permission .actions")) each.remove();
  }

  #act() {
    const actions = {
      idle: () => this.#connect(),
      connecting: () => this.end(),
      ready: () => this.#send(this.#box.value),
      replying: () => this.#order({ cancel: true }),
    };
    actions[this.#phase]();
  }

  #onKey(event) {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || this.#phase !== "ready") return;
    event.preventDefault();
    this.#send(this.#box.value);
  }

  #connect(resending = false) {
    this.end();
    this.#clearFailures();
    this.#resending = resending;
    this.#connection = new AbortController();
    this.#enter("connecting");
    stream("analysis", { agent: this.agent.value, ...this.panel.subject }, this.#connection.signal, (event) => this.#onEvent(event));
  }

  async #order(order) {
    const { error } = await call(`analysis/${this.#key}`, order);
    if (error && this.#key) this.#onEvent({ event: "refused", error });
  }

  #send(request, again = false) {
    if (!request.trim()) return this.#box.focus();
    this.#clearFailures();
    this.#request = request;
    if (!again) {
      this.asked = this.#append(h("p.request", {}, request));
      this.#box.value = "";
    }
    this.#enter("replying");
    this.#order({ send: request });
  }

  #clearFailures() {
    for (const each of this.#log.querySelectorAll(".state, .again")) each.remove();
  }

  #append(element) {
    this.#reply = null;
    this.#log.append(element);
    this.#log.scrollTop = this.#log.scrollHeight;
    return element;
  }

  async #onEvent(event) {
    const again = () => this.#send(this.#request, true);
    switch (event.event) {
      case "settings":
        return this.#showSettings(event);
      case "ready":
        this.#key = event.key;
        for (const [choose, value] of Object.entries(this.#chosen)) await this.#order({ choose, value });
        this.#enter("ready");
        return this.#resending && again();
      case "sent":
        this.#box.ariaLabel = this.#box.placeholder = t("followUp");
        return this.panel.onSent(event.receipt);
      case "reply":
        return this.#showReply(event.html);
      case "tool":
        return this.#append(h("p.tool", {}, event.title));
      case "permission":
        return this.#askPermission(event);
      case "permitted":
        return this.#withdraw();
      case "stopped":
        this.#enter("ready");
        announce(this.#reply?.textContent ?? "");
        this.#reply = null;
        if (event.reason === "end_turn") return (this.#request = null);
        return this.#append(h("p.stopped", { title: event.reason }, chip(t(event.reason === "cancelled" ? "cancelled" : "stoppedEarly")), button(t("retry"), again, ".again")));
      case "refused":
        return this.#showRefusal(event.error);
      case "ended": {
        const wasReplying = this.#phase === "replying";
        this.end();
        return this.#append(failure(event.error, () => this.#connect(wasReplying), { log: event.details }));
      }
    }
  }

  // A request that was not sent goes back into the box.
  #showRefusal(error) {
    if (this.#phase === "replying") {
      this.asked?.remove();
      this.#box.value ||= this.#request;
    }
    this.#enter("ready");
    const isStale = error.code === "source_changed";
    this.#append(failure(error, isStale && (() => this.panel.restart()), { label: t("startAgain") }));
  }

  #showSettings({ settings, mode }) {
    const choice = (category) => {
      const { choices, current } = settings[category];
      const chosen = category === "mode" ? mode : current;
      const onchange = ({ target }) => this.#order({ choose: category, value: (this.#chosen[category] = target.value) });
      const options = Object.entries(choices).map(([value, name]) => h("option", { value, selected: value === chosen }, name));
      const select = h("select", { name: category, onchange, disabled: this.#phase === "replying" }, !chosen && h("option", { disabled: true, selected: true }), options);
      return h("label", {}, t(category), select);
    };
    const focused = this.#settings.contains(document.activeElement) && document.activeElement.name;
    fill(this.#settings, settings.model && choice("model"), settings.mode ? choice("mode") : chip(t("noMode"), ".caution"));
    if (focused) this.#settings.querySelector(`[name=${focused}]`)?.focus();
  }

  #showReply(html) {
    const log = this.#log;
    const isFollowing = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    this.#reply = withHtml(this.#reply ?? this.#append(h("div.prose.reply")), html);
    if (isFollowing) log.scrollTop = log.scrollHeight;
  }

  #askPermission({ permission, asked }) {
    const answer = (permit, kind) => () => {
      actions.replaceWith(h("span.status", {}, t(`${kind}_done`)));
      this.#order({ permit, asked });
      this.#action.focus();
    };
    const options = permission.options.some(([, kind]) => kind === "reject_once") ? permission.options : [...permission.options, ["", "reject_once"]];
    const actions = h("div.actions", {}, options.map(([id, kind]) => button(t(kind), answer(id, kind))));
    const title = h("p", {}, h("strong", {}, t("permission")), " ", permission.title);
    this.#append(h("div.permission", { role: "alert" }, title, permission.detail && h("pre", { tabindex: "0" }, permission.detail), actions));
  }
}
