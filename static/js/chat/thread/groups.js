import { element } from "../../ui/dom.js";

/** Turns stand in groups, so that the browser can skip many at once. thread.css guesses a group's height. */
const GROUP_SIZE = 20;

/** @param {Element} thread @param {"append" | "prepend"} side @param {Element} turn */
export function addTurn(thread, side, turn) {
  let group = side === "append" ? thread.lastElementChild : thread.firstElementChild;
  if (!group || group.childElementCount >= GROUP_SIZE) {
    group = element("div", { className: "turn-group" });
    thread[side](group);
  }
  group[side](turn);
}

/** @param {Element} turn */
export function removeTurn(turn) {
  const group = turn.parentElement;
  turn.remove();
  if (!group?.hasChildNodes()) group?.remove();
}
