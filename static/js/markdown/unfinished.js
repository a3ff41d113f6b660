// What to show of syntax that is still arriving, so that nothing on screen has to be taken back.
// Syntax whose meaning is plain is shown as if closed. The rest is held back, but only for a few words.

/** @typedef {import("markdown-it").StateInline} StateInline */

const MAX_HELD_LINE = 1000;
const MAX_HELD_EMPHASIS = 80;

const CONTAINER_MARKERS = /(?:[ \t>]|[-+*] |\d{1,9}[.)] )*/;
const LINE_STARTS = [
  /[-+*_=#~`$|:\\ \t]*/, // A marker, a rule, an underline, or the line below a table's header.
  /\d{1,3}[.)]?/,
  /(?:```[^`]*|`+|~~~.*)/, // A fence, whose language is not whole yet.
  /\\\[ */,
  /\[[ xX]\] */,
  /\[[^\]^]+\]:(?: *\S*(?: +["'(].*| +)?)/, // A link definition.
];
const UNCLEAR_LINE = new RegExp(
  `^${CONTAINER_MARKERS.source}(?:${LINE_STARTS.map((start) => start.source).join("|")})$`,
);

/** By its first character, the end of a text that may turn into something else. No pattern here can match
 * a text in two ways, which would let a few dozen brackets take for ever.
 * @type {Record<string, RegExp>} */
const UNCLEAR_END = {
  "[": /^\[[^\]]{0,120}(?:\](?:\[[^\]]{0,40})?)?$/,
  "!": /^!\[[^\]]{0,120}(?:\](?:\[[^\]]{0,40}|\([^)]{0,1000})?)?$/,
  // Display math, inline math, or a number that is not yet clearly a price.
  "$":
    /^\$(?:\$[^$]{0,400}\$?|[^\s\d$][^$]{0,120}\$?|[\d.]{1,12}(?: |(?:[a-z]| ?[-+=<>\\^_/])[^$]{0,40})?\$?)?$/,
  "\\": /^\\(?:[([](?:(?!\\[)\]])[^]){0,400})?$/,
  "<": /^<(?:br ?\/?|[a-z]{0,10}(?::[^\s>]{0,400})?)$/i,
  "&": /^&#?\w{0,10}$/,
};
const LINK_WITHOUT_END =
  /^\[((?:[^[\]]|\[[^[\]]*\])*)\]\((?:[^\s()]|\([^\s()]*(?:\)|$))*(?: +(?:"[^"]*"?)?)?$/;

/** The source without its last line, if that does not yet say what kind of line it is. @param {string} source */
export function withoutUnclearLine(source) {
  const start = source.lastIndexOf("\n") + 1;
  const unclear = source.length - start <= MAX_HELD_LINE && UNCLEAR_LINE.test(source.slice(start));
  return unclear ? source.slice(0, start) : source.replace(/[\uD800-\uDBFF]$/, "");
}

/** A paragraph without a last line that looks like a table's header. @param {string} text */
export function withoutHeaderRow(text) {
  const start = text.lastIndexOf("\n") + 1;
  return text[start] === "|" && text.length - start <= MAX_HELD_LINE ? text.slice(0, start).trimEnd() : text;
}

/** Delimiters at the very end may be half of a longer run. @param {import("markdown-it").StateCore} state */
function dropLastDelimiters(state) {
  if (state.env.phase !== "streaming") return;
  const run = /(?<!\\)[*_~]{1,3}$/.exec(state.src.slice(-4))?.[0] ?? "";
  state.src = state.src.slice(0, state.src.length - run.length);
  state.env.closer = /\S/.test(state.src.slice(-1)) && run[0];
}

/** @param {StateInline} state @param {boolean} silent */
function openSpan(state, silent) {
  const { src, pos, env } = state;
  if (env.phase === "ended" || silent || state.level > 0) return false;
  if (src[pos] === "`") {
    const [, ticks, code] = /^(`+)([^]*)/.exec(src.slice(pos)) ?? [];
    if (code.match(/`+/g)?.some((run) => run === ticks)) return false;
    const content = code.replace(/`+$/, "").replaceAll("\n", " ").trimStart();
    if (content) state.push("code_inline", "code", 0).content = content;
  } else {
    if (!(src[pos] in UNCLEAR_END)) return false;
    const rest = src.slice(pos);
    const label = LINK_WITHOUT_END.exec(rest)?.[1];
    if (label !== undefined) {
      state.push("link_open", "a", 1);
      [state.pos, state.posMax] = [pos + 1, pos + 1 + label.length];
      state.md.inline.tokenize(state);
      state.push("link_close", "a", -1);
    } else if (env.phase !== "streaming" || !UNCLEAR_END[src[pos]].test(rest)) return false;
  }
  env.unfinished = true;
  state.pos = state.posMax = src.length;
  return true;
}

/** Turns emphasis that has no closer yet into opening tokens, or a `held` token at which drawing stops.
 * @param {StateInline} state */
function openEmphasis({ delimiters, tokens, env }) {
  if (env.phase === "ended") return false;
  const openers = [];
  for (let i = 0; i < delimiters.length; i++) {
    if (delimiters[i].end >= 0) i = delimiters[i].end;
    else if (delimiters[i].open) openers.push(delimiters[i]);
  }
  let recent = tokens.length;
  for (let chars = 0; recent && (chars += tokens[recent - 1].content.length) < MAX_HELD_EMPHASIS;) recent--;
  for (let opener; (opener = openers.pop());) {
    const token = tokens[opener.token];
    const twin = openers.at(-1);
    const strong = twin?.token === opener.token - 1 && twin.marker === opener.marker &&
      token.content !== "~~";
    const before = tokens[opener.token - (strong ? 2 : 1)];
    if (strong) openers.pop();
    if (opener.close && /[a-z\d)]/i.test(before?.content.at(-1) ?? "")) continue; // 2*3 or x**2
    env.unfinished = true;
    // A lone star in the middle of a line is as likely to be *args or *.py.
    if (opener.length === 1 && before && before.tag !== "br" && env.closer !== token.content) {
      if (env.phase === "streaming" && opener.token >= recent) token.type = "held";
      continue;
    }
    const tag = token.content === "~~" ? "s" : strong ? "strong" : "em";
    Object.assign(token, { type: `${tag}_open`, tag, nesting: 1, content: "" });
    if (strong) tokens[twin.token].content = "";
  }
  return true;
}

/** @param {import("markdown-it").MarkdownIt} md */
export function unfinishedSyntax(md) {
  md.core.ruler.after("normalize", "unfinished", dropLastDelimiters);
  md.inline.ruler.after("text", "unfinished", openSpan);
  md.inline.ruler2.before("fragments_join", "unfinished", openEmphasis);
}
