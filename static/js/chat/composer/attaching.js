// Picked, pasted and dropped files all join the draft the same way.
import { find } from "../../ui/dom.js";
import { conversation } from "../model/current.js";

const picker = find(document, "#file-picker", HTMLInputElement);
const form = find(document, "#composer");

/** @param {DragEvent} event */
const bringsFiles = (event) =>
  !!event.dataTransfer?.types.includes("Files") && !document.querySelector(":modal");

export const pickFiles = () => picker.click();

export function startAttaching() {
  picker.addEventListener("change", () => {
    conversation.draft.attach(picker.files ?? []);
    picker.value = "";
  });
  form.addEventListener("paste", (event) => {
    const pasted = event.clipboardData;
    // Office programs put a picture of the copied cells or words beside the text itself.
    if (!pasted?.files.length || (pasted.types.includes("text/html") && pasted.getData("text/plain"))) return;
    event.preventDefault();
    conversation.draft.attach(pasted.files);
  });
  document.addEventListener("dragover", (event) => {
    if (form.classList.toggle("dropping", bringsFiles(event))) event.preventDefault();
  });
  document.addEventListener("dragleave", () => form.classList.remove("dropping"));
  document.addEventListener("drop", (event) => {
    form.classList.remove("dropping");
    if (!bringsFiles(event)) return;
    event.preventDefault();
    conversation.draft.attach(event.dataTransfer?.files ?? []);
  });
}
