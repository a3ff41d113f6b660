import { element } from "../ui/dom.js";
import { icon } from "../ui/icon.js";

/** @import { Uploads } from "./model/uploads.js" */
/** @import { StoredFile } from "./types.js" */

/** @param {number} bytes */
function formatSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {string} name @param {string} note */
const caption = (name, note) => element("span", { className: "file-name" }, name, element("small", {}, note));

/** @param {StoredFile} file */
export function fileChip(file) {
  const href = `/api/files/${file.id}`;
  const isPicture = file.media_type.startsWith("image/");
  const preview = isPicture ? element("img", { loading: "lazy", src: href, alt: "" }) : icon("file-text");
  const link = element("a", { href, target: "_blank" }, preview, caption(file.name, formatSize(file.size)));
  return element("li", { className: isPicture ? "file picture" : "file" }, link);
}

/** @param {File} file */
function uploadChip({ name }) {
  return element(
    "li",
    { className: "file" },
    element("span", {}, icon("upload"), caption(name, "Uploading…")),
  );
}

/** @param {HTMLElement} chip @param {string} name @param {() => void} onclick */
function removable(chip, name, onclick) {
  const ariaLabel = `Remove ${name}`;
  chip.append(element("button", { type: "button", className: "icon-button", ariaLabel, onclick }, icon("x")));
  return chip;
}

/**
 * The chips of files that can still be taken off, and of those on their way.
 * @param {StoredFile[]} files @param {(kept: StoredFile[]) => void} onRemove @param {Uploads} [uploads]
 */
export function editableChips(files, onRemove, uploads) {
  /** @param {StoredFile} file */
  const remove = (file) => onRemove(files.filter((other) => other !== file));
  /** @param {File} file */
  const cancel = (file) => {
    uploads?.cancel(file);
    onRemove(files);
  };
  return [
    ...files.map((file) => removable(fileChip(file), file.name, () => remove(file))),
    ...uploads?.pending.map((file) => removable(uploadChip(file), file.name, () => cancel(file))) ?? [],
  ];
}
