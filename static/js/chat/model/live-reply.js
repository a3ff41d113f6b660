import { api } from "../../ui/api.js";

/** @import { ReplyEvent, ReplyStart, Sink } from "../../stream/events.js" */
/** @import { ReplyStream } from "../../stream/index.js" */
/** @import { Turn } from "../types.js" */

/**
 * @typedef {object} Watcher
 * @property {() => Sink | undefined} view What draws the reply. It is made just after the request leaves.
 * @property {(start: ReplyStart) => void} [started]
 * @property {(status: string) => void} ended
 */

/** A running reply: passes its stream on to its view, and records on its turn how it ended. */
export class LiveReply {
  #turn;
  #watcher;

  /** @param {Turn} turn @param {(sink: Sink) => ReplyStream} connect @param {Watcher} watcher */
  constructor(turn, connect, watcher) {
    this.#turn = turn;
    this.#watcher = watcher;
    this.stream = connect({
      connection: (state) => watcher.view()?.connection(state),
      replace: (reply) => watcher.view()?.replace(reply),
      event: (event) => this.#receive(event),
    });
  }

  /** Asks whether it has ended, for a hidden tab, which holds no stream to tell it. */
  async checkForEnd() {
    if (!this.#turn.id) return;
    const reply = await api("GET", `/api/replies/${this.#turn.id}`);
    if (reply.status === "streaming" || !document.hidden) return;
    this.stream.close();
    this.#watcher.view()?.replace(reply);
    this.#receive({ ...reply, type: "reply_end" });
  }

  /** @param {ReplyEvent} event */
  #receive(event) {
    this.#watcher.view()?.event(event);
    if (event.type === "reply_start") this.#watcher.started?.(event);
    if (event.type === "reply_end") {
      this.#turn.reply = { messages: [], ...event, id: this.#turn.id };
      this.#watcher.ended(event.status);
    }
  }
}
