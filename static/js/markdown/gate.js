const HUGE_CHARS = 200_000;
const MAX_CHARS = 1_000_000;
const MAX_LINE_CHARS = 131_072;
const MAX_ELEMENTS = 150_000;

const PIPE = "|".charCodeAt(0);
const LINE_END = "\n".charCodeAt(0);

/** Roughly how many elements each character can ask for. */
const ELEMENTS = new Uint8Array(128);
for (const char of "\n*_~`[<>-+") ELEMENTS[char.charCodeAt(0)] = 1;
ELEMENTS["$".charCodeAt(0)] = ELEMENTS["\\".charCodeAt(0)] = 4;

/** Evens out line ends, and stops treating text as Markdown once it would cost too much to draw. */
export class Gate {
  /** The text from the point at which a limit was passed. */
  refused = "";
  #afterReturn = false;
  #chars = 0;
  #lineChars = 0;
  #elements = 0;
  #pipes = 0;
  #columns = 0;

  /** Whether styling and laying out all of it at once would take a tenth of a second. */
  get huge() {
    return this.#chars + this.refused.length > HUGE_CHARS;
  }

  /** @param {string} delta @returns {string} The part of it that is Markdown. */
  admit(delta) {
    if (!delta) return "";
    const rest = this.#afterReturn && delta[0] === "\n" ? delta.slice(1) : delta;
    this.#afterReturn = delta.endsWith("\r");
    const text = rest.replace(/\r\n?/g, "\n").replaceAll("\0", "\uFFFD");
    let end = 0;
    while (!this.refused && end < text.length && this.#fits(text.charCodeAt(end))) end++;
    this.refused += text.slice(end);
    return text.slice(0, end);
  }

  /** @param {number} code */
  #fits(code) {
    if (code < ELEMENTS.length) this.#elements += ELEMENTS[code];
    if (code === PIPE) this.#pipes++;
    if (code === LINE_END) {
      // However short a table's row is, it gets a cell for each column.
      this.#columns = this.#lineChars ? Math.max(this.#columns, this.#pipes) : 0;
      this.#elements += this.#columns;
      this.#lineChars = this.#pipes = 0;
    } else this.#lineChars++;
    return ++this.#chars <= MAX_CHARS && this.#lineChars <= MAX_LINE_CHARS && this.#elements <= MAX_ELEMENTS;
  }
}
