import { closest, find, isComposing } from "../ui/dom.js";
import { COMMANDS, isAvailable, runCommand } from "./commands.js";
import { drawerIsOpen, toggleSidebar } from "./sidebar/drawer.js";

const APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);
/** @type {Record<string, string>} */
const KEY_NAMES = { Mod: APPLE ? "⌘" : "Ctrl", Escape: "Esc", ArrowUp: "↑" };

/** @param {string} keys */
export const spellKeys = (keys) => keys.split("+").map((key) => KEY_NAMES[key] ?? key).join(" ");

/** @param {KeyboardEvent} event */
function keysOf(event) {
  // On a layout without Latin letters, a shortcut goes by the key's place.
  const letter = /^[^ -~]$/.test(event.key) ? event.code.replace("Key", "") : event.key;
  const key = letter.length === 1 ? letter.toUpperCase() : letter;
  const mod = event.metaKey || (event.ctrlKey && !APPLE);
  const shift = event.shiftKey && key !== "/"; // Many layouts need Shift for the slash itself.
  return [mod && "Mod", event.altKey && "Alt", shift && "Shift", key].filter(Boolean).join("+");
}

const isCovered = () => !!document.querySelector("dialog[open], :popover-open:not(#progress)");

/** A letter that no field takes goes to the composer. @param {KeyboardEvent} event */
function writeFromAnywhere(event) {
  if (!/^\S$/u.test(event.key) || event.ctrlKey || event.metaKey) return;
  if (!closest(event, "input, select, textarea") && !isCovered()) find(document, "#message").focus();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.defaultPrevented || !event.key || isComposing(event)) return;
  const keys = keysOf(event);
  const command = Object.values(COMMANDS).find((command) => command.keys === keys);
  if (!command) return writeFromAnywhere(event);
  if (isCovered()) {
    if (keys.startsWith("Mod+")) event.preventDefault(); // Or the browser would take it, and the focus.
    return;
  }
  if (keys === "Escape" && drawerIsOpen()) return toggleSidebar();
  const inEmptyComposer = closest(event, "#message:placeholder-shown");
  if (!isAvailable(command) || (keys === "ArrowUp" && !inEmptyComposer)) return;
  event.preventDefault();
  command.run();
}

export function startCommands() {
  document.addEventListener("keydown", onKey);
  // The Enter that confirms an IME candidate must not submit the form around a one-line field either.
  document.addEventListener("keydown", (event) => {
    const justComposed = event.key === "Enter" && !event.isComposing && isComposing(event);
    if (justComposed && event.target instanceof HTMLInputElement) event.preventDefault();
  });
  document.addEventListener("click", (event) => {
    const name = closest(event, "[data-command]")?.dataset.command;
    if (name) runCommand(name);
  });
  find(document, "[data-command=palette] kbd").textContent = spellKeys(COMMANDS.palette.keys ?? "");
}
