import { eventDecoder } from "../stream/decoder.js";

/** @import { ReplyEvent } from "../stream/events.js" */

const MAX_MEGABYTES = 20;

/**
 * The bytes of a saved stream, checked. Throws an Error that says what is wrong with it.
 * @param {File} file
 */
export async function readRecording(file) {
  if (file.size > MAX_MEGABYTES * 1e6) throw new Error(`${file.name} is larger than ${MAX_MEGABYTES} MB.`);
  /** @type {ReplyEvent[]} */
  const events = [];
  const feed = eventDecoder((event) => events.push(event));
  const bytes = await file.bytes();
  try {
    feed(bytes);
  } catch (cause) {
    throw new Error(`${file.name} cannot be played: the data of event ${events.length + 1} is not JSON.`, {
      cause,
    });
  }
  const ending = missingEnding(feed, events);
  if (!events.some((event) => /^(message_|content_block_|reply_|error$)/.test(event?.type))) {
    throw new Error(
      `${file.name} holds no events of a Claude stream. It should be UTF-8 text, with “data:” lines.`,
    );
  }
  const stray = events.findIndex((event) => typeof event?.type !== "string");
  if (stray >= 0) throw new Error(`${file.name} cannot be played: event ${stray + 1} has no type.`);
  return new Blob([bytes, ending]).bytes();
}

/**
 * Editors and clipboards trim the blank line that ends the last event. A file that was cut inside it stays cut.
 * @param {(bytes: Uint8Array) => void} feed @param {ReplyEvent[]} events
 */
function missingEnding(feed, events) {
  const before = events.length;
  try {
    feed(new TextEncoder().encode("\n\n"));
  } catch {
    return "";
  }
  return events.length > before ? "\n\n" : "";
}
