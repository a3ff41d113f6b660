import { api, ApiError, toJson } from "../ui/api.js";
import { readResponse } from "./connection.js";
import { eventDecoder } from "./decoder.js";
import { backoff, untilShown } from "./waiting.js";

/** @import { Ending, ReplyEvent, ReplyStart, Sink } from "./events.js" */

/** About four seconds of trying. After that the sender is better off with the draft back. */
const SEND_ATTEMPTS = 5;

/** An idempotency key. `crypto.randomUUID` would need HTTPS or localhost. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Delivers one reply's events to a sink, each exactly once, over as many connections as it takes. */
export class ReplyStream {
  #sink;
  #replyId;
  #question;
  #start = /** @type {PromiseWithResolvers<ReplyStart>} */ (Promise.withResolvers());
  #closed = new AbortController();
  #connection = new AbortController();
  #lastId = 0;
  #failures = 0;
  #ended = false;
  /** @type {{type: "reply_end"} & Ending | undefined} An ending from behind the last event delivered. */
  #earlyEnd;

  /** The `reply_start` event. Rejects with ApiError when the server refuses or a question cannot be sent. */
  started = this.#start.promise;

  /**
   * @param {object} body As for `POST /api/replies`.
   * @param {Sink} sink
   * @param {{key?: string}} [options] Asking again with the same key follows the first reply.
   */
  static ask(body, sink, { key = newKey() } = {}) {
    return new ReplyStream(sink, null, { body: toJson(body), key });
  }

  /** @param {string} replyId @param {Sink} sink */
  static follow(replyId, sink) {
    return new ReplyStream(sink, replyId);
  }

  /** @param {Sink} sink @param {string | null} replyId @param {{body: string, key: string}} [question] */
  constructor(sink, replyId, question) {
    this.#sink = sink;
    this.#replyId = replyId;
    this.#question = question;
    this.started.catch(() => {}); // A follower need not listen: its sink gets the refusal too.
    this.#run();
  }

  /** Asks the server to end the reply, until the request gets through. The stream then brings `reply_end`. */
  async stop() {
    const replyId = this.#replyId ?? await this.started.then((start) => start.reply_id, () => null);
    for (let failures = 1; replyId && !this.#ended; failures++) {
      try {
        return void await api("POST", `/api/replies/${replyId}/stop`);
      } catch (error) {
        if (this.#isRefusal(error)) return;
        await backoff(failures);
      }
    }
  }

  /** Stops reading; the reply carries on. A question on its way is still sent. */
  close() {
    this.#closed.abort();
    this.#leaveIfUnwatched();
  }

  /** Breaks the connection, as a network might. The stream resumes by itself. */
  drop() {
    this.#connection.abort();
  }

  get #unwatched() {
    return this.#replyId !== null && (this.#closed.signal.aborted || document.hidden);
  }

  /** A browser has six connections for all its tabs, so only a tab that is on show may hold one. */
  #leaveIfUnwatched = () => {
    if (this.#unwatched) this.drop();
  };

  async #run() {
    document.addEventListener("visibilitychange", this.#leaveIfUnwatched);
    while (!this.#ended) {
      if (this.#replyId) {
        await untilShown(this.#closed.signal);
        if (this.#closed.signal.aborted) break;
      }
      const error = await this.#connect().catch((error) => error);
      if (this.#ended || this.#unwatched) continue;
      this.#failures++;
      if (this.#isRefusal(error)) this.#giveUp(error);
      else if (!this.#replyId && this.#failures >= SEND_ATTEMPTS) this.#giveUp(ApiError.unreachable());
      else {
        this.#tell((sink) => sink.connection("reconnecting"));
        await backoff(this.#failures);
      }
    }
    document.removeEventListener("visibilitychange", this.#leaveIfUnwatched);
  }

  async #connect() {
    this.#connection = new AbortController();
    this.#earlyEnd = undefined;
    const [url, init] = this.#request();
    await readResponse(url, init, this.#connection, {
      opened: () => this.#tell((sink) => sink.connection("open")),
      read: eventDecoder((event, id) => this.#receive(event, id), () => this.#heartbeat()),
    });
    const end = this.#earlyEnd;
    if (!end) return;
    const kept = await api("GET", `/api/replies/${this.#replyId}`);
    this.#tell((sink) => sink.replace(kept));
    this.#deliver(end);
  }

  /** @returns {[string, RequestInit]} */
  #request() {
    if (this.#question && !this.#replyId) {
      const headers = { "Content-Type": "application/json", "Idempotency-Key": this.#question.key };
      return ["/api/replies", { method: "POST", headers, body: this.#question.body }];
    }
    const headers = this.#lastId ? { "Last-Event-ID": String(this.#lastId) } : undefined;
    return [`/api/replies/${this.#replyId}/events`, { headers }];
  }

  /** @param {ReplyEvent} event @param {number} id */
  #receive(event, id) {
    if (id <= this.#lastId) {
      if (event.type === "reply_end") this.#earlyEnd = event;
      return;
    }
    this.#lastId = id;
    this.#failures = 0;
    this.#deliver(event);
    if (event.type === "reply_start") {
      this.#replyId = event.reply_id;
      this.#start.resolve(event);
      this.#leaveIfUnwatched();
    }
  }

  #heartbeat() {
    this.#failures = 0;
    this.#tell((sink) => sink.connection("quiet"));
  }

  /** @param {ReplyEvent} event */
  #deliver(event) {
    if (event.type === "reply_end") this.#ended = true;
    this.#tell((sink) => sink.event(event));
  }

  /** A fault in drawing one event must not pass for a lost connection, nor cost the events after it.
   * @param {(sink: Sink) => void} call */
  #tell(call) {
    try {
      if (!this.#closed.signal.aborted) call(this.#sink);
    } catch (error) {
      reportError(error);
    }
  }

  /**
   * Whether trying again is pointless. A server in trouble may recover, which a running reply waits for;
   * a question waits only when it was a proxy that answered.
   * @param {unknown} error @returns {error is ApiError}
   */
  #isRefusal(error) {
    if (!(error instanceof ApiError) || error.status === 0) return false;
    const passing = error.status >= 500 || error.status === 408 || error.status === 429;
    return !passing || (!this.#replyId && error.type !== "http_error");
  }

  /** @param {ApiError} error */
  #giveUp(error) {
    this.#ended = true;
    this.#start.reject(error);
    const { type, message } = error;
    if (this.#replyId) this.#deliver({ type: "reply_end", status: "interrupted", error: { type, message } });
  }
}
