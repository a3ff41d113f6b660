// What the buttons on a turn do, and the next steps that a reply offers.
import { copyText } from "../../ui/clipboard.js";
import { find } from "../../ui/dom.js";
import { openMenu } from "../../ui/menu.js";
import { runCommand } from "../commands.js";
import { focusHome } from "../focus.js";
import { catalog, modelOf } from "../model/catalog.js";
import { conversation } from "../model/current.js";
import { message } from "../model/draft.js";
import { fittedTo } from "../model/options.js";
import { openEditor } from "./editor.js";
import { thread } from "./thread.js";

/** @import { Settings } from "../types.js" */
/** @import { TurnView } from "./turn-view.js" */

const CONTINUE = "Continue from exactly where you stopped.";

/** @param {TurnView} view @param {"previous" | "next"} direction */
async function step(view, direction) {
  const { turn } = view;
  const id = turn.siblings[turn.siblings.indexOf(turn.id) + (direction === "next" ? 1 : -1)];
  if (!id) return;
  thread.scroll.release();
  // Drawing a long branch may begin just before the progress bar would have shown.
  const versions = find(view.element, ".versions");
  versions.ariaBusy = "true";
  await conversation.choose(id).finally(() => versions.ariaBusy = null);
  thread.viewOf(id)?.button(direction).focus();
  thread.followIfAtEnd();
}

/** @param {TurnView} view @param {Settings} settings */
async function retryWith({ turn }, settings) {
  await conversation.retry(turn, settings);
  await conversation.configure(settings);
}

/** @type {Record<string, (view: TurnView) => unknown>} */
export const TURN_ACTIONS = {
  "previous": (view) => step(view, "previous"),
  "next": (view) => step(view, "next"),
  "copy": (view) => copyText(view.markdown, view.button("copy")),
  "edit": (view) => {
    const prompt = view.reply ? thread.viewOf(view.turn.parent_id ?? "") : view;
    if (prompt) openEditor(prompt);
  },
  "retry": ({ turn }) => conversation.retry(turn),
  "retry-with": (view) => {
    const models = catalog.models.length > 0 ? catalog.models : [modelOf(conversation.settings)];
    const items = models.map((model) => ({
      label: model.name,
      run: () => retryWith(view, fittedTo(conversation.settings, model)),
    }));
    openMenu(view.button("retry-with"), items);
  },
  "raise-limit": (view) => {
    const { settings } = conversation;
    const highest = modelOf(settings).max_tokens;
    const raisable = (settings.max_tokens ?? 0) < (highest ?? 0) || (!highest && settings.max_tokens);
    return raisable ? retryWith(view, { ...settings, max_tokens: highest }) : runCommand("options");
  },
  "continue": ({ turn }) => {
    focusHome();
    return conversation.send(message(CONTINUE), turn.id);
  },
  "new-chat": () => runCommand("new-chat"),
  "summarize": () => runCommand("summarize"),
  "open-settings": () => runCommand("key"),
};
