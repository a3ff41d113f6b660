import { Blocks } from "./blocks.js";
import { Gate } from "./gate.js";
import { References } from "./references.js";
import { Tail } from "./tail.js";

const PAINT_EVERY_MS = 33;
/** A frame of a table costs half as much again as one of prose, and its rows hide the slower pace. */
const TABLE_PAINT_EVERY_MS = 38;
/** Text that comes about that often by itself is not worth a timer. */
const EARLY_MS = 4;
/** A backlog is drawn in steps, for this long at a time, so that no task is long. */
const WORK_MS = 8;
const STEP_CHARS = 2000;

/** Draws Markdown into an element as it arrives. docs/markdown.md explains how. */
export class MarkdownStream {
  #element;
  #gate = new Gate();
  #tail;
  #blocks;
  #backlog = "";
  #paintedAt = -Infinity;
  #due = false;
  #ended = false;

  /** @param {HTMLElement} element An empty element, whose children are ours from now on. */
  constructor(element) {
    const references = new References();
    element.classList.add("markdown", "growing");
    this.#element = element;
    this.#tail = new Tail(references);
    this.#blocks = new Blocks(element, references);
  }

  /** Adds text, cut anywhere. It is on the page within a frame or two. @param {string} text */
  append(text) {
    if (this.#ended) throw new Error("Text was appended to a MarkdownStream after its end");
    this.#backlog += text;
    this.#schedule();
  }

  /** Puts an inline node, such as a citation, after the text so far. @param {Node} node */
  mark(node) {
    this.#draw(this.#ended ? "ended" : "paused");
    this.#blocks.mark(node);
    this.#draw(this.#ended ? "ended" : "streaming");
  }

  /** Draws the text so far before it returns, for a caller that sets its own pace. */
  flush() {
    if (!this.#ended) this.#draw("streaming");
  }

  /** Draws all that is left before it returns. Syntax that never closed shows as written. */
  end() {
    this.#ended = true;
    this.#draw("ended");
    this.#element.classList.remove("growing");
    this.#element.classList.toggle("huge", this.#gate.huge);
  }

  #schedule() {
    if (this.#due) return;
    this.#due = true;
    const { inTable } = this.#blocks;
    const wait = this.#paintedAt + (inTable ? TABLE_PAINT_EVERY_MS : PAINT_EVERY_MS) - performance.now();
    if (wait > (inTable ? 0 : EARLY_MS)) setTimeout(this.#paint, Math.ceil(wait));
    else queueMicrotask(this.#paint);
  }

  #paint = () => {
    this.#due = false;
    if (this.#ended) return;
    this.#paintedAt = performance.now();
    const until = this.#paintedAt + WORK_MS;
    do this.#draw("streaming", STEP_CHARS); while (this.#backlog && performance.now() < until);
    if (!this.#backlog) return;
    this.#due = true;
    setTimeout(this.#paint);
  };

  /** @param {import("./parser.js").Phase} phase @param {number} [chars] How much of the backlog to take. */
  #draw(phase, chars = Infinity) {
    this.#tail.append(this.#gate.admit(this.#backlog.slice(0, chars)));
    this.#backlog = this.#backlog.slice(chars);
    this.#blocks.draw(this.#tail.parse(phase), this.#gate.refused, phase);
  }
}
