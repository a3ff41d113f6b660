import { clone, element, find } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { Card } from "./card.js";
import { describeInput, describeResult, kindOf } from "./tool-kinds.js";

/** @import { Block, ToolResult } from "../stream/events.js" */
/** @typedef {(decision: string) => Promise<unknown>} Decide */

/** Each state's note; "done" and "failed" take theirs from the result. */
const NOTES = {
  arriving: "Input is arriving…",
  cut: "Cut off, not run",
  ready: "",
  asking: "Needs approval",
  running: "Running…",
  done: "",
  failed: "",
  unanswered: "Not run",
  abandoned: "No result",
};

/** A long id must not be shown rounded when the tool will get it exact. The types do not know `rawJSON` yet.
 * @param {string} _key @param {unknown} value @param {{source?: string}} [context] */
function keepDigits(_key, value, context) {
  const rounded = Number.isInteger(value) && !Number.isSafeInteger(value) && context?.source;
  return rounded ? /** @type {any} */ (JSON).rawJSON(context.source) : value;
}

/** One tool call, from the first piece of its input to its result. */
export class ToolCard extends Card {
  #call;
  #json = "";
  /** @type {keyof typeof NOTES} */
  #state = "arriving";
  /** @type {HTMLElement | undefined} */
  #question;
  /** Whether it is open only because it had to ask, and not by the reader's choice. */
  #openedToAsk = false;

  /** @param {Block} call */
  constructor(call) {
    const { icon, title } = kindOf(call);
    super(icon, title);
    this.#call = call;
    this.#enter("arriving");
  }

  /** Whether the call still waits for its result. */
  get isOpen() {
    return ["ready", "asking", "running"].includes(this.#state);
  }

  /** Half an input is never shown: only how much of it has come. @param {Block} delta */
  delta({ partial_json }) {
    if (!partial_json || this.#state !== "arriving") return;
    this.#json += partial_json;
    this.subject.textContent = plural(this.#json.length, "character");
  }

  /** The block has stopped, so its input is whole if it ever will be. */
  parse() {
    if (this.#state !== "arriving") return;
    const input = this.#input();
    if (!input) return this.#cutOff();
    const { line, nodes } = describeInput(kindOf(this.#call), input);
    this.subject.textContent = line;
    this.body.append(...nodes);
    this.#enter(this.#call.type === "tool_use" ? "ready" : "running");
  }

  /** @param {Decide} [decide] Without it, as in a replay, the card only says that it waits. */
  ask(decide) {
    this.#enter("asking");
    if (!decide) return;
    const question = this.#question = clone("reply-approval");
    find(question, "strong").textContent = this.#call.name;
    find(question, ".with-input").hidden = !this.body.hasChildNodes();
    for (const button of question.querySelectorAll("button")) {
      button.addEventListener("click", ({ detail }) => {
        // By the second half of a double click, the next call's buttons may have moved under the pointer.
        if (detail < 2) this.#answer(question, () => decide(button.value));
      });
    }
    this.body.append(question);
    this.element.open = this.#openedToAsk = true;
    find(this.element, "summary").addEventListener("click", () => this.#openedToAsk = false);
  }

  /** Its round is over. Folding any sooner would move the questions that are still open. */
  fold() {
    if (this.#openedToAsk && !this.body.querySelector("img")) this.element.open = false;
  }

  run() {
    this.#enter("running");
  }

  /** @param {ToolResult} result */
  finish(result) {
    const { note, nodes, failed } = describeResult(result);
    this.#enter(failed ? "failed" : "done", note);
    this.body.append(...nodes);
    if (this.body.querySelector("img")) this.element.open = true;
  }

  /** The reply has ended, and nothing more will come. */
  abandon() {
    if (this.#state === "arriving") this.#cutOff();
    else if (this.#state === "running") this.#enter("abandoned");
    else if (this.isOpen) this.#enter("unanswered");
  }

  #input() {
    if (this.#call.incomplete) return null;
    try {
      const input = this.#json.trim() ? JSON.parse(this.#json, keepDigits) : this.#call.input ?? {};
      return typeof input === "object" && !Array.isArray(input) ? input : null;
    } catch {
      return null;
    }
  }

  #cutOff() {
    this.subject.textContent = "";
    this.body.append(element("p", {}, "The input did not arrive whole, so the tool was not run."));
    this.#enter("cut");
  }

  /** @param {HTMLElement} question @param {() => Promise<unknown>} send */
  async #answer(question, send) {
    const buttons = find(question, "fieldset", HTMLFieldSetElement);
    find(this.element, "summary").focus({ preventScroll: true }); // The buttons are about to go.
    buttons.disabled = true;
    try {
      await send();
    } catch (error) {
      find(question, ".approval-error").textContent = /** @type {Error} */ (error).message;
      buttons.disabled = false;
    }
  }

  /** @param {keyof typeof NOTES} state */
  #enter(state, note = NOTES[state]) {
    this.element.dataset.state = this.#state = state;
    this.note.textContent = note;
    this.#question?.remove();
  }
}
