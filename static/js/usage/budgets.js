import { api } from "../ui/api.js";
import { onSubmit } from "../ui/attempt.js";
import { clone, find } from "../ui/dom.js";
import { formatCost } from "../ui/format.js";
import { shareBar } from "./breakdown.js";

/** @import { Budget } from "./report.js" */

/** @param {Budget[]} budgets */
export function drawBudgets(budgets) {
  const section = find(document, "#budgets");
  find(section, ".entries").replaceChildren(...budgets.map(row));
  section.hidden = false;
}

/** @param {Budget} member */
function row(member) {
  const item = clone("budget");
  find(item, "strong").textContent = member.name;
  showStanding(item, member);
  const form = item.querySelector("form"); // Only an administrator has one.
  if (!form) return item;

  const input = find(form, "input", HTMLInputElement);
  input.ariaLabel = `Dollars a month for ${member.name}`;
  input.value = String(member.budget ?? "");
  onSubmit(form, async () => {
    const budget = input.value ? input.valueAsNumber : null;
    await api("PUT", `/api/budgets/${member.id}`, { budget });
    showStanding(item, { ...member, budget });
  });
  return item;
}

/** @param {HTMLElement} item @param {Budget} member */
function showStanding(item, { spent, budget }) {
  const limit = budget === null ? "this month, with no limit" : `of ${formatCost(budget)} this month`;
  find(item, "small").textContent = `${formatCost(spent)} ${limit}`;
  const fraction = budget ? spent / budget : 1;
  const bar = shareBar(fraction);
  bar.hidden = budget === null;
  bar.classList.toggle("spent", fraction >= 1);
  find(item, ".share").replaceWith(bar);
}
