// Works out from a reply's timed events what its timeline shows.
import { outputOf } from "./events.js";

/** @import { Entry } from "./log.js" */
/** @typedef {{kind: "text" | "thinking" | "tool" | "wait" | "stall", from: number, to: number}} Span */

/** Silence for this long, in the middle of a message, is a stall. */
export const STALL_MS = 1000;
const CHARS_PER_TOKEN = 4;
const MOST_BINS = 120;
const SHORTEST_BIN_MS = 200;

/** @param {string} type Of a block or a delta. @returns {Span["kind"]} */
const kindOf = (type = "") =>
  type.startsWith("text_delta") || type === "text" ? "text" : type.includes("thinking") ? "thinking" : "tool";

/** Blocks, stalls, and waits for a retry or a tool. @param {Entry[]} entries @param {number} duration */
function spansOf(entries, duration) {
  /** @type {Span[]} */
  const spans = [];
  /** @type {Map<number, Span>} */
  const blocks = new Map();
  /** @type {Span | undefined} */
  let wait;
  /** @type {number | undefined} When the message under way last moved. */
  let movedAt;
  /** @param {Span["kind"]} kind @param {number} from @param {number} to */
  const add = (kind, from, to = from) => spans[spans.push({ kind, from, to }) - 1];
  /** @param {number} ms */
  const passTime = (ms) => {
    if (movedAt !== undefined && ms - movedAt >= STALL_MS) add("stall", movedAt, ms);
    if (wait) wait.to = ms;
  };

  for (const { ms, event } of entries) {
    if (event.type === "ping") continue;
    passTime(ms);
    movedAt = undefined;
    if ("index" in event) {
      movedAt = ms;
      if (event.type === "content_block_start") {
        blocks.set(event.index, add(kindOf(event.content_block?.type), ms));
      } else if (event.type === "content_block_delta" && !blocks.has(event.index)) {
        blocks.set(event.index, add(kindOf(event.delta?.type), ms));
      }
      const block = blocks.get(event.index);
      if (block) block.to = ms;
    } else if (event.type === "reply_round") {
      blocks.clear();
      wait = undefined;
    } else if (["reply_retry", "reply_approval", "reply_tool_run"].includes(event.type)) {
      wait ??= add("wait", ms);
    }
  }
  passTime(duration);
  return spans;
}

/** @param {Entry[]} entries @param {number} duration In milliseconds. */
export function timingOf(entries, duration) {
  const last = entries.at(-1)?.event;
  const summary = last?.type === "reply_end" ? last.summary : null;
  const output = entries.filter(({ event }) => outputOf(event));
  const chars = output.reduce((sum, { event }) => sum + outputOf(event).length, 0);
  // Deltas carry no token counts, so the reply's count is shared out by their length.
  const tokensPerChar = summary?.final && summary.output_tokens
    ? summary.output_tokens / chars
    : 1 / CHARS_PER_TOKEN;

  const ratesFrom = output.at(0)?.ms ?? 0;
  const bins = Math.min(MOST_BINS, Math.floor((duration - ratesFrom) / SHORTEST_BIN_MS));
  const binMs = (duration - ratesFrom) / bins;
  // No bins, no rates: a reply that came in one burst has no speed to plot.
  const rates = Array.from({ length: bins }, () => 0);
  for (const { ms, event } of bins ? output : []) {
    const bin = Math.min(bins - 1, Math.floor((ms - ratesFrom) / binMs));
    rates[bin] += outputOf(event).length * tokensPerChar * 1000 / binMs;
  }
  return {
    spans: spansOf(entries, duration),
    rates,
    ratesFrom,
    firstTokenMs: summary?.first_token_ms ?? output.at(0)?.ms,
    tokensPerSecond: summary?.tokens_per_second,
  };
}
