import { conversation } from "../model/current.js";

/** Sends the draft, or queues it behind a running reply. */
export async function sendDraft() {
  const target = conversation;
  const { draft } = target;
  await target.ready;
  if (!await draft.uploads.finish() || draft.empty) return;
  if (target.replying) draft.enqueue();
  else await draft.send("written", (content) => target.send(content));
}

/** A message waited for an answer. If that did not come whole, its author should look first. @param {string} status */
export function releaseQueued(status) {
  const target = conversation;
  if (status === "complete") target.draft.send("queued", (content) => target.send(content));
  else target.draft.takeBack();
}
