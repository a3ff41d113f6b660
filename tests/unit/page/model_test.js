import { deepStrictEqual, strictEqual } from "node:assert";
import { joinBranch } from "../../../static/js/chat/model/branch.js";
import { groupOf } from "../../../static/js/chat/model/date-groups.js";

/** Turns that follow one another, the first being a child of `parent`. */
const chain = (parent, ...ids) => ids.map((id, at) => ({ id, parent_id: ids[at - 1] ?? parent }));
const idsOf = (turns) => turns.map((turn) => turn.id).join("");

Deno.test("a branch's end joins the turns that lead up to it, which keep their identity", () => {
  const held = chain(null, "a", "b", "c", "d");
  const joined = joinBranch(held, chain("b", "c", "x", "y"));
  strictEqual(idsOf(joined), "abcxy");
  strictEqual(joined[2], held[2]);
});

Deno.test("an end that does not meet the held turns replaces them", () => {
  strictEqual(idsOf(joinBranch(chain(null, "a", "b"), chain("w", "x", "y"))), "xy");
  strictEqual(idsOf(joinBranch(chain(null, "a", "b"), chain(null, "x"))), "x");
});

Deno.test("conversations are grouped by the reader's calendar, not by hours gone by", () => {
  const now = new Date(2027, 0, 2, 0, 5);
  const dates = [
    "2027-01-02T00:00",
    "2027-01-01T23:59",
    "2026-12-26T00:00",
    "2026-12-25T23:59",
    "2026-12-02T12:00",
  ];
  deepStrictEqual(
    dates.map((date) => groupOf({ updated_at: new Date(date) / 1000 }, now)),
    ["Today", "Yesterday", "Previous 7 days", "Previous 30 days", "December 2026"],
  );
  strictEqual(groupOf({ updated_at: 0, pinned: true }, now), "Pinned");
});
