import { MarkdownStream } from "../markdown/index.js";

/** Markdown that arrives in pieces, and the source that it has had so far. */
export class TextRun {
  source = "";
  #markdown;
  /** @type {{at: number, node: HTMLElement}[]} */
  #marks = [];

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
    this.#markdown = new MarkdownStream(element);
  }

  /** @param {string} text */
  append(text) {
    this.source += text;
    this.#markdown.append(text);
  }

  /** Places a node at the end of the text so far. @param {HTMLElement} node */
  mark(node) {
    this.#marks.push({ at: this.source.length, node });
    this.#markdown.mark(node);
  }

  /** Takes back all but the first `length` characters, by drawing those again. @param {number} length */
  truncate(length) {
    const kept = this.source.slice(0, length);
    const marks = this.#marks.splice(0).filter(({ at }) => at <= length);
    this.#markdown.end();
    this.element.replaceChildren();
    this.#markdown = new MarkdownStream(this.element);
    this.source = "";
    for (const { at, node } of marks) {
      this.append(kept.slice(this.source.length, at));
      this.mark(node);
    }
    this.append(kept.slice(this.source.length));
  }

  /** Draws the text so far now, and not at the renderer's pace. */
  flush() {
    this.#markdown.flush();
  }

  end() {
    this.#markdown.end();
  }
}
