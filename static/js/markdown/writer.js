const KEY = Symbol("key");
const GROUPS_IN_A_GROUP = 12;

/** @typedef {ChildNode & {[KEY]?: string}} KeyedNode */

/**
 * A cursor that writes nodes in document order over what was written before. A node that is already
 * right is left alone, and text is only added to, so that selection and focus survive.
 */
export class Writer {
  /** @type {Element} */
  parent;
  /** @type {Node | null} */
  last;

  /** @param {Element} parent @param {Node | null} [last] The child to go on after. */
  constructor(parent, last = null) {
    this.parent = parent;
    this.last = last;
  }

  copy() {
    return new Writer(this.parent, this.last);
  }

  /** @returns {KeyedNode | null} */
  get #next() {
    return this.last ? this.last.nextSibling : this.parent.firstChild;
  }

  /** @param {Node} node */
  insert(node) {
    const next = this.#next;
    if (next !== node) this.parent.insertBefore(node, next);
    this.last = node;
  }

  /**
   * Writes an element that is made whole, unless the one made for the same key is there already.
   * @param {string} key @param {() => HTMLElement} make
   */
  once(key, make) {
    const next = this.#next;
    const written = next?.[KEY] === key ? next : Object.assign(make(), { [KEY]: key });
    this.insert(written);
    return /** @type {HTMLElement} */ (written);
  }

  /** Writes an element and does not touch its children. @param {string} tag @param {object} [properties] */
  place(tag, properties) {
    const key = properties ? tag + JSON.stringify(properties) : tag;
    return this.once(key, () => Object.assign(document.createElement(tag), properties));
  }

  /** Writes an element and moves inside it. @param {string} tag @param {object} [properties] */
  enter(tag, properties) {
    const entered = this.parent = this.place(tag, properties);
    this.last = null;
    return entered;
  }

  /** Writes an element that holds only text. @param {string} tag @param {string} text @param {object} [properties] */
  wrap(tag, text, properties) {
    this.enter(tag, properties);
    this.text(text);
    this.leave();
  }

  leave() {
    this.trim();
    this.last = this.parent;
    this.parent = /** @type {Element} */ (this.parent.parentNode);
  }

  /**
   * Moves on to the next group of a long element's children. The browser lays out and paints only the group
   * that changed, but still looks at each of its siblings, so groups are themselves put in groups.
   * @param {number} number Counted from 0. @param {string} tag @param {object} properties
   */
  enterGroup(number, tag, properties) {
    if (number) this.leave();
    if (number % GROUPS_IN_A_GROUP === 0) {
      if (number) this.leave();
      this.enter(tag, properties);
    }
    return this.enter(tag, properties);
  }

  leaveGroup() {
    this.leave();
    this.leave();
  }

  /** @param {string} text */
  text(text) {
    if (!text) return;
    const next = this.#next;
    if (!(next instanceof Text)) return this.insert(new Text(text));
    this.last = next;
    const old = next.data;
    if (old === text) return;
    let same = 0;
    while (same < old.length && old.charCodeAt(same) === text.charCodeAt(same)) same++;
    next.replaceData(same, old.length - same, text.slice(same));
  }

  /** Removes what is left over after the cursor. @param {Node | null} [until] */
  trim(until = null) {
    for (let next; (next = this.#next) && next !== until;) next.remove();
  }

  /** Leaves every element inside `root`. @param {Element} root @param {Node | null} [until] */
  finish(root, until) {
    while (this.parent !== root) this.leave();
    this.trim(until);
  }
}
