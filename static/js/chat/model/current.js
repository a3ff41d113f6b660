import { Conversation } from "./conversation.js";
import { changed, drafted, opened } from "./signals.js";

/** The conversation on the page. */
export let conversation = new Conversation({ id: "", projectId: null }, () => undefined);

/** @param {Conversation} next */
export function setConversation(next) {
  conversation.draft.flush();
  conversation.close();
  conversation = next;
  for (const signal of [opened, changed, drafted]) signal.emit();
}
