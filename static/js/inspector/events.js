/** @import { ReplyEvent } from "../stream/events.js" */
/** @import { Entry } from "./log.js" */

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
