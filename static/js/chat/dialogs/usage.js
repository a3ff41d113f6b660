import { find } from "../../ui/dom.js";
import { formatCost, formatCount } from "../../ui/format.js";
import { contextOf } from "../model/context.js";
import { conversation } from "../model/current.js";
import { Dialog } from "./dialog.js";
import { facts } from "./facts.js";

/** @type {[keyof import("../types.js").Cost, string][]} */
const PARTS = [
  ["input", "Input"],
  ["cache_read", "Cache reads"],
  ["cache_write", "Cache writes"],
  ["output", "Output"],
  ["searches", "Web searches"],
  ["total", "Total"],
];

export function open() {
  const dialog = new Dialog("usage");
  const { used, limit, share } = contextOf(conversation);
  const { cost } = conversation;
  dialog.find(".context").textContent = used
    ? `This branch takes ${formatCount(used)}${limit ? ` of the model’s ${formatCount(limit)}` : ""} tokens.`
    : "No reply on this branch has been counted yet.";
  Object.assign(find(dialog.element, "meter"), { value: share ?? 0, hidden: share === null });
  if (cost) {
    dialog.find(".facts").append(...facts(PARTS.map(([part, name]) => [name, formatCost(cost[part])])));
  }
  dialog.find(".cost-note").textContent = cost
    ? "The cost of every reply in this conversation, on all its branches."
    : "No price is known for this conversation’s replies.";
  dialog.show();
}
