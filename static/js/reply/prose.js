import { MarkdownStream } from "../markdown/index.js";

/** Markdown that arrives in pieces, and the source that it has had so far. */
export class Prose {
  source = "";
  #markdown;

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
    this.#markdown.mark(node);
  }

  end() {
    this.#markdown.end();
  }
}
