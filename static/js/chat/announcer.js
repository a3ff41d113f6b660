// Screen readers hear that a reply began and how it ended, not each token.
import { find } from "../ui/dom.js";
import { conversation } from "./model/current.js";
import { changed } from "./model/signals.js";

export function announceReplies() {
  const region = find(document, "#announcer");
  let wasReplying = false;
  changed.listen(() => {
    if (conversation.replying && !wasReplying) region.textContent = "Claude is replying.";
    if (!conversation.replying && region.textContent === "Claude is replying.") region.textContent = "";
    wasReplying = conversation.replying;
  });
  find(document, "#thread").addEventListener("reply-ended", (event) => {
    region.textContent = `The reply ended: ${/** @type {CustomEvent} */ (event).detail.words}.`;
  });
}
