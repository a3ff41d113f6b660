// What can be done to a conversation as a whole, from the list, the header or the palette.
import { api } from "../ui/api.js";
import { saveFrom } from "../ui/download.js";
import { openMove } from "./dialogs/move.js";
import { openRename } from "./dialogs/rename.js";
import { catalog } from "./model/catalog.js";
import { conversation } from "./model/current.js";
import { Draft, message } from "./model/draft.js";
import { saved } from "./model/signals.js";
import { go, newChatUrl } from "./navigation.js";
import { toast } from "./toast.js";

/** @import { MenuItem } from "../ui/menu.js" */
/** @import { Heading } from "./types.js" */

/** Within the 30 s for which the server keeps a deleted conversation. */
const UNDO_MS = 25_000;

/** Brings back the conversation deleted last, while that is possible. @type {(() => Promise<void>) | null} */
export let undoDelete = null;

/** @param {string} id @param {Partial<Heading>} fields */
export async function update(id, fields) {
  await api("PATCH", `/api/conversations/${id}`, fields);
  saved.emit();
  if (id === conversation.id) conversation.relabel(fields);
}

/** Its row leaves the list, so a toast says where it went. @param {Heading} heading */
async function archive({ id, title }) {
  await update(id, { archived: true });
  toast(`Archived “${title}”.`, { action: { label: "Undo", run: () => update(id, { archived: false }) } });
}

/** @param {Heading} heading */
async function remove({ id, title }) {
  await api("DELETE", `/api/conversations/${id}`);
  const wasOpen = id === conversation.id;
  if (wasOpen) go("/");
  Draft.of(id).forget();
  saved.emit();

  const undo = async () => {
    expire();
    notice.dismiss();
    await api("POST", `/api/conversations/${id}/restore`);
    Draft.of(id).save();
    saved.emit();
    if (wasOpen) go(`/c/${id}`);
  };
  const expire = () => {
    if (undoDelete === undo) undoDelete = null;
  };
  const notice = toast(`Deleted “${title}”.`, { ms: UNDO_MS, action: { label: "Undo", run: undo } });
  undoDelete = undo;
  setTimeout(expire, UNDO_MS);
}

/** @param {Heading} heading @returns {MenuItem[]} */
export function actionsOn(heading) {
  const { id, pinned, archived } = heading;
  const exportAs = (/** @type {string} */ format) =>
    saveFrom(`/api/conversations/${id}/export?format=${format}`);
  /** @type {MenuItem} */
  const move = { label: "Move to a project", icon: "folder", run: () => openMove(heading) };
  return [
    { label: "Rename", icon: "pencil", run: () => openRename(heading) },
    {
      label: pinned ? "Unpin" : "Pin",
      icon: pinned ? "pin-off" : "pin",
      run: () => update(id, { pinned: !pinned }),
    },
    ...catalog.projects.length > 0 ? [move] : [],
    { label: "Export as Markdown", icon: "download", run: () => exportAs("markdown") },
    { label: "Export as JSON", icon: "download", run: () => exportAs("json") },
    archived
      ? { label: "Unarchive", icon: "archive-restore", run: () => update(id, { archived: false }) }
      : { label: "Archive", icon: "archive", run: () => archive(heading) },
    { label: "Delete", icon: "trash", danger: true, run: () => remove(heading) },
  ];
}

let summarizing = false;

/** Opens a new conversation whose draft is a summary of this one, for the user to read before sending. */
export async function goOnFromSummary() {
  if (summarizing) return;
  summarizing = true;
  const from = conversation;
  const notice = toast("Writing a summary…", { ms: 600_000 });
  try {
    const { text } = await api("POST", `/api/conversations/${from.id}/summary`);
    go(newChatUrl(from.heading.project_id));
    conversation.configure(from.settings);
    conversation.draft.prepend(message(`Here is a summary of our conversation so far.\n\n${text}\n\n`));
  } finally {
    summarizing = false;
    notice.dismiss();
  }
}
