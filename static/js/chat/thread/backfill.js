// Opening a conversation draws only its end. The rest follows in spare time, for find-in-page and printing.
import { pause } from "../../ui/pause.js";
import { conversation } from "../model/current.js";
import { changed } from "../model/signals.js";
import { putIconsAway } from "./far-icons.js";
import { thread } from "./thread.js";

/** @import { TurnView } from "./turn-view.js" */

/** Long enough for the end of the conversation to reach the screen first. */
const HEAD_START_MS = 200;
const SLICE_MS = 8;

let working = false;

const lastBlank = () => thread.views.findLast((view) => !view.drawn);

/** A turn that is still blank has not been near the screen. @param {TurnView} view */
function drawFar(view) {
  if (view.drawn) return;
  view.draw();
  putIconsAway(view.element);
}

async function backfill() {
  await pause(HEAD_START_MS);
  await conversation.readEarlier().catch(() => {}); // Tried again at the next change.
  // A streaming reply gets the main thread to itself.
  while (!conversation.replying && lastBlank()) {
    const until = performance.now() + SLICE_MS;
    for (let view; performance.now() < until && (view = lastBlank());) drawFar(view);
    await pause(SLICE_MS);
  }
}

async function keepFilling() {
  if (working) return;
  working = true;
  try {
    let seen;
    do {
      seen = conversation.turns;
      await backfill();
    } while (seen !== conversation.turns);
  } finally {
    working = false;
  }
}

export function startBackfill() {
  changed.listen(keepFilling);
  addEventListener("beforeprint", () => thread.views.forEach(drawFar));
}
