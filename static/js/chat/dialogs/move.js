import { Dialog } from "../../ui/dialog.js";
import { update } from "../conversation-actions.js";
import { catalog } from "../model/catalog.js";

/** @param {import("../types.js").Heading} heading */
export function openMove({ id, project_id }) {
  const dialog = new Dialog("move");
  const field = dialog.field("project");
  field.append(new Option("No project", ""), ...catalog.projects.map(({ id, name }) => new Option(name, id)));
  field.value = project_id ?? "";
  dialog.onSubmit(() => update(id, { project_id: field.value || null }));
  dialog.show();
}
