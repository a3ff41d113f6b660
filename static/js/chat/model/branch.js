/** @import { StoredFile, Turn } from "../types.js" */

/**
 * Joins the stored end of a branch to the turns that the page holds. A turn has one path to the root, so
 * what leads up to that end is still right. Turns that stay keep their identity, and with it their views.
 * @param {Turn[]} held @param {Turn[]} end
 */
export function joinBranch(held, end) {
  const byId = new Map(held.map((turn) => [turn.id, turn]));
  const leading = held.slice(0, held.findIndex((turn) => turn.id === end[0]?.parent_id) + 1);
  return [...leading, ...end.map((turn) => Object.assign(byId.get(turn.id) ?? {}, turn))];
}

/**
 * A turn to show before the server has answered.
 * @param {Turn["role"]} role @param {{text: string, files: StoredFile[]}} [content]
 * @returns {Turn}
 */
export function unsentTurn(role, { text, files } = { text: "", files: [] }) {
  return { id: "", parent_id: null, role, siblings: [], text, files, reply: null };
}
