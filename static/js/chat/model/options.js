/** @import { Model, Settings, Switch } from "../types.js" */

/** @type {[Switch, string][]} */
export const SWITCHES = [
  ["web_search", "Search"],
  ["web_fetch", "Fetch"],
  ["code_execution", "Code"],
  ["tools", "Tools"],
];

/** @param {Model} model @param {Switch} name */
export const offers = (model, name) => name === "tools" || model.server_tools.includes(name);

/** The settings for another model, without what that model lacks. @param {Settings} settings @param {Model} model */
export function fittedTo(settings, model) {
  const fitted = { ...settings, model: model.id };
  if (!model.efforts.includes(fitted.effort ?? "")) fitted.effort = null;
  if ((fitted.max_tokens ?? 0) > (model.max_tokens ?? 0)) fitted.max_tokens = model.max_tokens;
  for (const [name] of SWITCHES) if (!offers(model, name)) fitted[name] = null;
  return fitted;
}

/** @param {string} effort */
export const effortName = (effort) =>
  effort === "xhigh" ? "Extra high" : effort[0].toUpperCase() + effort.slice(1);

/** A word or two for each setting that is not at its default. @param {Settings} settings */
export function inUse(settings) {
  return [
    settings.system && "System prompt",
    settings.effort && `${effortName(settings.effort)} effort`,
    settings.max_tokens && "Limit",
    ...SWITCHES.map(([name, label]) => settings[name] && label),
  ].filter(Boolean);
}
