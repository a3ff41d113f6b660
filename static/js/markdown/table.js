// A browser sizes a table's columns from all of its rows, again for each new one. So a table that outgrows
// its first body gets fixed widths, worked out from the rows so far, and each body is laid out alone.
import { element } from "../ui/dom.js";
import { sum } from "../ui/sum.js";

/** Widths, in characters. */
const USUAL_TABLE = 72;
const LONGEST_WORD = 24;
const PADDING = 4;
/** A column of sentences gets this much more than its longest word, unless only that would make the table scroll. */
const ELBOW_ROOM = 16;

/** Widths come from these, not from the page, where formulas and links may still change.
 * @type {WeakMap<Element, string>} */
const sources = new WeakMap();

/** @param {import("./writer.js").Writer} writer @param {import("./parser.js").Token} token
 * @param {number} column Counted from 1. @param {string} source */
export function cell(writer, token, column, source) {
  const align = String(token.attrGet("style") ?? "").replace("text-align:", "");
  const written = writer.once(token.tag + align, () => {
    const made = token.tag === "th" ? element("th", { scope: "col" }) : element("td");
    if (align) made.className = align;
    if (!writer.parent.previousSibling) made.style.width = made.style.maxWidth = `var(--column-${column})`;
    return made;
  });
  sources.set(written, source);
  return written;
}

/** @param {HTMLTableElement} table */
export function settleColumns(table) {
  const firstBody = table.firstElementChild?.nextElementSibling;
  const long = Boolean(firstBody?.nextElementSibling);
  if (long === table.classList.contains("long")) return;
  if (!long) return ["class", "style"].forEach((name) => table.removeAttribute(name));

  const columns = columnsFor([table.rows[0], ...table.tBodies[0].rows]);
  const least = sum(columns.map(({ least }) => least));
  const weights = sum(columns.map(({ weight }) => weight));
  table.className = "long";
  table.style.minWidth = rem(least);
  columns.forEach((column, at) => {
    const width = `calc(${rem(column.least)} + (100cqi - ${rem(least)}) * ${column.weight / weights})`;
    table.style.setProperty(`--column-${at + 1}`, width);
  });
}

/** Each column's least width, and its weight in sharing out any more. @param {HTMLTableRowElement[]} rows */
function columnsFor(rows) {
  const columns = [...rows[0].cells].map((_, column) => {
    const texts = rows.map((row) =>
      (sources.get(row.cells[column]) ?? "").slice(0, 500).replace(/\]\(.*?\)|\*\*/g, "")
    );
    const word = Math.min(longest(texts.flatMap((text) => text.split(/\s|<br>/))), LONGEST_WORD);
    return { needed: word + PADDING, wanted: Math.min(longest(texts), USUAL_TABLE) - word };
  });
  const spare = USUAL_TABLE - sum(columns.map(({ needed }) => needed));
  const share = spare > 0 ? Math.min(1, spare / sum(columns.map(({ wanted }) => wanted))) : 1;
  return columns.map(({ needed, wanted }) => ({
    least: Math.round(needed + Math.min(wanted * share, ELBOW_ROOM)),
    weight: needed + wanted,
  }));
}

const rem = (/** @type {number} */ chars) => `${chars / 2}rem`;

/** Characters from U+2E80 on are mostly twice as wide. @param {string[]} texts */
function longest(texts) {
  return texts.reduce((most, text) => Math.max(most, text.replace(/[\u2E80-\uD7FF]/g, "xx").length), 0);
}
