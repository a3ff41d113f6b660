import { inspect } from "../../inspector/index.js";
import { ReplyView } from "../../reply/view.js";
import { clone, element, find, setText } from "../../ui/dom.js";
import { drawPrompt } from "./prompt.js";

/** @import { Turn } from "../types.js" */

/** A place in the thread for one turn. It stays blank, and costs next to nothing, until it is drawn. */
export class TurnView {
  element = element("div", { className: "turn" });
  /** @type {ReplyView | undefined} */
  reply;
  /** @type {HTMLElement | undefined} */
  #actions;
  #onAction;

  /** @param {Turn} turn @param {(action: string, view: TurnView) => void} onAction */
  constructor(turn, onAction) {
    this.turn = turn;
    this.#onAction = onAction;
  }

  get drawn() {
    return this.#actions !== undefined;
  }

  get markdown() {
    return this.reply?.markdown() ?? this.turn.text;
  }

  draw() {
    if (this.drawn) return;
    const { role, reply: stored } = this.turn;
    const actions = this.#actions = clone("turn-actions");
    for (const button of actions.querySelectorAll(`[data-for]:not([data-for=${role}])`)) button.remove();
    this.element.append(
      element("h2", { className: "visually-hidden" }, role === "user" ? "You said" : "Claude said"),
    );
    if (role === "user") {
      this.element.append(drawPrompt(this.turn), actions);
    } else {
      this.reply = new ReplyView({ onAction: (action) => this.#onAction(action, this), onInspect: inspect });
      // A running reply is drawn by its stream, from the first event.
      if (stored && stored.status !== "streaming") this.reply.replace(stored);
      this.reply.actions.prepend(actions);
      this.element.append(this.reply.element);
    }
    this.update();
  }

  /** Shows what can change once a turn is drawn: its versions, and whether its reply has ended. */
  update() {
    if (!this.#actions) return;
    const { id, siblings } = this.turn;
    const at = siblings.indexOf(id);
    const versions = find(this.#actions, ".versions");
    versions.hidden = siblings.length < 2;
    setText(find(versions, ".version"), versions.hidden ? "" : `${at + 1}/${siblings.length}`);
    // Not `disabled`, which would take focus from a button that has just stepped to the end.
    this.button("previous").ariaDisabled = String(at === 0);
    this.button("next").ariaDisabled = String(at === siblings.length - 1);

    this.#actions.hidden = this.reply?.element.dataset.status === "streaming";
    if (this.#actions.hidden) return;
    this.button("copy").hidden = !this.markdown;
    if (!this.reply) return;
    // A reply that went wrong has a Retry of its own, beside the reason.
    this.button("retry").hidden = !!this.reply.element.querySelector("button[value=retry]");
  }

  /** @param {string} action */
  button(action) {
    return find(this.element, `[data-turn-action=${action}]`);
  }
}
