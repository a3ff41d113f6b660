import { clone, find, isComposing } from "../../ui/dom.js";
import { personal } from "../../ui/owner.js";
import { submitOnEnter } from "../composer/enter.js";
import { editableChips } from "../file-chips.js";
import { conversation } from "../model/current.js";
import { message } from "../model/draft.js";
import { thread } from "./thread.js";

/** @import { Message } from "../model/draft.js" */
/** @import { TurnView } from "./turn-view.js" */

const KEPT = personal("unsent-edits");

/** Edits that were neither sent nor cancelled, by turn. They last as long as the tab. @type {Map<string, Message>} */
const unsent = new Map(JSON.parse(sessionStorage.getItem(KEPT) ?? "[]"));
const storeUnsent = () => sessionStorage.setItem(KEPT, JSON.stringify([...unsent]));
document.addEventListener("visibilitychange", storeUnsent);

/** Edits a prompt in place; sending it starts a branch. @param {TurnView} view */
export function openEditor(view) {
  view.draw();
  const open = view.element.querySelector("textarea");
  if (open) return open.focus();

  const { turn } = view;
  let content = unsent.get(turn.id) ?? message(turn.text, turn.files);
  const form = /** @type {HTMLFormElement} */ (clone("turn-editor"));
  const box = find(form, "textarea", HTMLTextAreaElement);
  const opener = document.activeElement;
  const keep = (files = content.files) => unsent.set(turn.id, content = message(box.value, files));
  const drawFiles = () =>
    find(form, ".files").replaceChildren(...editableChips(content.files, (kept) => {
      keep(kept);
      drawFiles();
      box.focus();
    }));

  box.addEventListener("input", () => keep());
  submitOnEnter(box, form);
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || isComposing(event)) return;
    event.preventDefault();
    form.reset();
  });
  form.addEventListener("reset", () => {
    unsent.delete(turn.id);
    form.remove();
    if (opener instanceof HTMLElement) opener.focus();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!box.value.trim() && content.files.length === 0) return;
    try {
      unsent.set(turn.id, content); // With its key, so that sending it again makes one turn.
      await conversation.send(content, turn.parent_id);
      unsent.delete(turn.id);
    } catch (error) {
      const restored = thread.viewOf(turn.id);
      if (!restored) throw error;
      openEditor(restored);
      find(restored.element, ".problem").textContent = `Not sent. ${/** @type {Error} */ (error).message}`;
    }
  });

  box.value = content.text;
  drawFiles();
  view.element.prepend(form);
  thread.scroll.release();
  box.focus({ preventScroll: true });
  form.scrollIntoView({ block: "nearest" });
  thread.followIfAtEnd();
}
