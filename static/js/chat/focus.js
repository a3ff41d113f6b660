import { find } from "../ui/dom.js";

export const touchScreen = matchMedia("(hover: none) and (pointer: coarse)");

/** Where focus rests: in the composer, unless that would raise a phone's keyboard. */
export function focusHome() {
  const home = touchScreen.matches ? "#main" : "#message";
  const underDrawer = find(document, "#main").inert;
  find(document, underDrawer ? "#hide-sidebar" : home).focus({ preventScroll: true });
}

/** Makes a change that may move, hide or remove the focused control, and leaves focus somewhere of use.
 * @param {() => void} change */
export function keepingFocus(change) {
  const focused = document.activeElement;
  change();
  if (!(focused instanceof HTMLElement) || focused === document.body) return;
  if (!focused.isConnected || focused.closest("[hidden], :disabled")) focusHome();
  else if (document.activeElement === document.body) focused.focus({ preventScroll: true });
}
