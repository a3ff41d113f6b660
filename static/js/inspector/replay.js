import { TextRun } from "../reply/text-run.js";
import { ThinkingPanel } from "../reply/thinking.js";
import { outputOf } from "./events.js";
import { rangeOfSource } from "./source-range.js";
import { Stage } from "./stage.js";

/** @import { Entry } from "./log.js" */
/** @import { Track } from "./player.js" */
/** @typedef {{element?: HTMLElement, run?: TextRun, from: number, to: number}} Product */

/** A jump far into a long reply is drawn over several tasks, so that the controls answer meanwhile. */
const SLICE_MS = 10;
const STEP_CHARS = 2000;

/** A reply drawn again from its log, which remembers what each event put on the page. @implements {Track} */
export class Replay {
  #entries;
  #stage;
  #view;
  /** @type {Product[]} By entry. */
  #products = [];
  /** How many entries are drawn, and how many should be. */
  #drawn = 0;
  #position = 0;
  /** The entry to mark once it is drawn. @type {number | undefined} */
  #toMark;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #nextSlice;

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

  /** @param {number} _from @param {number} to */
  take(_from, to) {
    this.#position = to;
    if (!this.#nextSlice) this.#catchUp();
  }

  #catchUp() {
    const until = performance.now() + SLICE_MS;
    while (this.#drawn < this.#position && performance.now() < until) {
      for (let chars = 0; this.#drawn < this.#position && chars < STEP_CHARS;) {
        chars += this.#draw(this.#drawn++);
      }
      this.#products[this.#drawn - 1].run?.flush();
    }
    const behind = this.#drawn < this.#position;
    this.#stage.scroller.ariaBusy = behind ? "true" : null;
    this.#nextSlice = behind ? setTimeout(() => this.#catchUp()) : undefined;
    if (!behind && this.#toMark !== undefined) this.mark(this.#toMark);
  }

  /** @param {number} index @returns {number} How many characters it added. */
  #draw(index) {
    const { event } = this.#entries[index];
    this.#view.event(event);
    const { body } = this.#view;
    const part = "index" in event
      ? body.partAt(event.index)
      : "tool_use_id" in event
      ? body.call(event.tool_use_id)
      : undefined;
    const run = part instanceof ThinkingPanel ? part.run : part instanceof TextRun ? part : undefined;
    const to = run?.source.length ?? 0;
    const { length } = outputOf(event);
    this.#products[index] = { element: part?.element, run, from: to - length, to };
    return length;
  }

  rewind() {
    this.close();
    this.#view = this.#stage.newReply({ replay: true });
  }

  /** Marks what an event that has been taken produced, and brings it into view. @param {number} index */
  mark(index) {
    this.#unmark();
    if (this.#nextSlice) this.#toMark = index;
    else this.#mark(this.#products[index]);
  }

  /** Leaves nothing running or marked. */
  close() {
    this.#unmark();
    this.#drawn = this.#position = 0;
  }

  #unmark() {
    this.#toMark = undefined;
    CSS.highlights.delete("produced");
    this.#stage.content.querySelector(".produced")?.classList.remove("produced");
  }

  /** @param {Product} product */
  #mark({ element, run, from, to }) {
    if (!element || element === run?.element && from === to) return;
    this.#stage.scroll.release();
    if (!run || from === to) {
      element.classList.add("produced");
      return element.scrollIntoView({ block: "nearest" });
    }
    if (element instanceof HTMLDetailsElement) element.open = true;
    const range = rangeOfSource(run.element, run.source, from, to);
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
