import { clone, element, find } from "../ui/dom.js";
import { formatCount, formatDuration, plural } from "../ui/format.js";
import { timingOf } from "./timing.js";

/** @import { Entry } from "./log.js" */

// The plot's own units, as in its viewBox: the rate above, and a band of blocks below it.
const WIDTH = 1000;
const RATE_HEIGHT = 72;
const BAND = { top: 78, height: 22 };

/** A plot of a reply over time. Each kind of mark is one path, however many events there are. */
export class Timeline {
  element = clone("timeline");
  #duration = 1;

  /** @param {Entry[]} entries */
  draw(entries, duration = entries.at(-1)?.ms ?? 0) {
    this.#duration = duration || 1;
    const { spans, rates, ratesFrom, firstTokenMs, tokensPerSecond } = timingOf(entries, duration);

    for (const kind of ["text", "thinking", "tool", "wait", "stall"]) {
      const { top, height } = kind === "stall" ? { top: 0, height: RATE_HEIGHT } : BAND;
      const boxes = spans.filter((span) => span.kind === kind).map(({ from, to }) => {
        const width = Math.max(2, this.#x(to) - this.#x(from) - 1);
        return `M${this.#x(from)} ${top}h${width}v${height}h${-width}z`;
      });
      this.#path(kind, boxes.join(""));
      find(this.element, `li.${kind}`).hidden = !boxes.length;
    }

    const peak = Math.max(0, ...rates);
    const left = this.#x(ratesFrom);
    const step = (WIDTH - left) / rates.length;
    const steps = rates.map((rate) => `V${RATE_HEIGHT * (1 - .9 * rate / (peak || 1))}h${step}`);
    this.#path("rate", `M${left} ${RATE_HEIGHT}${steps.join("")}V${RATE_HEIGHT}`);
    this.#path("first-token", firstTokenMs === undefined ? "" : this.#upright(firstTokenMs));

    const stalls = spans.filter((span) => span.kind === "stall").map(({ from, to }) => to - from);
    const average = tokensPerSecond ? `${formatCount(Math.round(tokensPerSecond))} tokens/s` : "Tokens/s";
    const top = peak > (tokensPerSecond ?? 0) ? `, peak about ${formatCount(Math.round(peak))}` : "";
    this.#legend(
      "first-token",
      firstTokenMs === undefined ? "" : `First token at ${formatDuration(firstTokenMs)}`,
    );
    this.#legend("rate", peak ? average + top : "");
    this.#legend(
      "stall",
      stalls.length
        ? `${plural(stalls.length, "stall")}, longest ${formatDuration(Math.max(...stalls))}`
        : "",
    );
    const ticks = [0, .25, .5, .75, 1].map((share) =>
      element("span", {}, share ? formatDuration(share * duration) : "0")
    );
    find(this.element, ".timeline-axis").replaceChildren(...ticks);
  }

  /** @param {number} ms */
  movePlayhead(ms) {
    this.#path("playhead", this.#upright(ms));
  }

  /** @param {number} ms */
  #x(ms) {
    return WIDTH * ms / this.#duration;
  }

  /** @param {number} ms */
  #upright(ms) {
    return `M${this.#x(ms)} 0V${BAND.top + BAND.height}`;
  }

  /** @param {string} name @param {string} outline */
  #path(name, outline) {
    find(this.element, `path.${name}`).setAttribute("d", outline);
  }

  /** @param {string} name @param {string} text */
  #legend(name, text) {
    Object.assign(find(this.element, `li.${name}`), { textContent: text, hidden: !text });
  }
}
