import { api } from "../../ui/api.js";
import { confirmed, Dialog } from "../../ui/dialog.js";
import { find } from "../../ui/dom.js";
import { editableChips } from "../file-chips.js";
import { loadProjects } from "../model/catalog.js";
import { conversation } from "../model/current.js";
import { saved } from "../model/signals.js";
import { Uploads } from "../model/uploads.js";
import { go, newChatUrl } from "../navigation.js";

/** @import { Project, StoredFile } from "../types.js" */

/** The dialog's files. Gives those to save once all have arrived, or null if one was refused.
 * @param {Dialog} dialog @param {StoredFile[]} files */
function editFiles(dialog, files) {
  const uploads = new Uploads();
  const picker = find(dialog.element, "[type=file]", HTMLInputElement);
  /** @param {StoredFile[]} now */
  const show = (now) => {
    files = now;
    const chips = editableChips(files, (kept) => {
      show(kept);
      dialog.field("add").focus();
    }, uploads);
    dialog.find(".files").replaceChildren(...chips);
  };
  dialog.field("add").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    dialog.complain("");
    uploads.add(picker.files ?? [], {
      stored: (file) => show([...files, file]),
      refused: (reason) => {
        dialog.find(".problem").append(`${reason}\n`);
        show(files);
      },
    });
    picker.value = "";
    show(files);
  });
  show(files);
  return async () => await uploads.finish() ? files : null;
}

/** @param {Dialog} dialog @param {Project} project */
async function remove(dialog, project) {
  const question = `Delete “${project.name}”?`;
  const consequence = "Its instructions and files are deleted for good. Its conversations are kept.";
  if (!await confirmed({ question, consequence, action: "Delete" })) return;
  await api("DELETE", `/api/projects/${project.id}`);
  dialog.close();
  await loadProjects();
  saved.emit();
  await conversation.refresh();
}

/** @param {Project} [project] Absent for a new one. */
export function openProject(project) {
  const dialog = new Dialog("project");
  const [name, instructions] = [dialog.field("name"), dialog.field("instructions")];
  dialog.find("h2").textContent = project ? "Project" : "New project";
  name.value = project?.name ?? "";
  instructions.value = project?.instructions ?? "";
  const chosenFiles = editFiles(dialog, project?.files ?? []);

  dialog.onSubmit(async () => {
    const files = await chosenFiles();
    if (!files) return false;
    const body = {
      name: name.value.trim(),
      instructions: instructions.value,
      files: files.map((file) => file.id),
    };
    const { id } = await (project
      ? api("PATCH", `/api/projects/${project.id}`, body)
      : api("POST", "/api/projects", body)) ?? {};
    await loadProjects();
    saved.emit();
    dialog.close();
    if (!project) {
      go(newChatUrl(id));
    }
  });
  dialog.field("remove").hidden = !project;
  dialog.field("remove").addEventListener(
    "click",
    () => project && dialog.attempt(() => remove(dialog, project)),
  );
  dialog.show();
}
