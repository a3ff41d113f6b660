// The end of the text: the only part that is parsed again.
//
// What a line means depends only on the blocks that are open above it. So once lines can no longer change,
// they are swapped for a scaffold: a few short lines that open the same blocks.
import { parseBlocks } from "./parser.js";
import { withoutHeaderRow, withoutUnclearLine } from "./unfinished.js";

/** @typedef {import("./parser.js").Token} Token */
/**
 * @typedef {object} Parse
 * @property {Token[]} tokens Block tokens, from the `next` of the parse before.
 * @property {Token} [next] What lies before this token is final. The next parse begins with it.
 * @property {Token} [growing] The leaf that more text could lengthen.
 */

/** A line is final when the line after it is whole, since that one can make it a table's header. */
const LOOKAHEAD_LINES = 2;
/** Parts of a table at which a parse never begins. */
const TABLE_SECTIONS = new Set(["thead", "tbody"]);
const LEAVES = new Set(["inline", "fence", "code_block", "math_block"]);

export class Tail {
  #references;
  #source = "";
  #scaffoldLines = 0;
  /** The final lines of the first leaf. In the source, one stand-in line has taken their place.
   * @type {{content: string, info: string} | undefined} */
  #leafSoFar;

  /** @param {import("./references.js").References} references */
  constructor(references) {
    this.#references = references;
  }

  /** @param {string} text */
  append(text) {
    this.#source += text;
  }

  /** @param {import("./parser.js").Phase} phase @returns {Parse} */
  parse(phase) {
    const source = phase === "streaming" ? withoutUnclearLine(this.#source) : this.#source;
    const { tokens: all, starts, references } = parseBlocks(source);
    const first = all.findIndex((token) => token.map && token.map[0] >= this.#scaffoldLines);
    const tokens = first < 0 ? [] : all.slice(first);
    if (this.#leafSoFar) restore(tokens, this.#leafSoFar);

    const lines = this.#source.split("\n");
    const finalLine = phase === "ended" ? -1 : lines.length - 1 - LOOKAHEAD_LINES;
    const path = pathToLastStart(all, this.#scaffoldLines, finalLine);
    const next = path.at(-1);
    const final = phase === "ended" ? tokens.length : next ? tokens.indexOf(next) : 0;
    for (const { type, meta } of tokens.slice(0, final)) {
      if (type === "reference_definition") {
        this.#references.define(`${meta?.label}`, references[`${meta?.label}`]);
      }
    }
    if (next) {
      if (final > 0) this.#leafSoFar = undefined;
      const scaffold = scaffoldFor(path, all, lines);
      const rest = this.#withoutFinalLines(tokens.slice(final), lines, starts, finalLine);
      this.#scaffoldLines = scaffold.length;
      this.#source = [...scaffold, ...rest].join("\n");
    }
    return { tokens, next, growing: phase === "ended" ? undefined : growingLeaf(tokens, source, phase) };
  }

  /**
   * The lines from the first token on, less the final ones of a paragraph, code or formula that starts there.
   * @param {Token[]} tokens @param {string[]} lines @param {number[]} starts @param {number} finalLine
   */
  #withoutFinalLines(tokens, lines, starts, finalLine) {
    const [start] = linesOf(tokens[0]);
    const leaf = tokens.find(({ nesting }) => nesting <= 0);
    const hasLines = leaf?.map?.[0] === start && LEAVES.has(leaf.type);
    const keepFrom = hasLines ? Math.min(finalLine, linesOf(leaf)[1] - 1) : start;
    if (!leaf || keepFrom <= start + 1) return lines.slice(start);

    const earlier = this.#leafSoFar?.content ?? "";
    const cutLines = keepFrom - start - (earlier || leaf.type === "fence" ? 1 : 0);
    let end = earlier.length;
    for (let line = 0; line < cutLines; line++) end = leaf.content.indexOf("\n", end) + 1;
    this.#leafSoFar = { content: leaf.content.slice(0, end), info: leaf.info };
    const lineOffset = lines.slice(0, start).reduce((sum, line) => sum + line.length + 1, 0);
    const standIn = lines[start].slice(0, starts[start] - lineOffset) + (leaf.markup || "x");
    return [standIn, ...lines.slice(keepFrom)];
  }
}

/** @param {Token} token */
function linesOf(token) {
  return /** @type {[number, number]} */ (token.map);
}

/** @param {Token[]} tokens @param {{content: string, info: string}} soFar */
function restore(tokens, { content, info }) {
  const leaf = /** @type {Token} */ (tokens.find(({ type }) => LEAVES.has(type)));
  const standIn = leaf.type === "fence" ? 0 : leaf.content.indexOf("\n") + 1;
  Object.assign(leaf, { content: content + leaf.content.slice(standIn), info });
}

/**
 * The last block, item or row that is the first to start on a line in the given range, after its ancestors.
 * @param {Token[]} tokens @param {number} fromLine @param {number} toLine
 */
function pathToLastStart(tokens, fromLine, toLine) {
  /** @type {Token[]} */
  const open = [];
  /** @type {Token[]} */
  let path = [];
  let lastLine = fromLine - 1;
  for (const token of tokens) {
    const line = token.map?.[0] ?? -1;
    if (line > toLine) break;
    if (line > lastLine) {
      lastLine = line;
      if (!TABLE_SECTIONS.has(token.tag)) path = [...open, token];
    }
    if (token.nesting > 0) open.push(token);
    if (token.nesting < 0) open.pop();
  }
  return path;
}

/**
 * Lines that open the ancestors of a path's last token. Each holds an empty heading, which nothing continues.
 * @param {Token[]} path @param {Token[]} tokens @param {string[]} lines @returns {string[]}
 */
function scaffoldFor(path, tokens, lines) {
  const table = path.slice(0, -1).find(({ tag }) => tag === "table");
  if (table) {
    // A row needs its table's first two lines, and a row above it so that it does not open the body.
    const [start] = linesOf(table);
    const outer = path.slice(0, path.findIndex((token) => linesOf(token)[0] === start) + 1);
    const row = lines[start + 1].replace(/[-|:].*/, "|x");
    return [...scaffoldFor(outer, tokens, lines), ...lines.slice(start, start + 2), row];
  }
  const scaffold = [];
  let indent = "";
  for (const { tag, info, markup, meta } of path.slice(0, -1)) {
    if (tag === "blockquote") scaffold.push(`${indent += "> "}#`);
    if (tag !== "li") continue;
    const [marker, width] = [info + markup, Number(meta?.width)];
    scaffold.push(`${indent}${marker.padEnd(Math.min(width, marker.length + 4)).padStart(width)}#`);
    indent += " ".repeat(width);
  }
  const last = path[path.length - 1];
  const before = tokens[tokens.indexOf(last) - 1];
  // A new item needs an item above it, too wide for the new one to fall inside.
  if (last.tag === "li") scaffold.push(`${indent}${last.info && "1"}${last.markup}    #`);
  // The line after a link definition is read as if it went on a paragraph.
  if (before?.type === "reference_definition" && linesOf(before)[1] === linesOf(last)[0]) {
    scaffold.push(`${indent}[\0]: x ""`);
  }
  return scaffold;
}

/** @param {Token[]} tokens @param {string} source @param {import("./parser.js").Phase} phase */
function growingLeaf(tokens, source, phase) {
  const at = tokens.findLastIndex((token) => token.nesting === 0 && (token.map || token.content));
  const leaf = tokens[at];
  const inParagraph = tokens[at - 1]?.type === "paragraph_open";
  if (!leaf || (leaf.type === "inline" && !inParagraph && source.endsWith("\n"))) return;
  if (leaf.map && leaf.map[1] < source.split("\n").length - (source.endsWith("\n") ? 1 : 0)) return;
  if (inParagraph && phase === "streaming") leaf.content = withoutHeaderRow(leaf.content);
  return leaf;
}
