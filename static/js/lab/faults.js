import { inspect } from "../inspector/index.js";
import { outputOf } from "../inspector/events.js";
import { Stage } from "../inspector/stage.js";
import { Timeline } from "../inspector/timeline.js";
import { STALL_MS } from "../inspector/timing.js";
import { element, find } from "../ui/dom.js";
import { formatDuration } from "../ui/format.js";
import { DEMO_PROMPT, Run } from "./run.js";

/** @import { Entry } from "../inspector/log.js" */
/** @import { Link } from "../stream/events.js" */

const HEALTHY = { text: DEMO_PROMPT };

/** @type {Record<string, object>} */
const QUESTIONS = {
  drop: HEALTHY,
  overload: { text: "/overloaded" },
  error: { text: "/error" },
  stall: { text: "/stall" },
  limit: { ...HEALTHY, settings: { max_tokens: 60 } },
};

const DROP_AFTER_DELTAS = 40;
/** The first tries to reconnect are broken too, so that the backoff can be seen. */
const DROPS = 3;

/** Buttons that break a real stream, beside an account of how it recovers. */
export class Faults {
  #stage;
  #story;
  #timeline = new Timeline();
  /** @type {Run | undefined} */
  #run;
  /** @type {HTMLElement | undefined} The button of the fault on show. */
  #chosen;
  /** @type {Entry | undefined} */
  #lastOutput;
  #deltas = 0;
  #dropsLeft = 0;
  #lost = false;
  #silent = false;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#stage = new Stage(find(root, ".panel-scroll"));
    this.#story = find(root, ".story");
    const plot = find(root, ".fault-time");
    plot.append(this.#timeline.element);
    for (const button of find(root, ".controls").querySelectorAll("button")) {
      button.addEventListener("click", () => {
        if (this.#chosen) this.#chosen.ariaCurrent = null;
        this.#chosen = button;
        button.ariaCurrent = "true";
        plot.hidden = false;
        this.#story.replaceChildren();
        this.#start(QUESTIONS[button.value], button.value === "drop" ? DROPS : 0);
      });
    }
  }

  /** @param {object} question @param {number} drops */
  #start(question, drops = 0) {
    this.#run?.abandon();
    this.#lastOutput = undefined;
    this.#deltas = 0;
    this.#dropsLeft = drops;
    this.#lost = this.#silent = false;
    const view = this.#stage.newReply({
      onInspect: inspect,
      offers: ["retry", "raise-limit"],
      onAction: () => {
        this.#chosen?.focus(); // The button that was pressed is about to go.
        this.#start(HEALTHY);
      },
    });
    const run = this.#run = new Run({ ...question, demo: true }, view, {
      frame: () => {
        this.#timeline.draw(run.entries, run.ms);
        if (!run.ended) this.#noticeSilence(run.ms);
      },
      event: (entry) => this.#narrate(entry),
      connection: (state) => this.#onConnection(state, run.entries.length),
    });
    this.#say(this.#story.childElementCount ? "You asked again." : "The question is sent.");
  }

  /** @param {number} ms */
  #noticeSilence(ms) {
    if (this.#silent || this.#lost || !this.#lastOutput || ms - this.#lastOutput.ms < STALL_MS) return;
    this.#silent = true;
    this.#say("The upstream has fallen silent. The connection is open, so the page waits.", "bad");
  }

  #drop() {
    this.#dropsLeft--;
    this.#run?.stream.drop();
  }

  /** @param {Link} state @param {number} lastId */
  #onConnection(state, lastId) {
    if (state === "reconnecting") {
      const first = `The connection is lost after event ${lastId}. The server reads on without the page.`;
      this.#say(this.#lost ? "Still no connection. The page waits twice as long." : first, "bad");
      this.#lost = true;
    } else if (this.#lost && this.#dropsLeft) {
      this.#drop();
    } else if (this.#lost) {
      this.#say(
        `Connected again with Last-Event-ID: ${lastId}. Nothing is missed, and nothing comes twice.`,
        "good",
      );
      this.#lost = false;
      this.#lastOutput = undefined;
    }
  }

  /** @param {Entry} entry */
  #narrate(entry) {
    const { event, ms } = entry;
    if (outputOf(event)) {
      const silence = ms - (this.#lastOutput?.ms ?? ms);
      if (this.#silent) {
        this.#say(
          `Text flows again after ${formatDuration(silence)} of silence. The connection held.`,
          "good",
        );
      }
      this.#silent = false;
      this.#lastOutput = entry;
      if (++this.#deltas === 1) this.#say("The first text arrives.");
      if (this.#deltas === DROP_AFTER_DELTAS && this.#dropsLeft) this.#drop();
    } else if (event.type === "reply_retry") {
      const wait = formatDuration(event.delay_ms);
      this.#say(
        `The upstream answers ${event.error.type}. Nothing is shown yet, so the server asks again in ${wait}.`,
        "bad",
      );
    } else if (event.type === "error") {
      this.#say(`An ${event.error?.type} event arrives, long after the HTTP 200.`, "bad");
    } else if (event.type === "reply_end") {
      if (event.summary?.stop_reason === "max_tokens") {
        this.#say(
          "The stream ends properly, but with max_tokens. The page says so and offers a higher limit.",
          "bad",
        );
      } else if (event.status === "complete") {
        this.#say("message_stop has come: the reply is complete.", "good");
      } else {
        this.#say(`The reply is marked ${event.status}. Its text stays, and asking again is left to you.`);
      }
    }
  }

  /** @param {string} words @param {"" | "good" | "bad"} [tone] */
  #say(words, tone = "") {
    const time = element("span", { className: "muted" }, `${((this.#run?.ms ?? 0) / 1000).toFixed(1)} s`);
    this.#story.append(element("li", { className: tone }, time, element("span", {}, words)));
    this.#story.parentElement?.scrollTo({ top: this.#story.scrollHeight });
  }
}
