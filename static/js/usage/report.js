import { formatCost } from "../ui/format.js";

/**
 * @typedef {object} Amounts
 * @property {number} cost
 * @property {number} requests
 * @property {number} input_tokens
 * @property {number} output_tokens
 * @property {number} estimated Requests that ended without a final count.
 * @property {number} unpriced Requests to models with no known price.
 */
/** @typedef {Amounts & {id: string, name: string}} Group */
/** @typedef {{day: string, model: string, cost: number, input_tokens: number, output_tokens: number}} Day */
/** @typedef {{id: string, name: string, budget: number | null, spent: number}} Budget */
/**
 * @typedef {object} Report What /api/usage answers. Groups come dearest first.
 * @property {string} from
 * @property {string} to
 * @property {Amounts} total
 * @property {Day[]} days
 * @property {Group[]} models
 * @property {Group[]} members
 * @property {Group[]} keys
 * @property {Budget[]} budgets
 */

export const DAY_MS = 86_400_000;
/** Models past the dearest few share the last colour. */
export const LAST_SERIES = 4;

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** "950", "12.3K". @param {number} count */
export const formatTokens = (count) => compact.format(count);

/** @param {Pick<Day, "input_tokens" | "output_tokens">} amounts */
export const tokensOf = (amounts) => amounts.input_tokens + amounts.output_tokens;

/** A model with no price did not cost nothing. @param {Amounts} amounts */
export const costOf = ({ cost, unpriced }) => unpriced && !cost ? "No price" : formatCost(cost);

/** The first and last UTC day of a period. @param {string} period A number of days, or a month. */
export function datesOf(period) {
  const now = new Date();
  /** @param {number} monthsAgo @param {number} day */
  const date = (monthsAgo, day) =>
    new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - monthsAgo, day)).toISOString().slice(0, 10);
  const today = now.getUTCDate();
  if (period === "last-month") return { from: date(1, 1), to: date(0, 0) };
  return { from: date(0, period === "month" ? 1 : today - Number(period) + 1), to: date(0, today) };
}
