import { createParser } from "../../vendor/sse.js";

/** @import { ReplyEvent } from "./events.js" */

/** Above the largest event that the server passes on. */
const MAX_EVENT_CHARS = 64 * 2 ** 20;

/**
 * Some servers send an error's inner object alone, so the frame's name decides.
 * @param {string | undefined} name @param {any} data @returns {ReplyEvent}
 */
export const eventOf = (name, data) =>
  name === "error" && data?.type !== name ? { type: name, error: data?.error ?? data } : data;

/**
 * Turns the bytes of one SSE response into events. A read may end anywhere, even inside a character.
 * @param {(event: ReplyEvent, id: number) => void} onEvent `id` is NaN when the event has none.
 * @param {(comment: string) => void} [onComment]
 * @returns {(bytes: Uint8Array) => void} Takes each read; throws SyntaxError when an event is not JSON.
 */
export function eventDecoder(onEvent, onComment) {
  const text = new TextDecoder();
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARS,
    onComment,
    onEvent: ({ id, event, data }) => onEvent(eventOf(event, JSON.parse(data)), Number(id)),
  });
  return (bytes) => parser.feed(text.decode(bytes, { stream: true }));
}
