import { Dialog } from "../../ui/dialog.js";
import { element } from "../../ui/dom.js";
import { facts } from "../../ui/facts.js";
import { COMMANDS } from "../commands.js";
import { spellKeys } from "../keyboard.js";

const TYPING = [
  { label: "Send, or queue during a reply", keys: "Enter" },
  { label: "New line", keys: "Shift+Enter" },
];

export function openShortcuts() {
  const dialog = new Dialog("shortcuts");
  const rows = [...TYPING, ...Object.values(COMMANDS)].flatMap(({ label, keys }) =>
    keys ? facts([[label, element("kbd", {}, spellKeys(keys))]]) : []
  );
  dialog.find(".facts").append(...rows);
  dialog.show();
}
