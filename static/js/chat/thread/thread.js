import { FollowScroll } from "../../follow-scroll.js";
import { closest, find } from "../../ui/dom.js";
import { Signal } from "../../ui/signal.js";
import { keepingFocus } from "../focus.js";
import { bringIconsBack, putIconsAway } from "./far-icons.js";
import { addTurns, removeTurns } from "./groups.js";
import { TurnView } from "./turn-view.js";

/** @import { Turn } from "../types.js" */

/** The last prompt and its reply are drawn at once, and are never skipped. */
const LATEST = 2;

/** The turns of the chosen branch, each drawn when it nears the screen or the page has nothing better to do. */
class Thread {
  element = find(document, "#thread");
  #scroller = find(document, "#scroller");
  /** The reader chose a step that a reply offered. @type {Signal<{action: string, view: TurnView}>} */
  acted = new Signal();
  /** @type {Map<Turn, TurnView>} */
  #viewOfTurn = new Map();
  /** Only these are kept up to date. The rest catch up when they come near the screen. @type {Set<TurnView>} */
  #near = new Set();
  /** Oldest first. @type {TurnView[]} */
  views = [];

  constructor() {
    const toEnd = find(document, "#to-end");
    this.scroll = new FollowScroll(this.#scroller, this.element, {
      onChange: (following) => keepingFocus(() => toEnd.hidden = following),
    });
    toEnd.addEventListener("click", () => this.scroll.toEnd());
    // Following the end would carry off the start of what the reader has just unfolded.
    this.element.addEventListener("click", (event) => {
      if (!closest(event, "summary, [aria-expanded]") || closest(event, "[data-status=streaming]")) return;
      this.scroll.release();
      requestAnimationFrame(() => this.followIfAtEnd());
    });
  }

  /** Turns that stay are left alone. New ones come before or after them, since a branch is a path. @param {Turn[]} turns */
  show(turns) {
    const wanted = new Set(turns);
    this.#remove(this.views.filter((view) => !wanted.has(view.turn)));
    const firstKept = turns.findIndex((turn) => this.#viewOfTurn.has(turn));
    if (firstKept > 0) this.scroll.keepPlace(() => this.#add("prepend", turns.slice(0, firstKept).reverse()));
    this.#add("append", turns.filter((turn) => !this.#viewOfTurn.has(turn)));
    this.views = turns.flatMap((turn) => this.#viewOfTurn.get(turn) ?? []);
    const latest = this.views.slice(-LATEST);
    for (const view of new Set([...this.#near, ...latest])) {
      view.element.classList.toggle("latest", latest.includes(view));
      this.#bringNear(view);
    }
  }

  followIfAtEnd() {
    const { scrollHeight, scrollTop, clientHeight } = this.#scroller;
    if (scrollHeight - scrollTop - clientHeight < 1) this.scroll.toEnd();
  }

  /** @param {Turn} turn */
  sinkOf(turn) {
    return this.#viewOfTurn.get(turn)?.reply;
  }

  /** @param {string} turnId */
  viewOf(turnId) {
    const view = this.views.find((view) => view.turn.id === turnId);
    if (view) this.#bringNear(view);
    return view;
  }

  /** @param {Event} event */
  viewAt({ target }) {
    return this.views.find((view) => target instanceof Node && view.element.contains(target));
  }

  /** @param {"append" | "prepend"} side @param {Turn[]} turns */
  #add(side, turns) {
    addTurns(this.element, side, turns.map((turn) => this.#newView(turn).element));
  }

  /** @param {TurnView[]} views */
  #remove(views) {
    removeTurns(views.map((view) => view.element));
    for (const view of views) {
      this.#viewOfTurn.delete(view.turn);
      this.#near.delete(view);
    }
  }

  /** @param {Turn} turn */
  #newView(turn) {
    const view = new TurnView(turn, (action) => this.acted.emit({ action, view }));
    view.element.addEventListener("contentvisibilityautostatechange", (event) => {
      const { skipped } = /** @type {ContentVisibilityAutoStateChangeEvent} */ (event);
      if (!skipped) this.#bringNear(view);
      else if (!view.element.matches(".latest") && this.#near.delete(view)) putIconsAway(view.element);
    });
    this.#viewOfTurn.set(turn, view);
    return view;
  }

  /** @param {TurnView} view */
  #bringNear(view) {
    this.#near.add(view);
    view.draw();
    view.update();
    bringIconsBack(view.element);
  }
}

export const thread = new Thread();
