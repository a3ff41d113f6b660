import { eventOf } from "../stream/decoder.js";
import { backoff, untilShown } from "../stream/waiting.js";
import { api } from "../ui/api.js";

/** @import { ReplyEvent } from "../stream/events.js" */
/** @typedef {{id: number, ms: number, event: ReplyEvent}} Entry An event, and when the server had it. */

const POLL_MS = 300;

/**
 * Yields a reply's timed events, in batches, until its end. It polls, since the tab's one stream is the chat's.
 * @param {string} replyId @param {AbortSignal} signal
 * @returns {AsyncGenerator<Entry[]>}
 */
export async function* readLog(replyId, signal) {
  for (let after = 0, failures = 0; !signal.aborted; await untilShown(signal)) {
    /** @type {{status: string, events: {id: number, ms: number, event: string, data: unknown}[]}} */
    let log;
    try {
      log = await api("GET", `/api/replies/${replyId}/log?after=${after}`);
      failures = 0;
    } catch (error) {
      if (!after || /** @type {{status: number}} */ (error).status === 404) throw error;
      await backoff(++failures);
      continue;
    }
    if (signal.aborted) return;
    after = log.events.at(-1)?.id ?? after;
    yield log.events.map(({ id, ms, event, data }) => ({ id, ms, event: eventOf(event, data) }));
    if (log.status !== "streaming") return;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** The stream as the server sends it. @param {Omit<Entry, "ms">[]} entries */
export function toSse(entries) {
  return entries.map(({ id, event }) => `id: ${id}\nevent: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}

/** The text, thinking or tool input that an event adds. @param {ReplyEvent} event @returns {string} */
export function outputOf(event) {
  if (event.type !== "content_block_delta") return "";
  return event.delta?.text ?? event.delta?.thinking ?? event.delta?.partial_json ?? "";
}

/** An event's type; for a delta, the delta's. @param {ReplyEvent} event @returns {string} */
export const typeOf = (event) => event.type === "content_block_delta" && event.delta?.type || event.type;

/** What matters most in an event, in a few words. @param {any} event @returns {string} */
export function gistOf(event) {
  if (outputOf(event)) return JSON.stringify(outputOf(event).slice(0, 200));
  const block = event.content_block;
  const facts = [
    event.index === undefined || event.delta ? null : `block ${event.index}`,
    block?.type,
    block?.name ?? event.name,
    event.message?.model ?? event.model,
    event.delta?.stop_reason,
    event.delta?.citation?.cited_text,
    event.status,
    event.error?.type,
  ];
  return facts.filter(Boolean).join(" · ");
}
