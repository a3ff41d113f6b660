// The address says which conversation is open: /, /?project=ID, /c/ID, or /c/ID?turn=ID&find=WORD.
import { ApiError } from "../ui/api.js";
import { closest } from "../ui/dom.js";
import { loadProjects, projectOf } from "./model/catalog.js";
import { Conversation } from "./model/conversation.js";
import { conversation, setConversation } from "./model/current.js";
import { changed, projectsLoaded } from "./model/signals.js";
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
    if (asked === conversation) leave("That conversation does not exist any more.");
  }
}

/** Goes to a new chat, and takes the draft along. @param {string} reason */
function leave(reason) {
  const { draft } = conversation;
  go("/", { replace: true });
  conversation.draft.prepend(draft.written);
  draft.discard();
  toast(reason);
}

function startsInUnknownProject() {
  const { id, project_id } = conversation.heading;
  return !id && !conversation.replying && project_id && !projectOf(project_id);
}

async function openAddress() {
  const query = new URLSearchParams(location.search);
  const id = location.pathname.match(/^\/c\/([^/]+)/)?.[1] ?? "";
  const opening = new Conversation(
    { id, projectId: query.get("project") || null },
    (turn) => thread.sinkOf(turn),
  );
  setConversation(opening);
  if (startsInUnknownProject()) loadProjects();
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
  projectsLoaded.listen(() => startsInUnknownProject() && leave("That project has been deleted."));
  changed.listen(() => {
    if (conversation.id && location.pathname === "/") history.replaceState(null, "", `/c/${conversation.id}`);
  });
  return openAddress();
}
