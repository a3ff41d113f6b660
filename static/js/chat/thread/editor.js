import { clone, find, isComposing } from "../../ui/dom.js";
import { submitOnEnter } from "../composer/enter.js";
import { editableChips } from "../file-chips.js";
import { conversation } from "../model/current.js";
import { message } from "../model/draft.js";
import { thread } from "./thread.js";

/** @import { Message } from "../model/draft.js" */
/** @import { TurnView } from "./turn-view.js" */

/** Edits a prompt in place; sending it starts a branch. @param {TurnView} view @param {Message} [content] */
export function openEditor(view, content = message(view.turn.text, view.turn.files)) {
  view.draw();
  const open = view.element.querySelector("textarea");
  if (open) return open.focus();

  const form = /** @type {HTMLFormElement} */ (clone("turn-editor"));
  const box = find(form, "textarea", HTMLTextAreaElement);
  const opener = document.activeElement;
  const drawFiles = () =>
    find(form, ".files").replaceChildren(...editableChips(content.files, [], (kept) => {
      content = message(box.value, kept);
      drawFiles();
      box.focus();
    }));

  box.addEventListener("input", () => content = message(box.value, content.files));
  submitOnEnter(box, form);
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || isComposing(event)) return;
    event.preventDefault();
    form.reset();
  });
  form.addEventListener("reset", () => {
    form.remove();
    if (opener instanceof HTMLElement) opener.focus();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!box.value.trim() && content.files.length === 0) return;
    try {
      await conversation.send(content, view.turn.parent_id);
    } catch (error) {
      const restored = thread.viewOf(view.turn.id);
      if (restored) openEditor(restored, content);
      throw error;
    }
  });

  box.value = content.text;
  drawFiles();
  view.element.prepend(form);
  box.focus();
}
