import { attempt } from "../ui/attempt.js";
import { find } from "../ui/dom.js";

/** @param {HTMLFormElement} form @param {(fields: Record<string, unknown>) => Promise<unknown>} work */
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, () => work(Object.fromEntries(new FormData(form))));
  });
}

/** A new password is typed once, so it can be shown. */
export function offerToShowPasswords() {
  for (const toggle of document.querySelectorAll("[data-shows]")) {
    const field = find(document, `#${toggle.getAttribute("data-shows")}`, HTMLInputElement);
    toggle.addEventListener("change", () => field.type = field.type === "text" ? "password" : "text");
  }
}
