// Text that is shown as written. A whole line is coloured and drawn once; only the last is drawn again.
import { Writer } from "./writer.js";

/** @typedef {import("./highlight.js").Highlighter} Highlighter */
/** How far drawing has got. `weight` is that of the last group.
 * @typedef {{writer: Writer, length: number, groups: number, weight: number, highlighter?: Highlighter}} Place */

/** In characters, with `LINE_WEIGHT` more for each line. The browser lays out a whole group for any change. */
const GROUP_WEIGHT = 500;
const LINE_WEIGHT = 20;
/** A longer line goes on, uncoloured, in pieces of this size. */
const PIECE_CHARS = 1000;

export class Lines {
  text = "";
  #root;
  #final;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#final = this.#start();
  }

  /** @param {Highlighter} [highlighter] @returns {Place} */
  #start(highlighter) {
    const writer = new Writer(this.#root);
    return { writer, length: 0, groups: 0, weight: Infinity, highlighter: highlighter?.fresh() };
  }

  /** @param {Highlighter} highlighter */
  colour(highlighter) {
    this.#final = this.#start(highlighter);
    this.#draw();
  }

  /** @param {string} text */
  show(text) {
    if (text === this.text) return;
    const { length, highlighter } = this.#final;
    if (text.slice(0, length) !== this.text.slice(0, length)) this.#final = this.#start(highlighter);
    this.text = text;
    this.#draw();
  }

  #draw() {
    const final = this.#final;
    while (true) {
      const window = this.text.slice(final.length, final.length + PIECE_CHARS);
      const run = window.slice(0, window.indexOf("\n") + 1) || window.replace(/[\uD800-\uDBFF]$/, "");
      if (!run.endsWith("\n") && window.length < PIECE_CHARS) {
        const last = { ...final, writer: final.writer.copy(), highlighter: final.highlighter?.copy() };
        if (window) this.#drawRun(last, window);
        return last.writer.finish(this.#root);
      }
      this.#drawRun(final, run);
    }
  }

  /** @param {Place} at @param {string} run A line with its end, or a piece of one. */
  #drawRun(at, run) {
    const { writer, highlighter } = at;
    const line = run.endsWith("\n") ? run.slice(0, -1) : run;
    if (at.length && this.text[at.length - 1] !== "\n") {
      writer.wrap("span", line, { className: "piece" });
      writer.text(run.slice(line.length));
    } else {
      if (at.weight > GROUP_WEIGHT) {
        writer.enterGroup(at.groups++, "span", { className: "group" });
        at.weight = 0;
      }
      let plain = "";
      for (const { text, style } of highlighter?.line(line) ?? [{ text: line, style: "" }]) {
        if (!style) plain += text;
        else {
          writer.text(plain);
          plain = "";
          writer.wrap("span", text, { className: style });
        }
      }
      writer.text(plain + run.slice(line.length));
    }
    at.length += run.length;
    at.weight += run.length + LINE_WEIGHT;
  }
}
