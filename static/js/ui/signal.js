/**
 * Something that happens, for modules that should not know of each other.
 * As with DOM events, a listener that throws does not keep the others from hearing.
 * @template [Detail=void]
 */
export class Signal {
  #target = new EventTarget();

  /** @param {(detail: Detail) => void} listener */
  listen(listener) {
    this.#target.addEventListener("signal", (event) => listener(/** @type {CustomEvent} */ (event).detail));
  }

  /** @param {Detail} detail */
  emit(detail) {
    this.#target.dispatchEvent(new CustomEvent("signal", { detail }));
  }
}
