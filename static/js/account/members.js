import { api } from "../ui/api.js";
import { attempt, load, onSubmit } from "../ui/attempt.js";
import { copyText } from "../ui/clipboard.js";
import { confirmed, Dialog } from "../ui/dialog.js";
import { clone, element, find } from "../ui/dom.js";
import { formatDate } from "../ui/format.js";
import { openMenu } from "../ui/menu.js";
import { OWNER } from "../ui/owner.js";

/** @typedef {{id: string, name: string, admin: boolean, disabled: boolean, created_at: number}} Member */
/** @typedef {{id: string, note: string, expires_at: number}} Invitation */

const people = find(document, "#people");
const inviting = find(document, "#inviting", HTMLFormElement);
const mcp = find(document, "#members-use-mcp", HTMLInputElement);

/** @param {string} title @param {{path: string, expires_at: number}} link */
function showLink(title, { path, expires_at }) {
  const dialog = new Dialog("link");
  const [field, copy] = [dialog.field("link"), dialog.find(".primary")];
  dialog.find("h2").textContent = title;
  dialog.find("time").textContent = formatDate(expires_at, "short");
  field.value = location.origin + path;
  copy.addEventListener("click", () => copyText(field.value, copy));
  dialog.show();
  field.select();
}

/** @param {Member} member @param {Partial<Member>} changes */
async function change({ id }, changes) {
  const action = changes.disabled ? "Disable" : "Step down";
  const question = changes.disabled ? "Disable your own account?" : "Stop being an administrator?";
  const consequence = "Only another administrator can undo this.";
  if (id === OWNER && !await confirmed({ question, consequence, action })) return;
  await api("PATCH", `/api/members/${id}`, changes);
  if (id === OWNER) return location.assign("/"); // This page is no longer theirs to see.
  await draw();
  find(people, `[data-member="${id}"] button`).focus();
}

/** @param {Member} member */
function actionsFor(member) {
  const { id, name, admin, disabled } = member;
  if (disabled) return [{ label: "Enable", work: () => change(member, { disabled: false }) }];
  const reset = async () => showLink(`Reset link for ${name}`, await api("POST", `/api/members/${id}/reset`));
  return [
    { label: "Make a password reset link", work: reset },
    {
      label: admin ? "Make an ordinary member" : "Make an administrator",
      work: () => change(member, { admin: !admin }),
    },
    { label: "Disable", danger: true, work: () => change(member, { disabled: true }) },
  ];
}

/** @param {string} name @param {string} details @param {HTMLElement} button */
function entry(name, details, button) {
  const text = element("span", {}, element("bdi", {}, name), element("small", {}, details));
  return element("li", {}, text, button);
}

/** @param {Member} member */
function memberEntry(member) {
  const button = clone("manage-button");
  button.ariaLabel = `Manage ${member.name}`;
  const items = actionsFor(member).map((action) => ({ ...action, run: () => attempt(people, action.work) }));
  button.addEventListener("click", () => openMenu(button, items));
  const standing = member.disabled ? "Disabled" : member.admin ? "Administrator" : "Member";
  const details = [
    standing,
    `joined ${formatDate(member.created_at)}`,
    ...(member.id === OWNER ? ["you"] : []),
  ];
  const row = entry(member.name, details.join(" · "), button);
  row.dataset.member = member.id;
  row.classList.toggle("muted", member.disabled);
  return row;
}

/** @param {Invitation} invitation */
function invitationEntry({ id, note, expires_at }) {
  const name = note || "Invitation";
  const onclick = () =>
    attempt(inviting, async () => {
      await api("DELETE", `/api/invitations/${id}`).finally(draw);
      find(inviting, "input").focus();
    });
  const properties = { type: /** @type {const} */ ("button"), className: "button", onclick };
  const button = element("button", { ...properties, ariaLabel: `Withdraw ${name}` }, "Withdraw");
  return entry(name, `Not used yet · expires ${formatDate(expires_at, "short")}`, button);
}

async function draw() {
  const { members, invitations, rules } = await api("GET", "/api/team");
  find(people, ".entries").replaceChildren(...members.map(memberEntry));
  find(inviting, ".entries").replaceChildren(...invitations.map(invitationEntry));
  mcp.checked = rules.members_use_mcp;
  find(document, "#rules").hidden = false; // Until now, its switch would have said "off" without knowing.
}

onSubmit(inviting, async (fields) => {
  showLink("Invitation link", await api("POST", "/api/invitations", fields));
  inviting.reset();
  await draw();
});

mcp.addEventListener("click", (event) => {
  event.preventDefault(); // The switch shows what the server has, not what was asked.
  const rules = { members_use_mcp: mcp.checked };
  attempt(find(document, "#rules"), () => api("PUT", "/api/team/rules", rules).then(draw));
});

load(people, draw);
