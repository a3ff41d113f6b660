// The text of a paragraph, heading or cell. A very long one is cut into pieces, each parsed and laid out alone.
import { drawInline, lengthOf } from "./inline.js";
import { parseInline } from "./parser.js";
import { Writer } from "./writer.js";

/** @typedef {import("./parser.js").Phase} Phase */
/** A node of the caller's, and how much of the source comes before it. @typedef {{offset: number, node: Node}} Mark */

const FIRST_PIECE_CHARS = 2000;
const PIECE_CHARS = 300;
const STRETCH_CHARS = 120;
const LINE_END = /\n/;
const SENTENCE_END = /\n|[.!?] |[。！？]/;
/** What may end a piece in each stretch after its least length, provided that no syntax is open there. */
const ENDS = [LINE_END, LINE_END, SENTENCE_END, SENTENCE_END, /\s/, /\s/];
/** A cut inside a line shows as a short line, so the first piece waits for a line end past any real paragraph. */
const FIRST_ENDS = [...Array(30).fill(LINE_END), ...ENDS];
/** After those it ends in any case: at a space, or else between two characters. */
const LAST_RESORT = /^[^]{0,40}?\s|^[^]{41}[\uDC00-\uDFFF]?/;

export class Prose {
  #text = "";
  #references;
  #first;
  #last;
  /** How many pieces follow the first. */
  #later = 0;
  /** The source of every piece but the last. */
  #frozen = "";
  /** @type {Phase | undefined} */
  #phase;
  /** @type {Mark[] | undefined} */
  #marks;

  /** @param {HTMLElement} block @param {import("./references.js").References} references */
  constructor(block, references) {
    this.#references = references;
    this.#first = this.#last = new Piece(block, references);
  }

  /** @param {string} text @param {Phase} phase @param {Mark[]} [marks] */
  show(text, phase, marks) {
    if (text === this.#text && phase === this.#phase && marks === this.#marks) return;
    [this.#text, this.#phase, this.#marks] = [text, phase, marks];
    if (text.length <= this.#frozen.length || text.slice(0, this.#frozen.length) !== this.#frozen) {
      this.#frozen = ""; // The last line has turned out to belong to another block.
      this.#last = this.#first;
      this.#later = 0;
      this.#first.until = null;
    }
    for (let end; (end = pieceEnd(text, this.#frozen.length));) {
      this.#showLast(end, "ended");
      this.#frozen = text.slice(0, end);
      const writer = new Writer(this.#last.element, this.#last.element.lastChild);
      const span = writer.enterGroup(this.#later++, "span", { className: "piece" });
      this.#first.until ??= span.parentNode;
      this.#last = new Piece(span, this.#references);
    }
    this.#showLast(Infinity, phase);
  }

  /** @param {number} end @param {Phase} phase */
  #showLast(end, phase) {
    const start = this.#frozen.length;
    const marks = (this.#marks ?? [])
      .filter(({ offset }) => (offset > start || !start) && offset <= end)
      .map(({ offset, node }) => ({ offset: offset - start, node }));
    Object.assign(this.#last, { source: this.#text.slice(start, end), phase, marks }).draw();
  }
}

class Piece {
  source = "";
  /** @type {Phase} */
  phase = "ended";
  /** @type {Mark[]} */
  marks = [];
  /** The first piece shares its element with the others, which start here. @type {Node | null} */
  until = null;
  #definitions;

  /** @param {HTMLElement} element @param {import("./references.js").References} references */
  constructor(element, references) {
    this.element = element;
    this.#definitions = references.readBy(this);
  }

  draw() {
    const parse = (/** @type {string} */ source, /** @type {Phase} */ phase) =>
      parseInline(source, phase, this.#definitions).tokens;
    // A mark is placed by counting what is drawn before it: put into the source, it would change the syntax.
    const marks = this.marks.map(({ offset, node }) => {
      const before = offset < this.source.length ? parse(this.source.slice(0, offset), "paused") : undefined;
      return { offset: before?.reduce((sum, token) => sum + lengthOf(token), 0) ?? Infinity, node };
    });
    const writer = new Writer(this.element);
    drawInline(writer, parse(this.source, this.phase), marks);
    writer.finish(this.element, this.until);
  }
}

/**
 * Where the piece that begins at `start` ends, or 0 if it has not ended yet. What follows an end has no say
 * in it, so text never moves from one piece to another.
 * @param {string} text @param {number} start
 */
function pieceEnd(text, start) {
  let from = start + (start ? PIECE_CHARS : FIRST_PIECE_CHARS);
  for (const pattern of [...start ? ENDS : FIRST_ENDS, LAST_RESORT]) {
    const match = pattern.exec(text.slice(from, from + STRETCH_CHARS));
    const end = match ? from + match.index + match[0].length : 0;
    if (Math.max(from, end) >= text.length) break;
    if (end && (pattern === LAST_RESORT || !parseInline(text.slice(start, end), "streaming").unfinished)) {
      return end;
    }
    from += STRETCH_CHARS;
  }
  return 0;
}
