import { api } from "../ui/api.js";
import { attempt, load } from "../ui/attempt.js";
import { confirmed } from "../ui/dialog.js";
import { clone, find } from "../ui/dom.js";
import { formatCost, formatDate, plural } from "../ui/format.js";

/**
 * @typedef {object} Key
 * @property {string} id
 * @property {string} name
 * @property {string} hint The secret's last characters.
 * @property {string[]} models
 * @property {number | null} expires_at
 * @property {number | null} rate
 * @property {number | null} budget
 * @property {number} spent This month.
 */

const section = find(document, "#keys");

export function showKeys() {
  return load(section, draw);
}

async function draw() {
  /** @type {{keys: Key[]}} */
  const { keys } = await api("GET", "/api/keys");
  find(section, ".entries").replaceChildren(...keys.map(row));
  find(section, ".none").hidden = keys.length > 0;
}

/** @param {Key} key */
function row(key) {
  const item = clone("key");
  find(item, "strong").textContent = key.name;
  find(item, "code").textContent = `…${key.hint}`;
  find(item, "small").textContent = describe(key);
  const button = find(item, "button");
  button.ariaLabel = `Revoke ${key.name}`;
  button.addEventListener("click", () => revoke(key));
  return item;
}

/** @param {Key} key */
function describe({ spent, budget, models, rate, expires_at }) {
  return [
    `${formatCost(spent)}${budget === null ? "" : ` of ${formatCost(budget)}`} this month`,
    models.join(", "),
    rate && `${plural(rate, "request")} a minute`,
    expires_at && `${1000 * expires_at < Date.now() ? "Expired" : "Expires"} ${formatDate(expires_at)}`,
  ].filter(Boolean).join(" · ");
}

/** @param {Key} key */
async function revoke(key) {
  const consequence = "Programs that use it stop working at once.";
  if (!await confirmed({ question: `Revoke “${key.name}”?`, consequence, action: "Revoke" })) return;
  await attempt(section, async () => {
    await api("DELETE", `/api/keys/${key.id}`);
    await draw();
    find(section, "h2").focus();
  });
}
