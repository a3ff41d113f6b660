// Which bench is on show: the address says, and a digit chooses.
import { closest, find } from "../ui/dom.js";

const links = [...find(document, "nav").querySelectorAll("a")];

/** @param {HTMLAnchorElement} link */
const benchOf = (link) => find(document, `[data-bench=${link.hash.slice(1)}]`);

function show() {
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    benchOf(link).hidden = link !== current;
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const elsewhere = closest(event, "[type=text], select, dialog");
  if (elsewhere || event.ctrlKey || event.metaKey || event.altKey) return;
  const link = links.find((link) => link.ariaKeyShortcuts === event.key);
  if (link) {
    link.click();
    show();
    find(benchOf(link), ".primary, .transport-play, [value=drop]").focus(); // Space then starts it.
  } else if (event.key === "ArrowRight" && !closest(event, "input")) {
    const step = find(document, "[data-bench=bytes] .transport-step");
    if (!step.closest("[hidden]")) step.click();
  }
}

export function startBenches() {
  addEventListener("hashchange", show);
  addEventListener("keydown", onKey);
  show();
}
