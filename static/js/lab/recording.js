import { eventDecoder } from "../stream/decoder.js";

/** @import { Ending, ReplyEvent, Summary } from "../stream/events.js" */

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

/** Adds to a bare upstream stream the events that the server would have put around it. */
export class Framing {
  #emit;
  #framed = false;
  #ended = false;
  #stopped = false;
  /** @type {Ending["error"]} */
  #error;
  /** @type {Partial<Summary>} */
  #facts = {};
  /** @type {Record<string, number>[]} One for each message. */
  #usages = [{}];

  /** @param {(event: ReplyEvent) => void} emit */
  constructor(emit) {
    this.#emit = emit;
  }

  /** @param {ReplyEvent} event */
  event(event) {
    switch (event.type) {
      case "reply_round":
        this.#framed = true;
        break;
      case "reply_end":
        this.#ended = true;
        break;
      case "message_start":
        if (this.#stopped) this.#nextMessage();
        this.#facts = { model: event.message?.model, stop_reason: event.message?.stop_reason };
        this.#count(event.message?.usage);
        break;
      case "message_delta":
        Object.assign(this.#facts, event.delta);
        this.#count(event.usage);
        break;
      case "message_stop":
        this.#stopped = true;
        break;
      case "error":
        this.#error = {
          type: "",
          ...event.error,
          message: "The stream ends with an error.",
          detail: event.error?.message,
        };
    }
    this.#emit(event);
  }

  /** The recording has run out. */
  end() {
    if (this.#ended) return;
    /** @param {string} field */
    const total = (field) => this.#usages.reduce((sum, usage) => sum + (usage[field] ?? 0), 0);
    const [cache_read_tokens, cache_write_tokens] = [
      total("cache_read_input_tokens"),
      total("cache_creation_input_tokens"),
    ];
    const summary = {
      model: null,
      stop_reason: null,
      ...this.#facts,
      input_tokens: total("input_tokens") + cache_read_tokens + cache_write_tokens,
      cache_read_tokens,
      cache_write_tokens,
      output_tokens: total("output_tokens"),
      final: this.#stopped,
    };
    const status = this.#stopped ? "complete" : this.#error ? "failed" : "interrupted";
    const error = this.#error ?? { type: "", message: "The recording ends before message_stop." };
    this.event({ type: "reply_end", status, summary, error });
  }

  #nextMessage() {
    if (!this.#framed) this.#emit({ type: "reply_round", status: 200 });
    this.#stopped = false;
    this.#usages.push({});
  }

  /** A later count replaces an earlier one. @param {Record<string, any>} [usage] */
  #count(usage) {
    const counts = Object.entries(usage ?? {}).filter(([, count]) => typeof count === "number");
    Object.assign(this.#usages[this.#usages.length - 1], Object.fromEntries(counts));
  }
}
