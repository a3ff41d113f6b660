// A place in the document: the quotes, lists and tables that are open there, and how full each one is.
import { settleColumns } from "./table.js";

/** @typedef {import("./parser.js").Token} Token */
/** @typedef {{tag: string, start: number, openedAt: number, children: number, groups: number, fullAt: number}} Container */

/** Weights are in characters, with this many more for each block. */
const BLOCK_WEIGHT = 24;
/** A container holds this much itself, which is all that most ever get. The rest goes into groups. */
const OWN_WEIGHT = 2800;
const GROUP_WEIGHT = 1400;
/** A table's bodies cannot nest as groups do, so they grow with the table instead, which keeps them few. */
const BODY_SHARE = 1 / 60;
const TASK = /^\[([ xX])\]\s+/;

export class Outline {
  /** @type {Container[]} */
  #open = [{ tag: "root", start: 1, openedAt: 0, children: 0, groups: 0, fullAt: OWN_WEIGHT }];
  #weight = 0;
  /** How many paragraphs, cells and other leaves come before. */
  leaves = 0;

  /** @param {import("./writer.js").Writer} writer */
  constructor(writer) {
    this.writer = writer;
  }

  copy() {
    const copy = new Outline(this.writer.copy());
    copy.#open = this.#open.map((container) => ({ ...container }));
    copy.#weight = this.#weight;
    copy.leaves = this.leaves;
    return copy;
  }

  get parent() {
    return this.#open[this.#open.length - 1];
  }

  /** Each block runs the way its own text does, but the first gives its direction to its container. */
  get direction() {
    return this.parent.tag === "root" || this.parent.children > 1 ? { dir: "auto" } : {};
  }

  /** Makes room for a block in the open container. */
  child() {
    const { parent, writer } = this;
    if (this.#weight > parent.fullAt && parent.tag !== "tr") {
      if (parent.tag === "table") this.section("tbody");
      else writer.enterGroup(parent.groups++, "div", { className: "group", role: "none" });
      const share = parent.tag === "table" ? (this.#weight - parent.openedAt) * BODY_SHARE : 0;
      parent.fullAt = this.#weight + Math.max(GROUP_WEIGHT, share);
    }
    parent.children++;
    this.#weight += BLOCK_WEIGHT;
    return writer;
  }

  /** Counts the leaf that was just written, and gives its number. @param {string} text */
  count(text) {
    this.#weight += text.length;
    return this.leaves++;
  }

  /** @param {Token} token @param {Token} [text] For an item, the text of its first paragraph. */
  open(token, text) {
    const { tag } = token;
    const writer = this.child();
    const start = Number(token.attrGet("start") ?? 1);
    if (tag === "li") this.#item(token, text);
    else if (tag === "tr") writer.enter(tag);
    else if (tag === "blockquote") writer.enter(tag, this.direction);
    else if (tag === "table") {
      writer.enter("div", { className: "table", tabIndex: 0, ...this.direction });
      writer.enter(tag);
    } else {
      // The role keeps a list one list for a screen reader, with groups in it or with no markers.
      writer.enter(tag, { role: "list", ...start !== 1 && { start }, ...this.direction });
    }
    const openedAt = this.#weight;
    this.#open.push({ tag, start, openedAt, children: 0, groups: 0, fullAt: openedAt + OWN_WEIGHT });
  }

  /** A table's groups are its head and its bodies. @param {string} tag */
  section(tag) {
    if (tag !== "thead") this.writer.leave();
    this.parent.fullAt = this.#weight + OWN_WEIGHT;
    this.writer.enter(tag);
  }

  close() {
    const { writer } = this;
    const { tag, groups } = /** @type {Container} */ (this.#open.pop());
    if (groups) writer.leaveGroup();
    if (tag === "table") {
      writer.leave();
      const table = /** @type {HTMLTableElement} */ (writer.parent);
      writer.leave();
      settleColumns(table);
    }
    writer.leave();
  }

  /** @param {Token} token @param {Token | undefined} text */
  #item(token, text) {
    const list = this.parent;
    const task = text?.type === "inline" && text.map?.[0] === token.map?.[0] && TASK.exec(text.content);
    this.writer.enter("li", {
      ...this.direction,
      ...task && { className: "task" },
      // Counting starts again in each group, since a group is contained.
      ...list.tag === "ol" && list.groups && { value: list.start + list.children - 1 },
    });
    if (!task) return;
    text.content = text.content.slice(task[0].length);
    const checked = task[1] !== " ";
    const ariaLabel = checked ? "Done" : "To do";
    this.writer.place("input", { type: "checkbox", disabled: true, checked, ariaLabel });
  }
}
