/** @import { Ending, ReplyEvent, Summary } from "../stream/events.js" */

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
