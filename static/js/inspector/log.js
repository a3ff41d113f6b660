import { eventOf } from "../stream/decoder.js";
import { backoff, untilShown } from "../stream/waiting.js";
import { api } from "../ui/api.js";
import { pause } from "../ui/pause.js";

/** @import { ReplyEvent } from "../stream/events.js" */
/** @typedef {{id: number, ms: number, event: ReplyEvent}} Entry An event, and when the server had it. */

const POLL_MS = 300;

/**
 * Yields a reply's timed events, in batches, until its end. It polls, since the tab's one stream is the chat's.
 * @param {string} replyId @param {number} after The last id that is known. @param {AbortSignal} signal
 * @returns {AsyncGenerator<Entry[]>}
 */
export async function* readLog(replyId, after, signal) {
  for (let failures = 0; !signal.aborted; await untilShown(signal)) {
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
    await pause(POLL_MS);
  }
}
