import { find, setText } from "../ui/dom.js";
import { formatCost } from "../ui/format.js";
import { openMenu } from "../ui/menu.js";
import { actionsOn } from "./conversation-actions.js";
import { keepingFocus } from "./focus.js";
import { projectOf } from "./model/catalog.js";
import { contextOf } from "./model/context.js";
import { conversation } from "./model/current.js";
import { catalogLoaded, changed } from "./model/signals.js";
import { newChatUrl } from "./navigation.js";

const menuButton = find(document, "#conversation-menu");
const projectLink = find(document, "#project-link", HTMLAnchorElement);
const usage = find(document, "#usage");

function drawTitle() {
  const { id, title, archived, project_id: projectId } = conversation.heading;
  const project = projectOf(projectId);
  const untitled = conversation.loaded ? "Untitled" : conversation.problem ? "Conversation" : "Loading…";
  setText(find(document, "#title"), title || (id ? untitled : "New chat"));
  document.title = title ? `${title} · Rillet` : "Rillet";
  menuButton.hidden = !id || !conversation.loaded;
  find(document, "#archived-mark").hidden = !archived;
  projectLink.hidden = !project || !id;
  projectLink.href = newChatUrl(projectId);
  setText(projectLink, project?.name ?? "");
}

function drawUsage() {
  const { share } = contextOf(conversation);
  const { cost } = conversation;
  usage.hidden = share === null && !cost;
  find(usage, ".ring").hidden = share === null;
  usage.style.setProperty("--used", `${100 * (share ?? 0)}%`);
  setText(
    find(usage, ".context"),
    share === null ? "" : `${share < 0.01 ? "<1" : Math.round(100 * share)}% of context`,
  );
  setText(find(usage, ".cost"), cost ? formatCost(cost) : "");
}

export function startHeader() {
  for (const signal of [changed, catalogLoaded]) {
    signal.listen(() => keepingFocus(drawTitle));
    signal.listen(() => keepingFocus(drawUsage));
  }
  menuButton.addEventListener("click", () => openMenu(menuButton, actionsOn(conversation.heading)));
}
