// Chromium visits every <svg> of the document in each frame, even those that it skips. A long conversation has
// thousands, so a turn that is far from the screen gives up its icons until it comes near.

/** @type {WeakMap<Element, [place: Comment, icon: Element][]>} */
const putAway = new WeakMap();

/** @param {Element} turn */
export function putIconsAway(turn) {
  const icons = putAway.get(turn) ?? [];
  for (const icon of turn.querySelectorAll(".icon:not(.tick)")) {
    const place = new Comment();
    icon.replaceWith(place);
    icons.push([place, icon]);
  }
  putAway.set(turn, icons);
}

/** @param {Element} turn */
export function bringIconsBack(turn) {
  for (const [place, icon] of putAway.get(turn) ?? []) place.replaceWith(icon);
  putAway.delete(turn);
}
