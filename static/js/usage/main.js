// The usage page.
import { api } from "../ui/api.js";
import { load } from "../ui/attempt.js";
import { element, find } from "../ui/dom.js";
import { formatCost, formatCount, plural } from "../ui/format.js";
import { drawIcons, icon } from "../ui/icon.js";
import { drawBreakdown } from "./breakdown.js";
import { drawBudgets } from "./budgets.js";
import { DailyChart } from "./chart.js";
import { costOf, datesOf, formatTokens, tokensOf } from "./report.js";

/** @import { Amounts, Group, Report } from "./report.js" */

const selection = find(document, "#selection");
const period = find(selection, "select", HTMLSelectElement);
const charts = [
  new DailyChart(find(document, "#cost-chart"), (day) => day.cost, formatCost),
  new DailyChart(find(document, "#tokens-chart"), tokensOf, formatTokens),
];
/** The model, member or key that the page is narrowed to. @type {Map<string, Group>} */
const filters = new Map();
let query = "";

function show() {
  const chosen = [...filters].map(([name, group]) => [name, group.id]);
  query = `${new URLSearchParams([...Object.entries(datesOf(period.value)), ...chosen])}`;
  find(selection, "#csv", HTMLAnchorElement).href = `/api/usage.csv?${query}`;
  find(selection, ".filters").replaceChildren(...[...filters].map(filterButton));
  return load(selection, async () => {
    const asked = query;
    const report = await api("GET", `/api/usage?${asked}`);
    if (asked === query) draw(report);
  });
}

/** @param {string} name @param {Group | null} group */
function narrow(name, group) {
  if (group) filters.set(name, group);
  else filters.delete(name);
  period.focus(); // The button that was pressed is about to go.
  show();
}

/** @param {[string, Group]} filter */
function filterButton([name, group]) {
  const ariaLabel = `Remove the filter ${group.name}`;
  const button = element("button", { className: "button", ariaLabel }, icon("x"), group.name);
  button.addEventListener("click", () => narrow(name, null));
  return button;
}

/** @param {Report} report */
function draw(report) {
  drawTotal(report.total);
  find(document, "#details").hidden = !report.total.requests;
  for (const chart of charts) chart.draw(report);
  for (const name of /** @type {const} */ (["model", "member", "key"])) {
    const section = document.querySelector(`#by-${name}`);
    if (section) drawBreakdown(section, report[`${name}s`], (group) => narrow(name, group));
  }
  drawBudgets(report.budgets);
}

/** @param {Amounts} total */
function drawTotal(total) {
  const shown = {
    cost: costOf(total),
    requests: formatCount(total.requests),
    input_tokens: formatTokens(total.input_tokens),
    output_tokens: formatTokens(total.output_tokens),
  };
  for (const [name, text] of Object.entries(shown)) {
    find(document, `[data-amount=${name}]`).textContent = text;
  }
  find(document, "#notes").textContent = [
    total.requests ? "Costs are at list prices, and days are in UTC." : "Nothing was used in this period.",
    total.estimated && `Tokens are estimated for ${plural(total.estimated, "request")} that ended early.`,
    total.unpriced &&
    `The cost leaves out ${plural(total.unpriced, "request")} to models with no known price.`,
  ].filter(Boolean).join(" ");
}

drawIcons(document.body);
period.addEventListener("change", show);
show();
