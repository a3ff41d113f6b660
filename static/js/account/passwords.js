import { find } from "../ui/dom.js";

/** A new password is typed once, so it can be shown. */
export function offerToShowPasswords() {
  for (const toggle of document.querySelectorAll("[data-shows]")) {
    const field = find(document, `#${toggle.getAttribute("data-shows")}`, HTMLInputElement);
    toggle.addEventListener("change", () => field.type = field.type === "text" ? "password" : "text");
  }
}
