import { element, find } from "../ui/dom.js";
import { formatCount } from "../ui/format.js";
import { costOf, formatTokens, LAST_SERIES, tokensOf } from "./report.js";

/** @import { Group } from "./report.js" */

/** A bar that repeats a figure beside it. @param {number} fraction */
export function shareBar(fraction) {
  const fill = element("i");
  fill.style.width = `${100 * Math.min(fraction, 1)}%`;
  return element("span", { className: "share" }, fill);
}

/**
 * A row for each group, with its share of the cost or, if nothing cost anything, of the tokens.
 * @param {Element} section @param {Group[]} groups @param {(group: Group) => void} onChoose
 */
export function drawBreakdown(section, groups, onChoose) {
  /** @type {(group: Group) => number} */
  const weigh = groups[0]?.cost ? (group) => group.cost : tokensOf;
  const whole = groups.reduce((total, group) => total + weigh(group), 0) || 1;
  const rows = groups.map((group, rank) => {
    const name = element("button", { title: "Show only this", dir: "auto" }, group.name);
    name.addEventListener("click", () => onChoose(group));
    const tokens = [group.input_tokens, group.output_tokens];
    return element(
      "tr",
      { className: section.id === "by-model" ? `series-${Math.min(rank, LAST_SERIES)}` : "" },
      element("th", { scope: "row" }, name, shareBar(weigh(group) / whole)),
      element("td", {}, formatCount(group.requests)),
      ...tokens.map((count) => element("td", { title: formatCount(count) }, formatTokens(count))),
      element("td", {}, costOf(group)),
    );
  });
  find(section, "tbody").replaceChildren(...rows);
}
