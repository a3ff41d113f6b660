// The figures under a reply that has ended.
import { clone, element, find } from "../ui/dom.js";
import { formatCost, formatCount, formatDuration } from "../ui/format.js";
import { shortModelName } from "./format.js";

/** @import { Summary } from "../stream/events.js" */

/** @param {...(Node | string)} content */
const fact = (...content) => element("span", {}, ...content);

/** @param {string} testId @param {...(Node | string)} content */
function testable(testId, ...content) {
  const span = fact(...content);
  span.dataset.testid = testId;
  return span;
}

/** CSS draws the separators, so that the text is a bare number to copy or to test. @param {number} count */
const digits = (count) =>
  formatCount(count).split(",").map((group) => element("span", { className: "digits" }, group));

/** @param {string} words @param {Summary | null} [summary] */
export function factsOf(words, summary) {
  const raw = summary?.stop_reason ? [" ", element("code", {}, summary.stop_reason)] : [];
  const reason = testable("stop-reason", words, ...raw);
  if (!summary) return [reason];

  const { model, input_tokens, output_tokens, final, first_token_ms, tokens_per_second } = summary;
  const input = fact(testable("input-tokens", ...digits(input_tokens)), " in");
  const output = fact(testable("output-tokens", ...digits(output_tokens)), final ? " out" : " out (partial)");
  // A request that was refused has nothing to count.
  input.hidden = output.hidden = !final && !input_tokens && !output_tokens;
  return [
    ...model ? [element("span", { className: "reply-model", title: model }, shortModelName(model))] : [],
    reason,
    input,
    output,
    ...first_token_ms == null ? [] : [fact(`${formatDuration(first_token_ms)} to first token`)],
    ...tokens_per_second ? [fact(`${formatCount(Math.round(tokens_per_second))} tokens/s`)] : [],
    ...input.hidden ? [] : [usageButton(summary)],
  ];
}

/** The cost, which opens its breakdown. @param {Summary} summary */
function usageButton(summary) {
  const { cost, final, scripted } = summary;
  const label = cost
    ? `${final ? "" : "at least "}${formatCost(cost.total)}${scripted ? " simulated" : ""}`
    : "Usage";
  const button = element(
    "button",
    { type: "button", title: "Show the breakdown", ariaExpanded: "false" },
    label,
  );
  const holder = fact(button);
  button.addEventListener("click", () => {
    holder.append(button.popoverTargetElement = breakdown(summary));
    button.ariaExpanded = null; // The browser tracks it from here on.
  }, { once: true });
  return holder;
}

/** @param {Summary} summary */
function breakdown(summary) {
  const { cost, cache_read_tokens: read = 0, cache_write_tokens: written = 0, web_searches = 0 } = summary;
  const popover = clone("reply-usage");
  const decimals = cost && cost.total < 0.01 ? 6 : 4; // Or the parts of a small sum would not add up to it.
  /** @param {string} name @param {string} count @param {number} [dollars] */
  const row = (name, count, dollars) => {
    const cells = dollars === undefined ? [count] : [count, `$${dollars.toFixed(decimals)}`];
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      ...cells.map((cell) => element("td", {}, cell)),
    );
  };
  find(popover, "caption").textContent = summary.model ?? "Usage";
  find(popover, "tbody").append(
    row("Input", formatCount(summary.input_tokens - read - written), cost?.input),
    row("Cache reads", formatCount(read), cost?.cache_read),
    row("Cache writes", formatCount(written), cost?.cache_write),
    row("Output", formatCount(summary.output_tokens), cost?.output),
    ...web_searches ? [row("Web searches", formatCount(web_searches), cost?.searches)] : [],
  );
  if (cost) find(popover, "tfoot").append(row("Total", "", cost.total));
  find(popover, ".usage-partial").hidden = summary.final;
  find(popover, ".usage-unpriced").hidden = Boolean(cost);
  find(popover, ".usage-scripted").hidden = !summary.scripted || !cost;
  return popover;
}
