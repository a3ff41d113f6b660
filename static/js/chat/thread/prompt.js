import { clone, element, find } from "../../ui/dom.js";
import { formatCount } from "../../ui/format.js";
import { fileChip } from "../file-chips.js";

/** @import { Turn } from "../types.js" */

const SHORT = /^(?:[^\n]*\n){0,29}[^\n]*$/;
const SHORT_CHARS = 3000;
const OPENING = /^(?:[^\n]*\n){0,9}[^\n]*/;
const OPENING_CHARS = /^.{0,800}/su;

/** The user's own words, as plain text. @param {Turn} turn */
export function drawPrompt({ text, files }) {
  const article = clone("prompt");
  find(article, ".files").append(...files.map((file) => fileChip(file)));
  const words = find(article, ".prompt-text");
  if (text.length <= SHORT_CHARS && SHORT.test(text)) words.textContent = text;
  else article.append(fold(words, text));
  return article;
}

/**
 * Shows a long text's opening. The rest is not laid out, though find-in-page reaches it.
 * @param {HTMLElement} words @param {string} text
 */
function fold(words, text) {
  const opening = text.match(OPENING_CHARS)?.[0].match(OPENING)?.[0] ?? "";
  const rest = element("span", {}, text.slice(opening.length));
  const button = element("button", { className: "button quiet" });
  /** @param {boolean} open */
  const show = (open) => {
    if (open) rest.removeAttribute("hidden");
    else rest.setAttribute("hidden", "until-found");
    button.ariaExpanded = String(open);
    button.textContent = open ? "Show less" : `Show all ${formatCount(text.length)} characters`;
  };
  button.addEventListener("click", () => show(!!rest.hidden));
  rest.addEventListener("beforematch", () => show(true));
  show(false);
  words.append(opening, rest);
  return button;
}
