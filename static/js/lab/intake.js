import { find } from "../ui/dom.js";

/** Takes a recording however it comes: picked, dropped anywhere, or pasted. @param {(file: File) => void} open */
export function acceptRecordings(open) {
  const picker = find(document, "input[type=file]", HTMLInputElement);
  find(document, ".open-recording").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    if (picker.files?.length) open(picker.files[0]);
    picker.value = "";
  });

  /** @param {DragEvent} event @param {boolean} over */
  const dragging = (event, over) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", over);
  };
  addEventListener("dragover", (event) => dragging(event, true));
  addEventListener("dragleave", (event) => dragging(event, false));
  addEventListener("drop", (event) => {
    dragging(event, false);
    if (event.dataTransfer?.files.length) open(event.dataTransfer.files[0]);
  });

  document.addEventListener("paste", ({ target, clipboardData }) => {
    if (!clipboardData || target instanceof HTMLInputElement && target.type === "text") return;
    open(clipboardData.files[0] ?? new File([clipboardData.getData("text")], "The pasted text"));
  });
}
