import { element } from "../ui/dom.js";

const [LF, CR] = [10, 13];
/** Of a long run of bytes, only this many at its end are drawn. */
const SHOWN_BYTES = 600;

/** A stream's bytes, and what a cut at any offset falls inside. */
export class Wire {
  /** @type {number[]} The offset after each blank line. */
  #eventEnds = [0];

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    for (let offset = 0, lineStart = 0; offset < bytes.length; offset++) {
      if (bytes[offset] !== LF && bytes[offset] !== CR) continue;
      const blank = offset === lineStart;
      if (bytes[offset] === CR && bytes[offset + 1] === LF) offset++;
      lineStart = offset + 1;
      if (blank) this.#eventEnds.push(lineStart);
    }
  }

  /** Where the unfinished event at a cut begins; the cut itself when it falls between events. @param {number} cut */
  eventStart(cut) {
    let [low, high] = [0, this.#eventEnds.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.#eventEnds[middle] <= cut) low = middle;
      else high = middle - 1;
    }
    return this.#eventEnds[low];
  }

  /** The character that a cut falls inside, as offsets; an empty span when it falls between two. @param {number} cut */
  characterAt(cut) {
    /** @param {number} offset */
    const continues = (offset) => this.bytes[offset] >> 6 === 0b10;
    let [start, end] = [cut, cut];
    while (continues(start) && cut - start < 3) start--;
    while (continues(end) && end - cut < 3) end++;
    return { start, end };
  }

  /** @param {number} from @param {number} to */
  text(from, to) {
    return new TextDecoder().decode(this.bytes.subarray(from, to));
  }

  /** Bytes as text, except those of a character that is cut, which show in hex.
   * @param {number} from @param {number} to */
  draw(from, to, most = SHOWN_BYTES) {
    const skipped = to - from > most;
    if (skipped) from = this.characterAt(to - most).end;
    const textFrom = Math.min(to, this.characterAt(from).end);
    const textTo = Math.max(textFrom, this.characterAt(to).start);
    /** @param {number} start @param {number} end */
    const hex = (start, end) =>
      [...this.bytes.subarray(start, end)].map((byte) =>
        element("mark", {}, byte.toString(16).toUpperCase())
      );
    const text = this.text(textFrom, textTo).replaceAll("\r", "␍").replaceAll("\n", "↵");
    return [skipped ? "…" : "", ...hex(from, textFrom), text, ...hex(textTo, to)];
  }
}
