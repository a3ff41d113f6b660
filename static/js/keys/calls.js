import { inspect } from "../inspector/index.js";
import { api } from "../ui/api.js";
import { load } from "../ui/attempt.js";
import { arrange, clone, find, setText } from "../ui/dom.js";
import { formatCost, formatCount, formatDuration } from "../ui/format.js";

/** @import { Summary } from "../stream/events.js" */
/**
 * @typedef {object} Call
 * @property {string} id
 * @property {string} status
 * @property {number} created_at
 * @property {string} model
 * @property {string | null} key Its name.
 * @property {Summary | null} summary
 * @property {{status?: number | null} | null} error
 */

const REFRESH_MS = 3000;

const section = find(document, "#calls");
/** Rows stay from one refresh to the next, so that they keep focus. @type {Map<string, HTMLElement>} */
let rows = new Map();

export async function watchCalls() {
  if (!document.hidden) await load(section, draw);
  setTimeout(watchCalls, REFRESH_MS);
}

async function draw() {
  /** @type {{calls: Call[]}} */
  const { calls } = await api("GET", "/api/calls");
  rows = new Map(calls.map((call) => [call.id, fill(rows.get(call.id) ?? newRow(call), call)]));
  arrange(find(section, ".entries"), [...rows.values()]);
  find(section, ".none").hidden = calls.length > 0;
}

/** @param {Call} call */
function newRow(call) {
  const item = clone("call");
  find(item, "strong").textContent = call.model;
  find(item, "button").addEventListener("click", () => inspect(call.id));
  return item;
}

/** @param {HTMLElement} item @param {Call} call */
function fill(item, { status, created_at, key, summary, error }) {
  const outcome = find(item, ".outcome");
  outcome.dataset.status = status;
  setText(outcome, error?.status ? `${status} (${error.status})` : status);
  const facts = [
    new Date(1000 * created_at).toLocaleTimeString("en"),
    key,
    summary?.model && `${formatCount(summary.input_tokens)} in, ${formatCount(summary.output_tokens)} out`,
    summary?.cost && formatCost(summary.cost.total),
    summary?.duration_ms && formatDuration(summary.duration_ms),
  ];
  setText(find(item, "small"), facts.filter(Boolean).join(" · "));
  return item;
}
