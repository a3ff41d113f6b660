// The dialect: markdown-it, with the rules that we add or tighten.
import { cjkFriendly, markdownIt } from "../../vendor/markdown.js";
import { mathSyntax } from "./math-syntax.js";
import { unfinishedSyntax } from "./unfinished.js";

/** @typedef {import("markdown-it").Token} Token */
/** @typedef {import("markdown-it").StateBlock} StateBlock */
/**
 * What may still happen to a text. While it is `streaming`, open syntax is taken as closed, or held back
 * if its meaning is not clear yet. `paused` holds nothing back. Once it has `ended`, it means what it says.
 * @typedef {"streaming" | "paused" | "ended"} Phase
 */

/** A list counts twice: once for itself and once for its item. */
export const MAX_DEPTH = 32;
const MAX_DEFINITION_LINES = 3;
const LINE_BREAK = /<br ?\/?>/iy;

export const md = markdownIt({ linkify: true }).use(cjkFriendly).use(mathSyntax).use(unfinishedSyntax);

/** markdown-it tries it last. */
const paragraph = md.block.ruler.getRules("").slice(-1)[0];

md.block.ruler.before("table", "survey", (state, line, endLine) => {
  // Tokens do not say where in its line a block starts, or how far an item is indented. Tail needs both.
  const start = /** @type {number[]} */ (state.env.starts)[line] = state.bMarks[line] + state.tShift[line];
  const parent = state.tokens.at(-1);
  if (parent?.type === "list_item_open") parent.meta = { width: state.blkIndent - state.listIndent };
  // markdown-it would drop text that is nested too deep, and take a short footnote for a link definition.
  const asWritten = state.level >= MAX_DEPTH || state.src.startsWith("[^", start);
  return asWritten && paragraph(state, line, endLine, false);
});

// Unbounded, a definition whose title closes late could swallow any number of lines that are already drawn.
md.block.ruler.push("definition_limit", (state, line) => {
  const lastStart = /** @type {number[]} */ (state.env.starts).length - 1;
  return line - lastStart >= MAX_DEFINITION_LINES;
}, { alt: ["reference"] });

md.inline.ruler.before("autolink", "br", (state, silent) => {
  LINE_BREAK.lastIndex = state.pos;
  if (!LINE_BREAK.test(state.src)) return false;
  if (!silent) state.push("hardbreak", "br", 0);
  state.pos = LINE_BREAK.lastIndex;
  return true;
});

// Of names with no scheme only `www.` ones are links: `main.py` and `README.md` are not sites.
md.linkify.add("//").add("ftp:").add("www.", {
  validate: (text, at, linkify) => Math.max(0, linkify.testSchemaAt(`//${text.slice(at)}`, "http:", 0) - 2),
  normalize: (match) => void (match.url = `https://${match.url}`),
});

/** Finds the blocks of a text and leaves their insides unparsed. @param {string} source */
export function parseBlocks(source) {
  /** @type {Token[]} */
  const tokens = [];
  /** @type {{starts: number[], references: Record<string, import("./references.js").Definition>}} */
  const found = { starts: [], references: Object.create(null) };
  md.block.parse(source, md, { ...found, tableCellBudget: Infinity }, tokens);
  return { tokens, ...found };
}

/**
 * @param {string} source
 * @param {Phase} phase
 * @param {Record<string, import("./references.js").Definition>} [references]
 * @returns {{tokens: Token[], unfinished: boolean}} `unfinished` is false once the text has ended.
 */
export function parseInline(source, phase, references) {
  const env = { references, phase, unfinished: false };
  return { tokens: md.parseInline(source, env)[0].children ?? [], unfinished: env.unfinished };
}
