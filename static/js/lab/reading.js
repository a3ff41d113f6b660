import { eventDecoder } from "../stream/decoder.js";
import { Framing } from "./framing.js";

/** @import { ReplyView } from "../reply/view.js" */
/** @import { ReplyEvent } from "../stream/events.js" */
/** @import { Wire } from "./wire.js" */

/** One pass of a recording through the chat page's decoder and view, with what each stage holds laid open. */
export class Reading {
  /** How many bytes have been read. */
  offset = 0;
  /** @type {ReplyEvent[]} */
  events = [];
  /** @type {Map<number, string>} Tool input so far, by the index of a block that has not stopped. */
  toolInput = new Map();
  #wire;
  #framing;
  #feed = eventDecoder((event) => this.#parsed(event));

  /** @param {Wire} wire @param {ReplyView} view */
  constructor(wire, view) {
    this.#wire = wire;
    this.#framing = new Framing((event) => view.event(event));
  }

  get splitsEvent() {
    return this.#wire.eventStart(this.offset) < this.offset;
  }

  get splitsCharacter() {
    return this.#wire.characterAt(this.offset).start < this.offset;
  }

  /** @param {number} size */
  read(size) {
    const { bytes } = this.#wire;
    const from = this.offset;
    this.offset = Math.min(from + size, bytes.length);
    this.#feed(bytes.subarray(from, this.offset));
    if (this.offset === bytes.length) this.#framing.end();
  }

  /** @param {ReplyEvent} event */
  #parsed(event) {
    this.events.push(event);
    if (event.type === "content_block_delta" && event.delta?.partial_json) {
      this.toolInput.set(event.index, (this.toolInput.get(event.index) ?? "") + event.delta.partial_json);
    } else if (event.type === "content_block_stop") this.toolInput.delete(event.index);
    try {
      this.#framing.event(event);
    } catch (error) {
      reportError(error); // As on the chat page, one event that cannot be drawn does not cost the rest.
    }
  }
}
