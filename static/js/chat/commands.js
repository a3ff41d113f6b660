// Each command is written once, for buttons (`data-command`), shortcuts, the palette and the shortcut sheet.
import { saveFrom } from "../ui/download.js";
import { IS_VISITOR } from "../ui/owner.js";
import { pickFiles } from "./composer/attaching.js";
import { goOnFromSummary, undoDelete } from "./conversation-actions.js";
import { openImport } from "./dialogs/import.js";
import { openKey } from "./dialogs/key.js";
import { openOptions } from "./dialogs/options.js";
import { openPalette } from "./dialogs/palette.js";
import { openProject } from "./dialogs/project.js";
import { openSettings } from "./dialogs/settings.js";
import { openShortcuts } from "./dialogs/shortcuts.js";
import { openUsage } from "./dialogs/usage.js";
import { projectOf } from "./model/catalog.js";
import { conversation } from "./model/current.js";
import { go } from "./navigation.js";
import { toggleSidebar } from "./sidebar/drawer.js";
import { listArchive } from "./sidebar/sidebar.js";
import { openEditor } from "./thread/editor.js";
import { thread } from "./thread/thread.js";

/**
 * @typedef {import("../ui/menu.js").MenuItem & {keys?: string, when?: () => unknown}} Command
 * `keys` joins modifiers and a `KeyboardEvent.key` with "+"; "Mod" is ⌘ on Apple's devices and Ctrl elsewhere.
 */

const lastPrompt = () => thread.views.findLast((view) => view.turn.role === "user");
const currentProject = () => projectOf(conversation.heading.project_id);
const noVisitor = () => !IS_VISITOR;

function editLast() {
  const view = lastPrompt();
  if (view) openEditor(view);
}

/** @type {Record<string, Command>} */
export const COMMANDS = {
  "new-chat": { label: "New chat", icon: "square-pen", keys: "Mod+Shift+O", run: () => go("/") },
  "palette": { label: "Search and commands", icon: "search", keys: "Mod+K", run: openPalette },
  "stop": {
    label: "Stop the reply",
    icon: "square",
    keys: "Escape",
    when: () => conversation.replying,
    run: () => conversation.stop(),
  },
  "edit-last": {
    label: "Edit your last message",
    icon: "pencil",
    keys: "ArrowUp",
    when: () => !conversation.replying && lastPrompt(),
    run: editLast,
  },
  "undo-delete": {
    label: "Undo the delete",
    icon: "rotate-ccw",
    when: () => undoDelete,
    run: () => undoDelete?.(),
  },
  "options": { label: "System prompt and options", icon: "sliders-horizontal", run: openOptions },
  "attach": { label: "Attach files", icon: "paperclip", when: noVisitor, run: pickFiles },
  "usage": {
    label: "Context and cost",
    icon: "info",
    when: () => conversation.id,
    run: openUsage,
  },
  "summarize": {
    label: "Go on from a summary",
    icon: "file-text",
    when: () => conversation.id,
    run: goOnFromSummary,
  },
  "new-project": { label: "New project", icon: "plus", run: openProject },
  "edit-project": {
    label: "Project instructions and files",
    icon: "folder",
    when: currentProject,
    run: () => openProject(currentProject()),
  },
  "archive-list": { label: "Show or hide the archive", icon: "archive", run: () => listArchive() },
  "import": { label: "Import conversations", icon: "upload", when: noVisitor, run: openImport },
  "export": {
    label: "Export everything",
    icon: "download",
    when: noVisitor,
    run: () => saveFrom("/api/export"),
  },
  "settings": { label: "Settings", icon: "settings", run: openSettings },
  "key": { label: "API key", icon: "link", run: openKey },
  "sidebar": { label: "Show or hide the sidebar", icon: "panel-left", keys: "Mod+B", run: toggleSidebar },
  "lab": { label: "Stream lab", icon: "flask-conical", run: () => location.assign("/lab") },
  "spending": {
    label: "Usage and budgets",
    icon: "chart-column",
    when: noVisitor,
    run: () => location.assign("/usage"),
  },
  "app-keys": { label: "App keys", icon: "key-round", when: noVisitor, run: () => location.assign("/keys") },
  "account": {
    label: "Account and sign-out",
    icon: "circle-user",
    when: noVisitor,
    run: () => location.assign("/account"),
  },
  "shortcuts": { label: "Keyboard shortcuts", icon: "keyboard", keys: "Mod+/", run: openShortcuts },
};

/** @param {Command} command */
export const isAvailable = (command) => !command.when || !!command.when();

/** @param {string} name */
export function runCommand(name) {
  if (isAvailable(COMMANDS[name])) return COMMANDS[name].run();
}
