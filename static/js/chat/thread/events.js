import { closest } from "../../ui/dom.js";
import { keepingFocus } from "../focus.js";
import { conversation } from "../model/current.js";
import { changed, opened } from "../model/signals.js";
import { startBackfill } from "./backfill.js";
import { rehearse } from "./rehearsal.js";
import { thread } from "./thread.js";
import { TURN_ACTIONS } from "./turn-actions.js";

export function startThread() {
  opened.listen(() => thread.scroll.toEnd());
  changed.listen(() => {
    const last = conversation.turns.at(-1);
    const justAsked = last?.id === "" && thread.views.at(-1)?.turn !== last;
    keepingFocus(() => thread.show(conversation.turns));
    if (justAsked) thread.scroll.toEnd();
  });
  thread.acted.listen(({ action, view }) => TURN_ACTIONS[action](view));
  thread.element.addEventListener("click", (event) => {
    const action = closest(event, "[data-turn-action]")?.dataset.turnAction;
    const view = action && thread.viewAt(event);
    if (view) TURN_ACTIONS[action](view);
  });
  startBackfill();
  addEventListener("load", () => setTimeout(rehearse));
}
