/**
 * Something that happens, for modules that should not know of each other.
 * @template [Detail=void]
 */
export class Signal {
  /** @type {((detail: Detail) => void)[]} */
  #listeners = [];

  /** @param {(detail: Detail) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Detail} detail */
  emit(detail) {
    for (const listener of this.#listeners) listener(detail);
  }
}
