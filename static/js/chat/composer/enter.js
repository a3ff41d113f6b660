import { isComposing } from "../../ui/dom.js";
import { touchScreen } from "../focus.js";

/**
 * Enter sends and Shift+Enter breaks the line. A touch keyboard has no Shift+Enter, so there Enter breaks it.
 * @param {HTMLTextAreaElement} box @param {HTMLFormElement} form
 */
export function submitOnEnter(box, form) {
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.altKey || isComposing(event)) return;
    if (touchScreen.matches && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    form.requestSubmit();
  });
}
