// Each command is written once, for buttons (`data-command`), shortcuts, the palette and the shortcut sheet.
import { lazy } from "../ui/lazy.js";
import { IS_VISITOR } from "../ui/owner.js";
import { pickFiles } from "./composer/attaching.js";
import { goOnFromSummary, saveFrom, undoDelete } from "./conversation-actions.js";
import { open as openPalette } from "./dialogs/palette.js";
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

/** A dialog is loaded when it is first opened. @param {() => Promise<{open(): unknown}>} load */
const dialog = (load) => async () => (await lazy(load())).open();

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
  "palette": {
    label: "Search and commands",
    icon: "search",
    keys: "Mod+K",
    run: () => openPalette(), // Not lazily: what is typed meanwhile would land in the composer, and Enter send it.
  },
  "stop": {
    label: "Stop the reply",
    icon: "square",
    keys: "Escape",
    when: () => conversation.replying,
    run: () => conversation.live?.stream.stop(),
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
  "options": {
    label: "System prompt and options",
    icon: "sliders-horizontal",
    run: dialog(() => import("./dialogs/options.js")),
  },
  "attach": { label: "Attach files", icon: "paperclip", when: noVisitor, run: pickFiles },
  "usage": {
    label: "Context and cost",
    icon: "info",
    when: () => conversation.id,
    run: dialog(() => import("./dialogs/usage.js")),
  },
  "summarize": {
    label: "Go on from a summary",
    icon: "file-text",
    when: () => conversation.id,
    run: goOnFromSummary,
  },
  "new-project": { label: "New project", icon: "plus", run: dialog(() => import("./dialogs/project.js")) },
  "edit-project": {
    label: "Project instructions and files",
    icon: "folder",
    when: currentProject,
    run: async () => (await lazy(import("./dialogs/project.js"))).open(currentProject()),
  },
  "archive-list": { label: "Show or hide the archive", icon: "archive", run: () => listArchive() },
  "import": {
    label: "Import conversations",
    icon: "upload",
    when: noVisitor,
    run: dialog(() => import("./dialogs/import.js")),
  },
  "export": {
    label: "Export everything",
    icon: "download",
    when: noVisitor,
    run: () => saveFrom("/api/export"),
  },
  "settings": { label: "Settings", icon: "settings", run: dialog(() => import("./dialogs/settings.js")) },
  "key": { label: "API key", icon: "link", run: dialog(() => import("./dialogs/key.js")) },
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
  "shortcuts": {
    label: "Keyboard shortcuts",
    icon: "keyboard",
    keys: "Mod+/",
    run: dialog(() => import("./dialogs/shortcuts.js")),
  },
};

/** @param {Command} command */
export const isAvailable = (command) => !command.when || !!command.when();

/** @param {string} name */
export function runCommand(name) {
  if (isAvailable(COMMANDS[name])) return COMMANDS[name].run();
}
