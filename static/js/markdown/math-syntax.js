// Finds formulas. A token's content is its source, delimiters included, to show if it does not typeset.

/** `$` opens before a non-space and closes at the next `$`, unless that looks like a price or a variable. */
const DOLLARS = /\$(?![\s$])(?:\\[^]|[^\\$`])+(?<![\s(\[/:=-]|\*\*)\$(?![\dA-Za-z{])/y;
const PAIRED =
  /\$\$(?:\\[^]|[^\\$`]|\$(?!\$))+\$\$|\\\((?:\\[^()]|[^\\`])+\\\)|\\\[(?:\\[^[\]]|[^\\`])+\\\]/y;
/** A line that is only an opener, or goes on with a TeX command, starts a block. */
const OPENER = /^(\$\$|\\\[)\s*(?:$|\\[a-z])/i;

/** @param {import("markdown-it").StateInline} state @param {boolean} silent */
function inlineMath(state, silent) {
  const { src, pos } = state;
  if (src[pos] !== "$" && src[pos] !== "\\") return false;
  const pattern = src[pos] === "$" && src[pos + 1] !== "$" ? DOLLARS : PAIRED;
  pattern.lastIndex = pos;
  const source = pattern.exec(src)?.[0];
  if (!source || pos + source.length > state.posMax) return false;
  if (/^\\\[[\w\s]+\\\]$/.test(source) && src.trim() !== source) return false; // Escaped brackets: `\[1\]`.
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
