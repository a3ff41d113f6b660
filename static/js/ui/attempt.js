import { ApiError } from "./api.js";
import { element, find } from "./dom.js";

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
    problem.scrollIntoView({ block: "nearest" });
  } finally {
    part.ariaBusy = null;
  }
}

/**
 * Reads what a part of the page shows. Its `.loading` stands until then, and a failure comes with Try again.
 * @param {Element} part @param {() => unknown} read
 */
export async function load(part, read) {
  const problem = find(part, ".problem");
  try {
    await read();
    problem.replaceChildren();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (problem.firstChild?.nodeValue === error.message) return; // A poll must not announce it over and over.
    const again = () => {
      problem.replaceChildren();
      load(part, read);
    };
    problem.replaceChildren(error.message, " ", tryAgain(again));
  } finally {
    part.querySelector(".loading")?.remove();
  }
}

/** @param {() => unknown} onclick */
export const tryAgain = (onclick) =>
  element("button", { type: "button", className: "link", onclick }, "Try again");

/** @param {HTMLFormElement} form @param {(fields: Record<string, unknown>) => Promise<unknown>} work */
export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    attempt(form, () => work(Object.fromEntries(new FormData(form))));
  });
}
