import { withProgress } from "../../ui/progress.js";
import { conversation } from "../model/current.js";

/** Sends the draft, or queues it behind a running reply. */
export async function sendDraft() {
  const target = conversation;
  const { draft } = target;
  // Nobody should answer a conversation that they cannot see. The page says why it is not there.
  if (!await target.load()) return;
  if (!await withProgress(draft.uploads.finish()) || draft.empty) return;
  if (target.replying) draft.enqueue();
  else await draft.send("written", (content) => target.send(content));
}

/** A message waited for an answer. If that did not come whole, its author should look first. @param {string} status */
export function releaseQueued(status) {
  const target = conversation;
  if (status === "complete") target.draft.send("queued", (content) => target.send(content));
  else target.draft.takeBack();
}
