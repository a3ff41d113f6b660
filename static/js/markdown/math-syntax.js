// Finds formulas. A token's content is its source, delimiters included, to show if it does not typeset.

/** A formula ends at the first closer, and never reaches into code. */
const SPAN = new RegExp(
  [
    /\$\$(?:\\[^]|[^\\$`]|\$(?!\$))+\$\$/,
    /\$(?!\s)(?:\\[^]|[^\\$`])+(?<!\s)\$(?!\d)/,
    /\\\((?:\\[^()]|[^\\`])+\\\)/,
    /\\\[(?:\\[^[\]]|[^\\`])+\\\]/,
  ].map(({ source }) => source).join("|"),
  "y",
);
/** Spans that are something else, each with the character before it and the one after. */
const LOOKALIKES = [
  /^.\$+[),]/s, // Cheap ($) or dear ($$)
  /^[a-z\d]\$[^$_^\\]/i, // US$5 there and US$ 6 here, but not CO$_2$
  /^.\$[\d.,]+ [a-z]{2,} /s, // $5 here and 6$ there
  /[^\w})$]\$[a-z{]$/i, // $HOME/$USER, but not the $n$th
  /^(?!\n.*\n$).\\\[[\w\s]+\\\].$/s, // Escaped brackets within a line: \[1\]
];
/** A line that is only an opener, or goes on with a TeX command, starts a block. */
const OPENER = /^(\$\$|\\\[)\s*(?:$|\\[a-z])/i;

/** @param {import("markdown-it").StateInline} state @param {boolean} silent */
function inlineMath(state, silent) {
  const { src, pos } = state;
  if (src[pos] !== "$" && src[pos] !== "\\") return false;
  SPAN.lastIndex = pos;
  const source = SPAN.exec(src)?.[0];
  if (!source || pos + source.length > state.posMax) return false;
  const after = src[pos + source.length];
  if (!after && state.env.phase === "streaming" && /^\$[^$]/.test(source)) return false; // $5-$ and then 10
  const inContext = `${src[pos - 1] ?? "\n"}${source}${after ?? "\n"}`;
  if (LOOKALIKES.some((lookalike) => lookalike.test(inContext))) return false;
  if (!silent) state.push("math_inline", "", 0).content = source;
  state.pos += source.length;
  return true;
}

/** Like a fence, a block runs to its closer or else to the end of its container.
 * @param {import("markdown-it").StateBlock} state @param {number} first @param {number} endLine
 * @param {boolean} silent */
function blockMath(state, first, endLine, silent) {
  const lineAt = (/** @type {number} */ line) =>
    state.src.slice(state.bMarks[line] + state.tShift[line], state.eMarks[line]);
  const opener = OPENER.exec(lineAt(first))?.[1];
  if (!opener || state.sCount[first] - state.blkIndent >= 4) return false;
  const closer = opener === "$$" ? "$$" : "\\]";
  if (lineAt(first).includes(closer, 2)) return false;
  if (silent) return true;
  let end = first + 1;
  while (end < endLine && (state.isEmpty(end) || state.sCount[end] >= state.blkIndent)) {
    if (lineAt(end++).includes(closer)) break;
  }
  const token = state.push("math_block", "", 0);
  token.content = state.getLines(first, end, state.blkIndent, true);
  token.markup = opener;
  token.map = [first, state.line = end];
  return true;
}

/** @param {import("markdown-it").MarkdownIt} md */
export function mathSyntax(md) {
  md.inline.ruler.before("escape", "math", inlineMath);
  md.block.ruler.after("fence", "math", blockMath, { alt: ["paragraph", "reference", "blockquote", "list"] });
}
