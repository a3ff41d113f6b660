import { Dialog } from "../../ui/dialog.js";
import { facts } from "../../ui/facts.js";
import { formatCost, formatCount } from "../../ui/format.js";
import { contextOf } from "../model/context.js";
import { conversation } from "../model/current.js";

/** @import { Cost } from "../../stream/events.js" */

/** @type {[string, keyof Cost][]} */
const PARTS = [
  ["Input", "input"],
  ["Cache reads", "cache_read"],
  ["Cache writes", "cache_write"],
  ["Output", "output"],
  ["Web searches", "searches"],
];
/** Less than any reply costs, and more than a rounding error. */
const NOTHING = 1e-9;

/** @param {number} total Over all branches. @param {Cost[]} costs Those of this branch's replies. */
function costRows(total, costs) {
  const sum = (/** @type {keyof Cost} */ part) => costs.reduce((dollars, cost) => dollars + cost[part], 0);
  const elsewhere = total - sum("total");
  return facts([
    ...PARTS.map(([name, part]) => [name, formatCost(sum(part))]),
    ...elsewhere > NOTHING ? [["Other versions", formatCost(elsewhere)]] : [],
    ["Total", formatCost(total)],
  ]);
}

/** @param {Dialog} dialog */
function draw(dialog) {
  const { used, limit, share } = contextOf(conversation);
  dialog.find(".context").textContent = used
    ? `This branch takes ${formatCount(used)}${limit ? ` of the model’s ${formatCount(limit)}` : ""} tokens.`
    : "No reply on this branch has been counted yet.";
  Object.assign(dialog.find("meter"), { value: share ?? 0, hidden: share === null });

  const summaries = conversation.turns.flatMap((turn) => turn.reply?.summary ?? []);
  const costs = summaries.flatMap(({ cost, scripted }) => cost && !scripted ? [cost] : []);
  const whole = !conversation.turns[0]?.parent_id; // Until then, earlier turns would pass for other versions.
  const { cost } = conversation;
  dialog.find(".facts").replaceChildren(...cost !== null && whole ? costRows(cost, costs) : []);
  dialog.find(".scripted").hidden = !summaries.some((summary) => summary.scripted);
  dialog.find(".unpriced").hidden = summaries.every((summary) => summary.cost || !summary.input_tokens);
  dialog.find(".partial").hidden = summaries.every(({ final, scripted, cost }) =>
    final || scripted || !cost?.total
  );
}

export function openUsage() {
  const dialog = new Dialog("usage");
  draw(dialog);
  dialog.show();
  return dialog.load(async () => {
    await Promise.all([conversation.refresh(), conversation.readEarlier()]);
    draw(dialog);
  });
}
