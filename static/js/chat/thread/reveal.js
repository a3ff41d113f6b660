import { thread } from "./thread.js";

/** Goes to a turn that search found, and to the word in it. @param {string} turnId @param {string} word */
export function reveal(turnId, word) {
  const turn = thread.viewOf(turnId)?.element;
  if (!turn) return;
  turn.classList.add("found");
  turn.tabIndex = -1;
  turn.addEventListener("blur", () => turn.classList.remove("found"), { once: true });
  turn.focus({ preventScroll: true });

  const range = word ? rangeOf(word, turn) : null;
  const holder = range?.startContainer.parentElement;
  holder?.closest("[hidden=until-found]")?.dispatchEvent(new Event("beforematch"));
  holder?.closest("details")?.setAttribute("open", "");
  if (range) CSS.highlights?.set("found", new Highlight(range));
  thread.scroll.release();
  (holder ?? turn).scrollIntoView({ block: holder ? "center" : "start" });
  thread.followIfAtEnd();
}

/** @param {string} word @param {Element} turn */
function rangeOf(word, turn) {
  const texts = document.createTreeWalker(turn.querySelector("article") ?? turn, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const at = texts.currentNode.nodeValue?.indexOf(word) ?? -1;
    if (at < 0) continue;
    const range = new Range();
    range.setStart(texts.currentNode, at);
    range.setEnd(texts.currentNode, at + word.length);
    return range;
  }
  return null;
}
