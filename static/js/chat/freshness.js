// Keeps the page in step with other tabs and devices, without holding a connection for it.
import { catalog, loadCatalog } from "./model/catalog.js";
import { conversation } from "./model/current.js";
import { replyEnded, saved } from "./model/signals.js";
import { refreshConversation } from "./navigation.js";
import { mainList, projectList } from "./sidebar/sidebar.js";

/** Other devices cannot call, so a tab on show asks: more often while it lists a reply that will end. */
const POLL_MS = { idle: 5000, running: 2000 };
/** Lets a reply's first words through before the lists are read. */
const AFTER_SAVE_MS = 150;

const tabs = new BroadcastChannel("rillet");

/** Nobody asked for these reads, so a failure is not shown: the next poll tries again. @param {unknown[]} reads */
const quietly = (reads) => Promise.allSettled(reads);

const reloadLists = () => [mainList.reload(), projectList.reload()];

function catchUp() {
  if (!document.hidden) return quietly([refreshConversation(), ...reloadLists(), loadCatalog()]);
}

async function poll() {
  const unread = (!conversation.loaded || catalog.unread) && !conversation.replying;
  if (document.hidden) await quietly([conversation.draft.queued && conversation.live?.checkForEnd()]);
  else if (unread || await mainList.isStale().catch(() => false)) await catchUp();
  setTimeout(poll, mainList.marksOtherReply ? POLL_MS.running : POLL_MS.idle);
}

export function keepFresh() {
  tabs.addEventListener("message", catchUp);
  document.addEventListener("visibilitychange", catchUp);
  addEventListener("online", catchUp);
  saved.listen(() => {
    setTimeout(() => quietly(reloadLists()), conversation.replying ? AFTER_SAVE_MS : 0);
    tabs.postMessage("saved");
  });
  replyEnded.listen(() => {
    quietly([refreshConversation()]);
    saved.emit();
  });
  setTimeout(poll, POLL_MS.idle);
}
