const whole = new Intl.NumberFormat("en");

/** @param {number} count */
export const formatCount = (count) => whole.format(count);

/** Dollars: to the cent, or to two figures when that would hide a small sum. @param {number} dollars */
export function formatCost(dollars) {
  const digits = dollars > 0 && dollars < 0.1 ? { maximumSignificantDigits: 2 } : {};
  return dollars.toLocaleString("en", { style: "currency", currency: "USD", ...digits });
}
