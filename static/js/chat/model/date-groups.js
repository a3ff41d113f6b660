/** @import { Listed } from "../types.js" */

const months = new Intl.DateTimeFormat("en", { month: "long", year: "numeric" });

/** @type {[number, string][]} */
const RECENT = [[0, "Today"], [1, "Yesterday"], [7, "Previous 7 days"], [30, "Previous 30 days"]];

/** The heading that a conversation is listed under, by the reader's calendar. @param {Listed} listed @param {Date} now */
export function groupOf(listed, now) {
  if (listed.pinned) return "Pinned";
  const updated = new Date(listed.updated_at * 1000);
  const daysAgo = (/** @type {number} */ days) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - days);
  return RECENT.find(([days]) => updated >= daysAgo(days))?.[1] ?? months.format(updated);
}
