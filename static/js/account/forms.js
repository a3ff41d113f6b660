import { ApiError } from "../ui/api.js";
import { find } from "../ui/dom.js";

/**
 * Runs one thing at a time in a part of the page, and shows a refusal in that part's `.problem`.
 * @param {Element} part @param {() => Promise<unknown>} work
 */
export async function attempt(part, work) {
  if (part.ariaBusy) return;
  const problem = find(part, ".problem");
  part.ariaBusy = "true";
  problem.textContent = "";
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    problem.textContent = error.message;
  } finally {
    part.ariaBusy = null;
  }
}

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
