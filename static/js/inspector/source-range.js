/** A word, or one other visible character. */
const TOKEN = /[\p{L}\p{N}]+|\S/gu;
/** Text on the page that does not come from the source as it stands. */
const ADDED = ".math";
/** What follows a link's text. Its address is skipped, since it may hold the words that come next. */
const LINK_END = /^[*_~`]*\]\([^)]*\)/;
/** The most that the source may hold between two tokens that show. */
const LONGEST_GAP = 2000;

/**
 * The range of rendered Markdown that came from `source.slice(from, to)`; null if that was all syntax.
 * What shows is the source with parts left out, so each token is looked for just after the one before.
 * @param {HTMLElement} rendered @param {string} source @param {number} from @param {number} to
 */
export function rangeOfSource(rendered, source, from, to) {
  const walker = document.createTreeWalker(rendered, NodeFilter.SHOW_TEXT);
  /** @type {Range | null} */
  let range = null;
  let cursor = 0;
  for (let node = walker.nextNode(); node && cursor < to; node = walker.nextNode()) {
    if (node.parentElement?.closest(ADDED)) continue;
    for (const { 0: token, index } of /** @type {Text} */ (node).data.matchAll(TOKEN)) {
      const gap = source.slice(cursor, cursor + LONGEST_GAP + token.length).indexOf(token);
      if (gap < 0) continue;
      const start = cursor + gap;
      cursor = start + token.length;
      if (start >= to) break;
      if (cursor <= from) continue;
      if (!range) (range = new Range()).setStart(node, index + Math.max(0, from - start));
      range.setEnd(node, index + Math.min(token.length, to - start));
    }
    if (node.parentElement?.closest("a")) {
      cursor += source.slice(cursor, cursor + LONGEST_GAP).match(LINK_END)?.[0].length ?? 0;
    }
  }
  return range;
}
