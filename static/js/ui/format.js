const whole = new Intl.NumberFormat("en");

/** @param {number} count */
export const formatCount = (count) => whole.format(count);

/** Dollars: to the cent, or to two figures when that would hide a small sum. @param {number} dollars */
export function formatCost(dollars) {
  const digits = dollars > 0 && dollars < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}

/** "8 ms", "0.42 s", "3.1 s", "25 s", "2 min 5 s". @param {number} ms */
export function formatDuration(ms) {
  if (ms < 99.5) return `${Math.round(ms)} ms`;
  const seconds = ms / 1000;
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 0.995 ? 2 : seconds < 9.95 ? 1 : 0)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** "1 result", "2 results". @param {number} count @param {string} noun */
export const plural = (count, noun) => `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "Jan 2, 2027", by the reader's clock. @param {number} seconds @param {"short"} [timeStyle] */
export const formatDate = (seconds, timeStyle) =>
  new Date(seconds * 1000).toLocaleString("en", { dateStyle: "medium", timeStyle });
