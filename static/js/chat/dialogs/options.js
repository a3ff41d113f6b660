import { api, ApiError } from "../../ui/api.js";
import { Dialog } from "../../ui/dialog.js";
import { formatCount } from "../../ui/format.js";
import { modelOf } from "../model/catalog.js";
import { conversation } from "../model/current.js";
import { effortName, offers, SWITCHES } from "../model/options.js";

/** @import { Conversation } from "../model/conversation.js" */

/** @param {Element} control @param {unknown} offered */
const offer = (control, offered) => control.closest("label")?.toggleAttribute("hidden", !offered);

/** @param {Dialog} dialog @param {Conversation} target */
function edit(dialog, target) {
  const { settings } = target;
  const model = modelOf(settings);
  const [system, effort, limit] = ["system", "effort", "max_tokens"].map((name) => dialog.field(name));

  system.value = settings.system ?? "";
  effort.append(
    new Option("Default", ""),
    ...model.efforts.map((name) => new Option(effortName(name), name)),
  );
  effort.value = settings.effort ?? "";
  offer(effort, model.efforts.length);
  limit.value = String(settings.max_tokens ?? "");
  offer(limit, model.max_tokens ?? settings.max_tokens);
  if (model.max_tokens) {
    limit.max = String(model.max_tokens);
    const hint = `Up to ${formatCount(model.max_tokens)} tokens, thinking included`;
    dialog.find(".limit-hint").textContent = hint;
  }
  for (const [name] of SWITCHES) {
    dialog.field(name).defaultChecked = !!settings[name];
    offer(dialog.field(name), offers(model, name));
  }

  /** Only a switch that was touched is kept, since the others may have a default that changes. @type {string[]} */
  const flipped = [];
  for (const [name] of SWITCHES) dialog.field(name).addEventListener("input", () => flipped.push(name));

  const chosen = () => ({
    ...target.settings,
    system: system.value.trim() ? system.value : null,
    effort: effort.value || null,
    max_tokens: limit.validity.valid ? limit.valueAsNumber || null : settings.max_tokens,
    ...Object.fromEntries(flipped.map((name) => [name, dialog.field(name).checked])),
  });
  // However the dialog is left, what was written in it is kept.
  let edited = false;
  const keep = () => {
    if (edited) target.configure(chosen());
    edited = false;
  };
  dialog.element.addEventListener("input", () => edited = true);
  // `close` can come after the next key press, and older Safari has no `beforetoggle` on dialogs.
  for (const type of ["beforetoggle", "close"]) dialog.element.addEventListener(type, keep);
  dialog.find("form").hidden = false;
  system.focus();
}

/** This can take a while, as it starts the MCP servers. @param {Dialog} dialog @param {Conversation} target */
async function showToolsDefault(dialog, target) {
  const { on_by_default } = await api("GET", "/api/tools");
  // As the default, it does not undo a flip that was made meanwhile.
  dialog.field("tools").defaultChecked = target.settings.tools ?? on_by_default;
}

export async function openOptions() {
  const target = conversation;
  const dialog = new Dialog("options");
  dialog.show();
  await dialog.load(async () => {
    // Options that were never read would be saved over the real ones.
    if (!target.loaded && !await target.load()) throw new ApiError(0, "unread", target.problem);
    if (dialog.find("form").hidden) edit(dialog, target);
    await showToolsDefault(dialog, target);
  });
}
