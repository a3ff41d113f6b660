import { find, setText } from "../ui/dom.js";

/** @import { Failure } from "../stream/events.js" */

/** How long a wait may go unexplained. */
const PATIENCE_S = 5;
/** The server sends a heartbeat after this much silence. */
const HEARTBEAT_MS = 10_000;

/** The line that says why nothing is arriving. While text flows it is hidden, and no timer runs. */
export class Activity {
  #element;
  #ticking;
  /** @type {{since: number, retry?: {at: number, why: string}} | null} */
  #wait = null;
  #reconnecting = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  /** @param {HTMLElement} element @param {boolean} ticking False in a replay, which keeps its own time. */
  constructor(element, ticking) {
    this.#element = element;
    this.#ticking = ticking;
  }

  wait() {
    this.#wait = { since: Date.now() };
    this.#draw();
  }

  /** @param {{delay_ms: number, error: Failure}} retry */
  waitForRetry({ delay_ms, error }) {
    this.#wait = { since: Date.now(), retry: { at: Date.now() + delay_ms, why: error.message } };
    this.#draw();
  }

  /** A heartbeat tells of a silence in mid-text, which the page could otherwise only find with a timer. */
  noticeSilence() {
    this.#wait ??= { since: Date.now() - HEARTBEAT_MS };
    this.#draw();
  }

  stopWaiting() {
    if (!this.#wait) return;
    this.#wait = null;
    this.#draw();
  }

  /** @param {boolean} reconnecting */
  setReconnecting(reconnecting) {
    this.#reconnecting = reconnecting;
    this.#draw();
  }

  /** What to say, and a clock kept apart so that a screen reader is not told of each second. */
  #words() {
    if (this.#reconnecting) return ["Reconnecting…", ""];
    if (!this.#wait) return ["", ""];
    const { since, retry } = this.#wait;
    if (retry) {
      const left = Math.ceil((retry.at - Date.now()) / 1000);
      return [retry.why, left > 0 ? `Trying again in ${left} s` : "Trying again…"];
    }
    const waited = Math.floor((Date.now() - since) / 1000);
    return waited < PATIENCE_S ? ["", ""] : ["Waiting for the reply…", `${waited} s`];
  }

  #draw() {
    const [reason, clock] = this.#words();
    setText(find(this.#element, "[role=status]"), reason);
    find(this.#element, ".activity-clock").textContent = clock;
    this.#element.hidden = !this.#wait && !this.#reconnecting;
    clearTimeout(this.#timer);
    // A view that has left the page stops ticking.
    if (this.#wait && this.#ticking) {
      this.#timer = setTimeout(() => this.#element.isConnected && this.#draw(), 1000);
    }
  }
}
