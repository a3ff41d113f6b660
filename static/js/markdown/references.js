/** @typedef {{href: string, title: string}} Definition */
/** @typedef {{draw(): void}} Reader */

/** Link definitions, which may come long after the links that use them. */
export class References {
  /** @type {Record<string, Definition>} */
  #defined = Object.create(null);
  /** @type {Map<string, Set<Reader>>} */
  #waiting = new Map();

  /** The first definition of a label wins. @param {string} label @param {Definition} definition */
  define(label, definition) {
    this.#defined[label] ??= definition;
    for (const reader of this.#waiting.get(label) ?? []) reader.draw();
    this.#waiting.delete(label);
  }

  /** The definitions, as the parser wants them. A reader that misses one is drawn again when it comes.
   * @param {Reader} reader */
  readBy(reader) {
    return new Proxy(this.#defined, {
      get: (defined, /** @type {string} */ label) => {
        if (!defined[label]) this.#waiting.set(label, (this.#waiting.get(label) ?? new Set()).add(reader));
        return defined[label];
      },
    });
  }
}
