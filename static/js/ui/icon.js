import { createElement, icons } from "../../vendor/icons.js";

/** @typedef {keyof typeof icons} IconName */

/** A decorative icon: the control that holds it needs a name of its own. @param {IconName} name */
export function icon(name) {
  return createElement(icons[name], { class: "icon", "aria-hidden": "true" });
}

/** Puts its icon at the start of each element that names one in `data-icon`. @param {ParentNode} root */
export function drawIcons(root) {
  for (const holder of root.querySelectorAll("[data-icon]")) {
    holder.prepend(icon(/** @type {IconName} */ (holder.getAttribute("data-icon"))));
    holder.removeAttribute("data-icon");
  }
}
