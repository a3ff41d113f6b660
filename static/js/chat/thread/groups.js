// Turns stand in nested groups. The browser watches whether each is near the screen, but not inside one that is far,
// so a frame costs about the same after any number of turns.
import { element } from "../../ui/dom.js";

const GROUP_SIZE = 6;
const LEVELS = 3;

/** @type {WeakMap<Element, number>} */
const turnsIn = new WeakMap();

/** @param {Element} thread @param {"append" | "prepend"} side @param {Element} turn */
export function addTurn(thread, side, turn) {
  let parent = thread;
  for (let level = LEVELS; level > 0; level--) {
    const edge = side === "append" ? parent.lastElementChild : parent.firstElementChild;
    const hasRoom = edge && Number(turnsIn.get(edge)) < GROUP_SIZE ** level;
    const group = hasRoom ? edge : element("div", { className: "turn-group" });
    if (group !== edge) parent[side](group);
    count(group, 1);
    parent = group;
  }
  parent[side](turn);
}

/** @param {Element} turn */
export function removeTurn(turn) {
  let group = turn.parentElement;
  turn.remove();
  while (group && turnsIn.has(group)) {
    const { parentElement } = group;
    if (count(group, -1) === 0) group.remove();
    group = parentElement;
  }
}

/** @param {Element} group @param {number} change */
function count(group, change) {
  const turns = (turnsIn.get(group) ?? 0) + change;
  turnsIn.set(group, turns);
  const { style } = /** @type {HTMLElement} */ (group);
  style.containIntrinsicBlockSize = `auto calc(${turns} * var(--turn-guess))`;
  return turns;
}
