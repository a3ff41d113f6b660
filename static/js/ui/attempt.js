import { ApiError } from "./api.js";
import { find } from "./dom.js";

/**
 * Runs one thing at a time in a part of the page, and shows a refusal in that part's `.problem`.
 * @param {Element} part @param {() => unknown} work
 */
export async function attempt(part, work) {
  if (part.ariaBusy) return;
  const problem = find(part, ".problem");
  part.ariaBusy = "true";
  problem.textContent = "";
  try {
    await work();
  } catch (error) {
    // Nobody would see it in a dialog that has been closed meanwhile.
    if (!(error instanceof ApiError) || part.matches("dialog:not([open])")) throw error;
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
