import { element, find } from "../ui/dom.js";
import { icon } from "../ui/icon.js";
import { keepingFocus } from "./focus.js";

const toasts = find(document, "#toasts");
const MOST = 3;

/**
 * A passing message.
 * @param {string} text
 * @param {{ms?: number, action?: {label: string, run(): unknown}}} [options]
 */
export function toast(text, { ms = 8000, action } = {}) {
  const dismiss = () => keepingFocus(() => shown.remove());
  const shown = element("div", { className: "toast" }, element("span", {}, text));
  if (action) {
    const onclick = () => {
      dismiss();
      action.run();
    };
    shown.append(element("button", { className: "button", onclick }, action.label));
  }
  shown.append(
    element("button", { className: "icon-button", ariaLabel: "Dismiss", onclick: dismiss }, icon("x")),
  );
  const same = action ? null : [...toasts.children].find((other) => other.textContent === text);
  keepingFocus(() => same?.remove()); // Requests that fail together have one cause.
  toasts.append(shown);
  if (toasts.childElementCount > MOST) keepingFocus(() => toasts.firstElementChild?.remove());
  setTimeout(dismiss, ms);
  return { dismiss };
}
