import { Dialog } from "../../ui/dialog.js";
import { element, find, isComposing } from "../../ui/dom.js";
import { icon } from "../../ui/icon.js";
import { pause } from "../../ui/pause.js";
import { Listing } from "../model/listing.js";
import { commandResults, conversationResult } from "./palette-results.js";

/** @import { Result } from "./palette-results.js" */

const TYPING_PAUSE_MS = 80;

class Palette {
  #dialog = new Dialog("palette");
  #input = find(this.#dialog.element, "input", HTMLInputElement);
  #list = this.#dialog.find("[role=listbox]");
  /** @type {Result[]} */
  #results = [];
  #selected = 0;
  /** @type {Listing | null} */
  #found = null;
  #searching = Promise.resolve();

  open() {
    this.#input.addEventListener("input", () => this.#searching = this.#search());
    this.#input.addEventListener("keydown", (event) => this.#onKey(event));
    this.#list.addEventListener("mousedown", (event) => event.preventDefault()); // Focus stays in the field.
    this.#draw();
    this.#dialog.show();
  }

  async #search() {
    const q = this.#input.value.trim();
    const found = this.#found = q ? new Listing({ q }) : null;
    this.#selected = 0;
    this.#draw(found ? "Searching…" : "");
    await pause(TYPING_PAUSE_MS);
    if (found && found === this.#found) await this.#read(found, found.reload());
  }

  /** @param {Listing} found @param {Promise<void>} reading */
  async #read(found, reading) {
    const problem = await reading.catch((error) => error.message);
    if (found !== this.#found) return;
    const count = found.conversations.length;
    const noun = count === 1 ? "conversation" : "conversations";
    this.#draw(problem ?? `${count || "No"}${found.hasMore ? "+" : ""} ${noun} found.`, !!problem);
  }

  #draw(status = "", failed = false) {
    const found = this.#found;
    this.#results = [
      ...commandResults(this.#input.value.trim()),
      ...found?.conversations.map(conversationResult) ?? [],
    ];
    if (found?.hasMore) {
      const run = () => this.#read(found, found.readMore());
      this.#results.push({ label: "More results", icon: "ellipsis", staysOpen: true, run });
    } else if (failed) {
      const run = () => this.#searching = this.#search();
      this.#results.push({ label: "Try again", icon: "rotate-ccw", staysOpen: true, run });
    }
    this.#list.replaceChildren(...this.#results.map((result, at) => this.#option(result, at)));
    this.#list.hidden = this.#results.length === 0;
    this.#input.ariaExpanded = String(!this.#list.hidden);
    const line = this.#dialog.find(".palette-status");
    line.textContent = status;
    line.classList.toggle("problem", failed);
    this.#select(this.#selected);
  }

  /** @param {Result} result @param {number} at */
  #option(result, at) {
    return element(
      "div",
      { id: `result-${at}`, className: "result", role: "option", onclick: () => this.#run(result) },
      icon(result.icon ?? "chevron-right"),
      element("span", { dir: "auto" }, result.label, result.detail ?? ""),
      result.aside ?? "",
    );
  }

  /** @param {number} at */
  #select(at) {
    this.#selected = at;
    const options = [...this.#list.children];
    options.forEach((option, index) => option.ariaSelected = String(index === at));
    this.#input.setAttribute("aria-activedescendant", options[at]?.id ?? "");
    options[at]?.scrollIntoView({ block: "nearest" });
  }

  /** @param {KeyboardEvent} event */
  async #onKey(event) {
    if (isComposing(event) || !["ArrowDown", "ArrowUp", "Enter"].includes(event.key)) return;
    event.preventDefault();
    if (this.#results.length === 0) await this.#searching;
    const count = this.#results.length;
    if (count === 0 || !this.#dialog.element.open) return;
    if (event.key === "Enter") this.#run(this.#results[this.#selected]);
    else this.#select((this.#selected + (event.key === "ArrowDown" ? 1 : count - 1)) % count);
  }

  /** @param {Result} result */
  #run(result) {
    if (!result.staysOpen) this.#dialog.close();
    result.run();
  }
}

export function openPalette() {
  new Palette().open();
}
