import { Prose } from "../reply/prose.js";
import { ThinkingPanel } from "../reply/thinking.js";
import { outputOf } from "./log.js";
import { rangeOfSource } from "./source-range.js";
import { Stage } from "./stage.js";

/** @import { Entry } from "./log.js" */
/** @import { Track } from "./player.js" */
/** @typedef {{element?: HTMLElement, prose?: Prose, from: number, to: number}} Product */

/** Long enough for the renderer, which paces itself, to have painted what it was given. */
const PAINT_MS = 80;

/** A reply drawn again from its log, which remembers what each event put on the page. @implements {Track} */
export class Replay {
  #entries;
  #stage;
  #view;
  /** @type {Product[]} By entry. */
  #products = [];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #marking;

  /** @param {HTMLElement} scroller @param {Entry[]} entries */
  constructor(scroller, entries) {
    this.#entries = entries;
    this.#stage = new Stage(scroller);
    this.#view = this.#stage.newReply({ replay: true });
  }

  get length() {
    return this.#entries.length;
  }

  /** @param {number} index */
  msAt(index) {
    return this.#entries[index].ms;
  }

  /** @param {number} from @param {number} to */
  take(from, to) {
    for (let index = from; index < to; index++) this.#draw(index);
  }

  /** @param {number} index */
  #draw(index) {
    const { event } = this.#entries[index];
    this.#view.event(event);
    const { body } = this.#view;
    const part = "index" in event
      ? body.partAt(event.index)
      : "tool_use_id" in event
      ? body.call(event.tool_use_id)
      : undefined;
    const prose = part instanceof ThinkingPanel ? part.prose : part instanceof Prose ? part : undefined;
    const to = prose?.source.length ?? 0;
    this.#products[index] = { element: part?.element, prose, from: to - outputOf(event).length, to };
  }

  rewind() {
    this.unmark();
    this.#view = this.#stage.newReply({ replay: true });
  }

  /** Marks what an event that has been taken produced, and brings it into view. @param {number} index */
  mark(index) {
    const product = this.#products[index];
    this.#mark(product);
    this.#marking = setTimeout(() => this.#mark(product), PAINT_MS);
  }

  unmark() {
    clearTimeout(this.#marking);
    CSS.highlights.delete("produced");
    this.#stage.content.querySelector(".produced")?.classList.remove("produced");
  }

  /** @param {Product} product */
  #mark({ element, prose, from, to }) {
    this.unmark();
    if (!element || element === prose?.element && from === to) return;
    this.#stage.scroll.release();
    if (!prose || from === to) {
      element.classList.add("produced");
      return element.scrollIntoView({ block: "nearest" });
    }
    if (element instanceof HTMLDetailsElement) element.open = true;
    const range = rangeOfSource(prose.element, prose.source, from, to);
    if (!range) return;
    CSS.highlights.set("produced", new Highlight(range));
    range.startContainer.parentElement?.scrollIntoView({ block: "nearest" });
    // A long code block is one element, and may be taller than the view.
    const { scroller } = this.#stage;
    const offset = range.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    if (offset < 0 || offset > scroller.clientHeight - 40) {
      scroller.scrollTop += offset - scroller.clientHeight / 2;
    }
  }
}
