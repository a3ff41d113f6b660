import { clone, element, find } from "../ui/dom.js";
import { icon } from "../ui/icon.js";
import { prettyJson, spaced } from "./format.js";
import { section } from "./tool-kinds.js";

/** @import { Block } from "../stream/events.js" */
/** @import { IconName } from "../ui/icon.js" */

/** A line that unfolds: an icon, a title, what it is about, and a note on how it stands. */
export class Card {
  element = /** @type {HTMLDetailsElement} */ (clone("reply-card"));
  subject = find(this.element, ".card-subject");
  note = find(this.element, ".card-note");
  body = find(this.element, ".card-body");

  /** @param {IconName} symbol @param {string} title */
  constructor(symbol, title) {
    const heading = find(this.element, ".card-title");
    heading.textContent = title;
    heading.before(icon(symbol));
  }
}

/** @param {Block} block @returns {[IconName, string, Node[]]} */
function describe(block) {
  switch (block.type) {
    case "redacted_thinking":
      return ["brain", "Hidden thinking", [
        element("p", {}, "This thinking came encrypted. Claude can still read it."),
      ]];
    case "compaction":
      return ["archive", "Earlier messages were summarized", section("Summary", block.content)];
    case "fallback":
      return [
        "info",
        `Switched to ${block.to?.model ?? "another model"}`,
        section("Block", prettyJson(block)),
      ];
    default:
      return ["info", `Block: ${spaced(block.type)}`, section("Block", prettyJson(block))];
  }
}

/** Any block that is not text, thinking or a tool's, including kinds that are yet to be invented. */
export class BlockCard extends Card {
  #block;

  /** @param {Block} block */
  constructor(block) {
    const [symbol, title, nodes] = describe(block);
    super(symbol, title);
    this.#block = block;
    this.body.append(...nodes);
  }

  /** @param {Block} delta */
  delta(delta) {
    if (delta.type !== "compaction_delta") return;
    this.body.replaceChildren(...describe({ ...this.#block, content: delta.content })[2]);
  }
}
