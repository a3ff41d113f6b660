import { prettyJson } from "../reply/format.js";
import { element, find } from "../ui/dom.js";
import { formatCount } from "../ui/format.js";
import { gistOf, typeOf } from "./events.js";

/** @import { Entry } from "./log.js" */

const ROW_PX = 26;
const SPARE_ROWS = 8;

/** A reply's events, with a filter. Only the rows in view exist, so their number costs nothing. */
export class EventList {
  #entries;
  #onChoose;
  #scroller;
  #rows;
  #filter;
  #detail;
  /** @type {number[]} The indexes of the entries that pass the filter. */
  #shown = [];
  #chosen = -1;
  #position = 0;

  /** @param {HTMLElement} root @param {Entry[]} entries @param {(index: number) => void} onChoose */
  constructor(root, entries, onChoose) {
    this.#entries = entries;
    this.#onChoose = onChoose;
    this.#scroller = find(root, "[role=listbox]");
    this.#rows = find(root, ".event-rows");
    this.#filter = find(root, "[name=type]", HTMLSelectElement);
    this.#detail = find(root, ".event-detail");

    this.#filter.addEventListener("change", () => {
      this.#scroller.scrollTop = 0;
      this.refresh();
    });
    this.#scroller.addEventListener("scroll", () => this.#draw());
    this.#scroller.addEventListener("keydown", (event) => this.#onKey(event));
    new ResizeObserver(() => this.#draw()).observe(this.#scroller);
  }

  /** Takes in the entries added since the last call. */
  refresh() {
    const types = Map.groupBy(this.#entries.keys(), (index) => typeOf(this.#entries[index].event));
    const options = new Map([...this.#filter.options].map((option) => [option.value, option]));
    for (const [type, { length }] of types) {
      const option = options.get(type) ?? this.#filter.appendChild(element("option", { value: type }));
      option.text = `${type} (${formatCount(length)})`;
    }
    this.#filter.options[0].text = `All types (${formatCount(this.#entries.length)})`;
    this.#shown = types.get(this.#filter.value) ?? [...this.#entries.keys()];
    this.#rows.style.height = `${this.#shown.length * ROW_PX}px`;
    this.#draw();
  }

  /** Scrolls to a position, and dims the events from there on. @param {number} position */
  showPosition(position) {
    this.#position = position;
    this.#reveal(this.#shown.findLastIndex((index) => index < position));
    this.#draw();
  }

  /** @param {number} row */
  #choose(row) {
    this.#chosen = this.#shown[row];
    this.#detail.textContent = prettyJson(this.#entries[this.#chosen].event);
    this.#onChoose(this.#chosen);
    this.#reveal(row);
    this.#draw();
  }

  /** @param {number} row */
  #reveal(row) {
    const { scrollTop, clientHeight } = this.#scroller;
    this.#scroller.scrollTop = Math.min(row * ROW_PX, Math.max(scrollTop, (row + 1) * ROW_PX - clientHeight));
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const page = Math.floor(this.#scroller.clientHeight / ROW_PX);
    const move =
      { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity }[event.key];
    if (!move || !this.#shown.length) return;
    event.preventDefault();
    this.#choose(Math.max(0, Math.min(this.#shown.length - 1, this.#shown.indexOf(this.#chosen) + move)));
  }

  #draw() {
    const { scrollTop, clientHeight } = this.#scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PX) - SPARE_ROWS);
    const inView = this.#shown.slice(first, first + Math.ceil(clientHeight / ROW_PX) + 2 * SPARE_ROWS);
    this.#rows.style.paddingTop = `${first * ROW_PX}px`;
    this.#rows.replaceChildren(...inView.map((index, offset) => this.#row(index, first + offset)));
    this.#scroller.ariaActiveDescendantElement = this.#rows.querySelector("[aria-selected=true]");
  }

  /** @param {number} index @param {number} row */
  #row(index, row) {
    const { ms, event } = this.#entries[index];
    const line = element("div", {
      role: "option",
      className: index < this.#position ? "event-row" : "event-row ahead",
      ariaSelected: String(index === this.#chosen),
      ariaPosInSet: String(row + 1),
      ariaSetSize: String(this.#shown.length),
      // Not a click, which a row that is redrawn under the pointer would lose.
      onmousedown: (press) => {
        press.preventDefault();
        this.#scroller.focus();
        this.#choose(row);
      },
    }, ...[(ms / 1000).toFixed(3), typeOf(event), gistOf(event)].map((text) => element("span", {}, text)));
    line.style.height = `${ROW_PX}px`;
    return line;
  }
}
