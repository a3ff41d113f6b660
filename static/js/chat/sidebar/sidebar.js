import { arrange, clone, find, setText } from "../../ui/dom.js";
import { focusHome, keepingFocus } from "../focus.js";
import { catalog } from "../model/catalog.js";
import { conversation } from "../model/current.js";
import { asked, catalogLoaded, opened } from "../model/signals.js";
import { newChatUrl } from "../navigation.js";
import { ConversationList } from "./conversation-list.js";
import { markCurrent } from "./current-row.js";
import { startDrawer } from "./drawer.js";

const sidebar = find(document, "#sidebar");
const archiveButton = find(sidebar, "#show-archive");

export const mainList = new ConversationList(find(sidebar, "#conversations"));
export const projectList = new ConversationList(find(document, "#project-conversations"));

/** @param {boolean} [archived] Whether to list the archive; by default, whichever is not listed now. */
export function listArchive(archived = archiveButton.ariaPressed !== "true") {
  archiveButton.ariaPressed = String(archived);
  return archived
    ? mainList.show({ archived: "1" }, { heading: "Archived", empty: "Nothing is archived." })
    : mainList.show({}, { empty: "Your conversations will be listed here." });
}

/** Whoever has just written in a conversation expects to see it listed. */
function leaveArchive() {
  if (archiveButton.ariaPressed === "true" && !conversation.heading.archived) listArchive(false);
}

function drawProjects() {
  const list = find(sidebar, "#projects");
  const rows = catalog.projects.map(({ id, name }) => {
    const row = list.querySelector(`[data-id="${id}"]`) ?? clone("project-row");
    row.setAttribute("data-id", id);
    find(row, "a").setAttribute("href", newChatUrl(id));
    setText(find(row, ".row-title"), name);
    return row;
  });
  arrange(list, rows);
  markCurrent(list);
}

function listProject() {
  const { id, project_id } = conversation.heading;
  projectList.clear();
  if (!id && project_id) {
    projectList.show({ project_id }, { empty: "This project has no conversations yet." });
  }
}

export function startSidebar() {
  startDrawer();
  opened.listen(() => markCurrent(sidebar));
  opened.listen(listProject);
  asked.listen(leaveArchive);
  catalogLoaded.listen(() => keepingFocus(drawProjects));
  find(sidebar, ".skip-link").addEventListener("click", focusHome);
}
