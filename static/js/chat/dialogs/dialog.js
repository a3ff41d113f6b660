import { ApiError } from "../../ui/api.js";
import { clone, closest, find } from "../../ui/dom.js";
import { focusHome } from "../focus.js";

/** A modal dialog, made from its template and gone again once it closes. */
export class Dialog {
  /** @param {string} name */
  constructor(name) {
    const dialog = this.element = /** @type {HTMLDialogElement} */ (clone(`${name}-dialog`));
    dialog.addEventListener("click", (event) => closest(event, "[data-close]") && dialog.close());
    dialog.addEventListener("close", () => {
      dialog.remove();
      if (document.activeElement === document.body) focusHome(); // What opened it is gone.
    });
  }

  show() {
    if (document.querySelector(".dialog[open]")) return; // A double click asked twice while the code loaded.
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
    this.find("form").addEventListener("submit", (event) => {
      event.preventDefault();
      this.attempt(async () => {
        if (await work() !== false) this.close();
      });
    });
  }

  /** Runs one thing at a time, and shows a refusal in the dialog. @param {() => unknown} work */
  async attempt(work) {
    if (this.element.ariaBusy) return;
    this.element.ariaBusy = "true";
    this.complain("");
    try {
      await work();
    } catch (error) {
      if (!(error instanceof ApiError) || !this.element.open) throw error;
      this.complain(error.message);
    } finally {
      this.element.ariaBusy = null;
    }
  }

  /** @param {string} reason */
  complain(reason) {
    this.find(".problem").textContent = reason;
  }
}
