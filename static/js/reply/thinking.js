import { clone, find } from "../ui/dom.js";
import { formatDuration } from "../ui/format.js";
import { TextRun } from "./text-run.js";

/** Anything quicker is a page catching up, not the model's pace. The reply's end brings the true figure. */
const MEASURABLE_MS = 1000;

/** A thinking block: open while it is written, then folded away under its duration. */
export class ThinkingPanel {
  element = /** @type {HTMLDetailsElement} */ (clone("reply-thinking"));
  /** @type {TextRun | undefined} */
  run;
  #startedAt = performance.now();
  #chosen = false;

  constructor() {
    find(this.element, "summary").addEventListener("click", () => this.#chosen = true);
  }

  /** @param {string} text */
  append(text) {
    if (!this.#live) return;
    if (!this.run) {
      if (!text.trim()) return;
      this.run = new TextRun(find(this.element, ".thinking-text"));
      find(this.element, ".thinking-withheld").remove();
      if (!this.#chosen) this.element.open = true;
    }
    this.run.append(text);
  }

  end() {
    if (!this.#live) return;
    this.element.dataset.state = "done";
    this.run?.end();
    if (!this.#chosen) this.element.open = false;
    const ms = performance.now() - this.#startedAt;
    this.showDuration(ms >= MEASURABLE_MS ? ms : undefined);
  }

  /** @param {number} [ms] */
  showDuration(ms) {
    const title = ms === undefined
      ? "Thought process"
      : `Thought for ${ms < 100 ? "a moment" : formatDuration(ms)}`;
    find(this.element, ".card-title").textContent = title;
  }

  get #live() {
    return this.element.dataset.state === "running";
  }
}
