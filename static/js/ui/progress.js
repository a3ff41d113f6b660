// One sign of progress for every control: a bar across the top while the page waits on the user's behalf.
// A request is the user's if it follows straight from their action, or from another such request. Polls are not.
import { element } from "./dom.js";

/** What is over sooner than this needs no sign. */
const UNNOTICED_MS = 50;
/** How soon the next request must follow to be part of the same wait. */
const FOLLOWS_MS = 20;
/** The browser does not say when a download has begun. */
const DOWNLOAD_MS = 1500;

// A popover lies above dialogs.
const bar = element("div", { id: "progress", popover: "manual", ariaHidden: "true" });
let waits = 0;
let answering = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let showing;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let lapsing;

/** Shows the bar until the work is over. @template T @param {T} work */
export async function withProgress(work) {
  waits++;
  showing ??= setTimeout(() => waits > 0 ? bar.togglePopover(true) : showing = undefined, UNNOTICED_MS);
  try {
    return await work;
  } finally {
    waits--;
    keepAnswering();
  }
}

/** Like `withProgress`, if the user is waiting for this request. @template T @param {Promise<T>} request */
export const noteRequest = (request) => answering ? withProgress(request) : request;

function keepAnswering() {
  answering = true;
  clearTimeout(lapsing);
  lapsing = setTimeout(() => {
    answering = false;
    if (waits > 0) return;
    clearTimeout(showing);
    showing = undefined;
    bar.togglePopover(false);
  }, FOLLOWS_MS);
}

/** An installed app has no tab, and so no spinner of the browser's. @param {NavigateEvent} event */
function noteLeaving({ destination, downloadRequest, signal }) {
  if (destination.sameDocument || !destination.url.startsWith("http")) return;
  withProgress(
    new Promise((over) => {
      if (downloadRequest !== null) return setTimeout(over, DOWNLOAD_MS);
      signal.addEventListener("abort", over);
      addEventListener("pagehide", over, { once: true });
    }),
  );
}

document.body.append(bar);
for (const type of ["click", "keydown", "change", "submit", "popstate"]) {
  addEventListener(type, keepAnswering, { capture: true });
}
globalThis.navigation?.addEventListener("navigate", noteLeaving);
keepAnswering(); // Opening the page is the first action.
