import { element } from "../../ui/dom.js";
import { formatDate } from "../../ui/format.js";
import { COMMANDS, isAvailable } from "../commands.js";
import { actionsOn } from "../conversation-actions.js";
import { spellKeys } from "../keyboard.js";
import { conversation } from "../model/current.js";
import { go } from "../navigation.js";

/** @import { Command } from "../commands.js" */
/** @import { Listed } from "../types.js" */

/** @typedef {Command & {detail?: Node, aside?: Node, staysOpen?: boolean}} Result */

/** The commands with a word that starts with each word of the query. @param {string} query @returns {Result[]} */
export function commandResults(query) {
  const own = conversation.id ? actionsOn(conversation.heading) : [];
  /** @type {Command[]} */
  const commands = [
    ...Object.values(COMMANDS).filter((command) => command !== COMMANDS.palette && isAvailable(command)),
    ...own.map((action) => ({ ...action, label: `This conversation: ${action.label}` })),
  ];
  const words = query.toLowerCase().split(/\s+/);
  return commands
    .filter(({ label }) => words.every((word) => ` ${label.toLowerCase()}`.includes(` ${word}`)))
    .map((command) => ({
      ...command,
      aside: command.keys ? element("kbd", {}, spellKeys(command.keys)) : undefined,
    }));
}

/** @param {Listed} listed @returns {Result} */
export function conversationResult({ id, title, updated_at, archived, hit }) {
  const snippet = hit?.snippet ?? [];
  const find = snippet.find((piece) => piece.match)?.text ?? "";
  const place = hit?.turn_id ? `?${new URLSearchParams({ turn: hit.turn_id, find })}` : "";
  return {
    label: title || "Untitled",
    icon: archived ? "archive" : "message-square",
    detail: element(
      "small",
      { dir: "auto" },
      ...snippet.map(({ text, match }) => match ? element("mark", {}, text) : text),
    ),
    aside: element("small", {}, formatDate(updated_at)),
    run: () => go(`/c/${id}${place}`),
  };
}
