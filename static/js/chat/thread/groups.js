// Turns stand in nested groups. The browser watches whether each is near the screen, but not inside one that is far,
// so a frame costs about the same after any number of turns.
import { element } from "../../ui/dom.js";

const GROUP_SIZE = 6;
const LEVELS = 3;

/** @type {WeakMap<Element, number>} */
const turnsIn = new WeakMap();

/** @param {Element} thread @param {"append" | "prepend"} side @param {Element[]} turns Nearest first. */
export function addTurns(thread, side, turns) {
  /** @type {Set<Element>} */
  const changed = new Set();
  for (const turn of turns) {
    let parent = thread;
    for (let level = LEVELS; level > 0; level--) {
      const edge = side === "append" ? parent.lastElementChild : parent.firstElementChild;
      const hasRoom = edge && Number(turnsIn.get(edge)) < GROUP_SIZE ** level;
      const group = hasRoom ? edge : element("div", { className: "turn-group" });
      if (group !== edge) parent[side](group);
      changed.add(count(group, 1));
      parent = group;
    }
    parent[side](turn);
  }
  changed.forEach(resize);
}

/** @param {Element[]} turns */
export function removeTurns(turns) {
  /** @type {Set<Element>} */
  const changed = new Set();
  for (const turn of turns) {
    for (let group = turn.parentElement; group && turnsIn.has(group); group = group.parentElement) {
      changed.add(count(group, -1));
    }
    turn.remove();
  }
  changed.forEach(resize);
}

/** @param {Element} group @param {number} change */
function count(group, change) {
  turnsIn.set(group, (turnsIn.get(group) ?? 0) + change);
  return group;
}

/** @param {Element} group */
function resize(group) {
  const turns = turnsIn.get(group);
  if (!turns) return group.remove();
  const { style } = /** @type {HTMLElement} */ (group);
  style.containIntrinsicBlockSize = `auto calc(${turns} * var(--turn-guess))`;
}
