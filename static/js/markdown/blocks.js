// Turns block tokens into elements, going on from the last place that was final.
import { element } from "../ui/dom.js";
import { Code } from "./code.js";
import { Lines } from "./lines.js";
import { formula, isFormula } from "./math.js";
import { Outline } from "./outline.js";
import { Prose } from "./prose.js";
import { cell } from "./table.js";
import { Writer } from "./writer.js";

/** @typedef {import("./parser.js").Token} Token */
/** @typedef {import("./parser.js").Phase} Phase */

const MAX_HELD_FORMULA = 1000;

/** What draws the inside of each leaf. @type {WeakMap<Element, Prose | Code | Lines>} */
const views = new WeakMap();

/** @template {Prose | Code | Lines} View @param {Element} block @param {() => View} make */
function viewOf(block, make) {
  if (!views.has(block)) views.set(block, make());
  return /** @type {View} */ (views.get(block));
}

export class Blocks {
  #root;
  #references;
  #final;
  #at;
  /** By the number of their leaf. @type {Map<number, import("./prose.js").Mark[]>} */
  #marks = new Map();
  #textEnd = { leaf: 0, offset: 0 };

  /** @param {HTMLElement} root @param {import("./references.js").References} references */
  constructor(root, references) {
    this.#root = root;
    this.#references = references;
    this.#at = this.#final = new Outline(new Writer(root));
  }

  get inTable() {
    return this.#final.parent.tag === "table";
  }

  /** @param {Node} node From the next drawing on, it stands at the end of the text that was last drawn. */
  mark(node) {
    const { leaf, offset } = this.#textEnd;
    this.#marks.set(leaf, [...this.#marks.get(leaf) ?? [], { offset, node }]);
  }

  /** @param {import("./tail.js").Parse} parse @param {string} plain Text to follow it. @param {Phase} phase */
  draw({ tokens, next, growing }, plain, phase) {
    const at = this.#at = this.#final.copy();
    const phaseOf = (/** @type {Token} */ leaf) => leaf === growing && !plain ? phase : "ended";
    this.#textEnd = { leaf: at.leaves, offset: 0 };
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i];
      if (token === next) {
        this.#final = at.copy();
        this.#textEnd = { leaf: at.leaves, offset: 0 };
      }
      if (tokens[i + 1]?.type === "inline") {
        this.#prose(token, tokens[i + 1].content, phaseOf(tokens[i + 1]));
        i += 2;
      } else if (token.tag === "thead" || token.tag === "tbody") {
        if (token.nesting > 0) at.section(token.tag);
      } else if (token.nesting > 0) at.open(token, tokens[i + 2]);
      else if (token.nesting < 0) at.close();
      else if (token.type === "hr") at.child().place("hr");
      else if (token.type !== "reference_definition") this.#verbatim(token, phaseOf(token));
    }
    if (plain) {
      const block = at.child().place("div", { className: "plain" });
      viewOf(block, () => new Lines(block)).show(plain);
    }
    if (phase === "ended") this.#placeMarks(at.leaves);
    at.writer.finish(this.#root);
  }

  /** @param {Token} token A paragraph, heading or cell. @param {string} text @param {Phase} phase */
  #prose(token, text, phase) {
    if (!text && token.tag === "p") return;
    const writer = this.#at.child();
    const { parent, direction } = this.#at;
    // Copied, a <p> is followed by a blank line, which the items of a list should not have.
    const tag = token.tag === "p" && parent.tag === "li" && parent.children === 1 ? "div" : token.tag;
    const block = parent.tag === "tr"
      ? cell(writer, token, parent.children, text)
      : writer.place(tag, direction);
    const marks = this.#marks.get(this.#count(text));
    viewOf(block, () => new Prose(block, this.#references)).show(text, phase, marks);
  }

  /** @param {Token} token Code or a formula. @param {Phase} phase */
  #verbatim({ type, content, info }, phase) {
    const text = content.endsWith("\n") ? content.slice(0, -1) : content;
    const typeset = type === "math_block" && isFormula(text.trim());
    if (type === "math_block" && !typeset && phase === "streaming" && text.length < MAX_HELD_FORMULA) return;
    const writer = this.#at.child();
    if (typeset) writer.once(text, () => formula(text.trim()));
    else {
      const language = info.trim().split(/[\s:{,]/, 1)[0].slice(0, 40);
      const block = writer.once(`code ${language}`, () => element("div", { className: "code" }));
      viewOf(block, () => new Code(block, language)).show(text, phase);
    }
    this.#placeMarks(this.#count(text));
  }

  /** @param {string} text */
  #count(text) {
    const leaf = this.#at.count(text);
    if (text) this.#textEnd = { leaf, offset: text.length };
    return leaf;
  }

  /** Marks that have no prose to be in stand between blocks. @param {number} leaf */
  #placeMarks(leaf) {
    for (const { node } of this.#marks.get(leaf) ?? []) this.#at.writer.insert(node);
  }
}
