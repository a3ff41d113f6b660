import { ReplyStream } from "../stream/index.js";

/** @import { Entry } from "../inspector/log.js" */
/** @import { ReplyView } from "../reply/view.js" */
/** @import { Link, ReplyEvent, Sink, StoredReply } from "../stream/events.js" */

/**
 * @typedef {object} Watcher
 * @property {() => void} frame Called each frame while the reply runs, and once at its end.
 * @property {(entry: Entry) => void} [event]
 * @property {(state: Link) => void} [connection]
 */

/** The scripted upstream picks its scenario by the prompt. This one takes about six seconds. */
export const DEMO_PROMPT = "How do server-sent events work? Show me some code.";

/** One reply outside any conversation, timed as this page receives it. @implements {Sink} */
export class Run {
  /** @type {Entry[]} */
  entries = [];
  #startedAt = performance.now();
  /** @type {number | undefined} */
  #endedAt;
  #view;
  #watcher;
  #frame = 0;

  /** @param {object} question @param {ReplyView} view @param {Watcher} watcher */
  constructor(question, view, watcher) {
    this.#view = view;
    this.#watcher = watcher;
    this.stream = ReplyStream.ask({ ...question, standalone: true }, this);
    this.stream.started.catch(({ type, message }) => {
      if (!this.ended) this.event({ type: "reply_end", status: "failed", error: { type, message } });
    });
    const tick = () => {
      watcher.frame();
      this.#frame = requestAnimationFrame(tick);
    };
    this.#frame = requestAnimationFrame(tick);
  }

  get ended() {
    return this.#endedAt !== undefined;
  }

  get ms() {
    return (this.#endedAt ?? performance.now()) - this.#startedAt;
  }

  /** Stops the reply, and hears no more of it. */
  abandon() {
    this.stream.stop();
    this.stream.close();
    this.#end();
  }

  /** @param {ReplyEvent} event */
  event(event) {
    const entry = { id: this.entries.length + 1, ms: this.ms, event };
    this.entries.push(entry);
    this.#view.event(event);
    this.#watcher.event?.(entry);
    if (event.type !== "reply_end") return;
    this.#end();
    this.#watcher.frame();
  }

  /** @param {Link} state */
  connection(state) {
    this.#view.connection(state);
    this.#watcher.connection?.(state);
  }

  /** @param {StoredReply} reply */
  replace(reply) {
    this.#view.replace(reply);
  }

  #end() {
    this.#endedAt ??= performance.now();
    cancelAnimationFrame(this.#frame);
  }
}
