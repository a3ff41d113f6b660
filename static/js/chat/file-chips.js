import { element } from "../ui/dom.js";
import { icon } from "../ui/icon.js";

/** @import { StoredFile } from "./types.js" */

/** @param {number} bytes */
function formatSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {string} name @param {string} note */
const caption = (name, note) => element("span", { className: "file-name" }, name, element("small", {}, note));

/** @param {StoredFile} file @param {() => void} [remove] */
export function fileChip(file, remove) {
  const href = `/api/files/${file.id}`;
  const isPicture = file.media_type.startsWith("image/");
  const preview = isPicture ? element("img", { loading: "lazy", src: href, alt: "" }) : icon("file-text");
  const link = element("a", { href, target: "_blank" }, preview, caption(file.name, formatSize(file.size)));
  const chip = element("li", { className: isPicture ? "file picture" : "file" }, link);
  if (remove) {
    const ariaLabel = `Remove ${file.name}`;
    chip.append(
      element("button", { type: "button", className: "icon-button", ariaLabel, onclick: remove }, icon("x")),
    );
  }
  return chip;
}

/**
 * The chips of files that can still be taken off, and of those on their way.
 * @param {StoredFile[]} files @param {File[]} pending @param {(kept: StoredFile[]) => void} onRemove
 */
export function editableChips(files, pending, onRemove) {
  return [
    ...files.map((file) => fileChip(file, () => onRemove(files.filter((other) => other !== file)))),
    ...pending.map((file) =>
      element(
        "li",
        { className: "file" },
        element("span", {}, icon("upload"), caption(file.name, "Uploading…")),
      )
    ),
  ];
}
