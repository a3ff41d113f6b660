// The address says which conversation is open: /, /?project=ID, /c/ID, or /c/ID?turn=ID&find=WORD.
import { ApiError } from "../ui/api.js";
import { closest } from "../ui/dom.js";
import { Conversation } from "./model/conversation.js";
import { conversation, setConversation } from "./model/current.js";
import { changed } from "./model/signals.js";
import { reveal } from "./thread/reveal.js";
import { thread } from "./thread/thread.js";
import { toast } from "./toast.js";

/** @param {string} url @param {{replace?: boolean}} [options] */
export function go(url, { replace = url === location.pathname + location.search } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", url);
  return openAddress();
}

/** @param {string | null} projectId */
export const newChatUrl = (projectId) => projectId ? `/?project=${projectId}` : "/";

/** Catches up with the server, and leaves a conversation that has been deleted there. */
export async function refreshConversation() {
  const asked = conversation;
  try {
    await asked.refresh();
  } catch (error) {
    if (!(error instanceof ApiError && error.status === 404)) throw error;
    if (asked !== conversation) return;
    go("/", { replace: true });
    conversation.draft.prepend(asked.draft.written);
    asked.draft.discard();
    toast("That conversation does not exist any more.");
  }
}

async function openAddress() {
  const query = new URLSearchParams(location.search);
  const id = location.pathname.match(/^\/c\/([^/]+)/)?.[1] ?? "";
  const opening = new Conversation({ id, projectId: query.get("project") }, (turn) => thread.sinkOf(turn));
  setConversation(opening);
  const reading = refreshConversation();
  opening.ready = Promise.allSettled([reading]);
  await reading;
  if (!opening.replying) opening.draft.takeBack();

  const turnId = query.get("turn");
  if (!turnId || opening !== conversation) return;
  history.replaceState(null, "", location.pathname); // Or a reload would choose this branch again.
  await opening.readEarlier();
  await opening.choose(turnId);
  if (opening === conversation) reveal(turnId, query.get("find") ?? "");
}

export function startNavigation() {
  addEventListener("popstate", openAddress);
  document.addEventListener("click", (event) => {
    const href = closest(event, "a[data-route]")?.getAttribute("href");
    if (!href || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    go(href);
  });
  changed.listen(() => {
    if (conversation.id && location.pathname === "/") history.replaceState(null, "", `/c/${conversation.id}`);
  });
  return openAddress();
}
