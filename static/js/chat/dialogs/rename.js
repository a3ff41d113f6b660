import { Dialog } from "../../ui/dialog.js";
import { update } from "../conversation-actions.js";

/** @param {import("../types.js").Heading} heading */
export function openRename({ id, title }) {
  const dialog = new Dialog("rename");
  const field = dialog.field("title");
  field.value = title;
  dialog.onSubmit(() => update(id, { title: field.value.trim() }));
  dialog.show();
  field.select();
}
