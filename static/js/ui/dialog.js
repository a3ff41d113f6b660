import { attempt, load } from "./attempt.js";
import { clone, closest, find } from "./dom.js";
import { Signal } from "./signal.js";

/** A dialog has left the page. */
export const dialogClosed = new Signal();

/**
 * A modal dialog, made from its template and gone again once it closes.
 * Show it before waiting for anything: until then, what is typed lands in the composer, and Enter sends it.
 */
export class Dialog {
  /** @param {string} name */
  constructor(name) {
    const dialog = this.element = /** @type {HTMLDialogElement} */ (clone(`${name}-dialog`));
    dialog.addEventListener("click", (event) => closest(event, "[data-close]") && dialog.close());
    dialog.addEventListener("close", () => {
      dialog.remove();
      dialogClosed.emit();
    });
  }

  show() {
    document.body.append(this.element);
    this.element.showModal();
  }

  close() {
    this.element.close();
  }

  /** @param {string} selector */
  find(selector) {
    return find(this.element, selector);
  }

  /** @param {string} name */
  field(name) {
    return find(this.element, `[name=${name}]`, HTMLInputElement);
  }

  /** Closes when the form's work is done, and stays open with the reason when not. @param {() => unknown} work */
  onSubmit(work) {
    // A stray click beside the dialog must not cost what was written in it.
    this.element.addEventListener("input", () => this.element.setAttribute("closedby", "closerequest"));
    this.find("form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.attempt(async () => {
        if (await work() !== false) this.close();
      });
    });
  }

  /** @param {() => unknown} work */
  attempt(work) {
    return attempt(this.element, work);
  }

  /** @param {() => unknown} read */
  load(read) {
    return load(this.element, read);
  }

  /** @param {string} reason */
  complain(reason) {
    this.find(".problem").textContent = reason;
  }
}

/** Asks before a step that cannot be taken back, and says whether to take it.
 * @param {{question: string, consequence: string, action: string}} words @returns {Promise<boolean>} */
export function confirmed({ question, consequence, action }) {
  const dialog = new Dialog("confirm");
  dialog.find("h2").textContent = question;
  dialog.find(".consequence").textContent = consequence;
  const yes = dialog.find(".danger");
  yes.textContent = action;
  // It may appear under the second half of a double click.
  yes.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
  dialog.show();
  return new Promise((answer) => {
    dialog.element.addEventListener("close", () => answer(dialog.element.returnValue === "yes"));
  });
}
