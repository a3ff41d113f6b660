// Turns block tokens into elements, going on from the last point that was final.
import { element } from "../ui/dom.js";
import { Code } from "./code.js";
import { Lines } from "./lines.js";
import { formula, isFormula } from "./math.js";
import { Prose } from "./prose.js";
import { cell, settleColumns } from "./table.js";
import { Writer } from "./writer.js";

/** @typedef {import("./parser.js").Token} Token */
/** @typedef {import("./parser.js").Phase} Phase */
/**
 * An element that is being filled. Once it has had `GROUP_WEIGHT`, further children go into groups of that
 * size. The browser then has only the last group to lay out and paint, however long the element gets.
 * @typedef {{tag: string, children: number, groups: number, groupFrom: number, start: number}} Container
 */

/** In characters, with `BLOCK_WEIGHT` more for each block. */
const GROUP_WEIGHT = 2400;
const BLOCK_WEIGHT = 16;
const MAX_HELD_FORMULA = 1000;
const TASK = /^\[([ xX])\]\s+/;

export class Blocks {
  #root;
  #references;
  /** @type {WeakMap<Element, Prose | Code | Lines>} */
  #views = new WeakMap();
  /** Inline nodes of the caller's, by the number of the leaf they are in.
   * @type {Map<number, import("./prose.js").Mark[]>} */
  #marks = new Map();
  #lastLeaf = { number: 0, length: 0 };
  #at;
  #final;

  /** @param {HTMLElement} root @param {import("./references.js").References} references */
  constructor(root, references) {
    this.#root = root;
    this.#references = references;
    this.#at = this.#final = { writer: new Writer(root), open: [container("root", 0)], weight: 0, leaves: 0 };
  }

  /** @param {Node} node It goes at the end of what was last drawn. */
  mark(node) {
    const { number, length } = this.#lastLeaf;
    this.#marks.set(number, [...this.#marks.get(number) ?? [], { offset: length, node }]);
  }

  /** @param {import("./tail.js").Parse} parse @param {string} plain Text to follow it. @param {Phase} phase */
  draw({ tokens, next, growing }, plain, phase) {
    this.#at = copy(this.#final);
    const phaseOf = (/** @type {Token} */ leaf) => leaf === growing && !plain ? phase : "ended";
    for (let i = 0; i < tokens.length; i++) {
      const token = tokens[i];
      if (token === next) this.#final = copy(this.#at);
      if (tokens[i + 1]?.type === "inline") {
        this.#prose(token, tokens[i + 1], phaseOf(tokens[i + 1]));
        i += 2;
      } else if (token.tag === "thead" || token.tag === "tbody") this.#section(token);
      else if (token.nesting > 0) this.#open(token, tokens[i + 2]);
      else if (token.nesting < 0) this.#close();
      else if (token.type === "hr") this.#child().place("hr");
      else if (token.type !== "reference_definition") this.#verbatim(token, phaseOf(token));
    }
    if (plain) {
      const block = this.#child().place("div", { className: "plain" });
      this.#view(block, () => new Lines(block)).show(plain);
    }
    if (phase === "ended") this.#placeMarks(this.#at.leaves);
    this.#at.writer.finish(this.#root);
  }

  get #parent() {
    return this.#at.open[this.#at.open.length - 1];
  }

  /** Makes room for a block in the open container. */
  #child() {
    const { writer } = this.#at;
    const parent = this.#parent;
    if (this.#at.weight - parent.groupFrom > GROUP_WEIGHT && parent.tag !== "tr") {
      if (parent.groups++) writer.leave();
      parent.groupFrom = this.#at.weight;
      if (parent.tag === "table") writer.enter("tbody");
      else writer.enter("div", { className: "group", role: "none" });
    }
    parent.children++;
    this.#at.weight += BLOCK_WEIGHT;
    return writer;
  }

  /** Each block runs the way its own text does, but the first gives its direction to its container. */
  get #direction() {
    return this.#parent.tag === "root" || this.#parent.children > 1 ? { dir: "auto" } : {};
  }

  /** @param {Token} token @param {Token} [text] For an item, the text of its first paragraph. */
  #open(token, text) {
    const { tag } = token;
    const writer = this.#child();
    const start = Number(token.attrGet("start") ?? 1);
    if (tag === "li") this.#item(token, text);
    else if (tag === "tr") writer.enter(tag);
    else if (tag === "blockquote") writer.enter(tag, this.#direction);
    else if (tag === "table") {
      writer.enter("div", { className: "table", tabIndex: 0, ...this.#direction });
      writer.enter(tag);
    } else {
      // The role keeps a list one list for a screen reader, with groups in it or with no markers.
      writer.enter(tag, { role: "list", ...start !== 1 && { start }, ...this.#direction });
    }
    this.#at.open.push(container(tag, this.#at.weight, start));
  }

  /** @param {Token} token @param {Token | undefined} text */
  #item(token, text) {
    const { writer } = this.#at;
    const list = this.#parent;
    const onFirstLine = text?.type === "inline" && text.map?.[0] === token.map?.[0];
    const task = onFirstLine && TASK.exec(text.content);
    writer.enter("li", {
      ...this.#direction,
      ...task && { className: "task" },
      ...list.tag === "ol" && list.groups && { value: list.start + list.children - 1 },
    });
    if (!task) return;
    text.content = text.content.slice(task[0].length);
    const checked = task[1] !== " ";
    writer.place("input", {
      type: "checkbox",
      disabled: true,
      checked,
      ariaLabel: checked ? "Done" : "To do",
    });
  }

  /** A table's sections are its first groups. @param {Token} token */
  #section({ tag, nesting }) {
    if (nesting < 0) return;
    if (this.#parent.groups++) this.#at.writer.leave();
    this.#parent.groupFrom = this.#at.weight;
    this.#at.writer.enter(tag);
  }

  #close() {
    const { writer, open } = this.#at;
    const { tag, groups } = /** @type {Container} */ (open.pop());
    if (groups) writer.leave();
    if (tag === "table") {
      const table = /** @type {HTMLTableElement} */ (writer.parent);
      writer.leave();
      settleColumns(table, (cell) => this.#views.get(cell)?.text ?? "");
    }
    writer.leave();
  }

  /** @param {Token} token A paragraph, heading or cell. @param {Token} text @param {Phase} phase */
  #prose(token, { content }, phase) {
    if (!content && token.tag === "p") return;
    const writer = this.#child();
    // Copied, a <p> is followed by a blank line, which the items of a list should not have.
    const tag = token.tag === "p" && this.#parent.tag === "li" && this.#parent.children === 1
      ? "div"
      : token.tag;
    const block = this.#parent.tag === "tr"
      ? cell(writer, token, this.#parent.children)
      : writer.place(tag, this.#direction);
    const marks = this.#marks.get(this.#count(content));
    this.#view(block, () => new Prose(block, this.#references)).show(content, phase, marks);
  }

  /** @param {Token} token Code or a formula. @param {Phase} phase */
  #verbatim({ type, content, info }, phase) {
    const text = content.endsWith("\n") ? content.slice(0, -1) : content;
    const typeset = type === "math_block" && isFormula(text.trim());
    if (type === "math_block" && !typeset && phase === "streaming" && text.length < MAX_HELD_FORMULA) return;
    const writer = this.#child();
    if (typeset) writer.once(text, () => formula(text.trim()));
    else {
      const language = type === "math_block" ? "tex" : info.trim().split(/[\s:{,]/, 1)[0].slice(0, 40);
      const block = writer.once(`code ${language}`, () => element("div", { className: "code" }));
      this.#view(block, () => new Code(block, language)).show(text, phase);
    }
    this.#placeMarks(this.#count(text));
  }

  /** Counts a leaf and gives its number. @param {string} text */
  #count({ length }) {
    this.#at.weight += length;
    if (length) this.#lastLeaf = { number: this.#at.leaves, length };
    return this.#at.leaves++;
  }

  /** Marks that have no prose to be in stand between blocks. @param {number} leaf */
  #placeMarks(leaf) {
    for (const { node } of this.#marks.get(leaf) ?? []) this.#at.writer.insert(node);
  }

  /** @template {Prose | Code | Lines} View @param {Element} block @param {() => View} make */
  #view(block, make) {
    if (!this.#views.has(block)) this.#views.set(block, make());
    return /** @type {View} */ (this.#views.get(block));
  }
}

/** @param {string} tag @param {number} weight @param {number} [start] @returns {Container} */
function container(tag, weight, start = 1) {
  return { tag, children: 0, groups: 0, groupFrom: weight, start };
}

/** @param {{writer: Writer, open: Container[], weight: number, leaves: number}} place */
function copy(place) {
  return { ...place, writer: place.writer.copy(), open: place.open.map((container) => ({ ...container })) };
}
