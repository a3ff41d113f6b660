// The tools in Settings: what is wrong with them, and which of them run without asking.
import { api } from "../../ui/api.js";
import { element } from "../../ui/dom.js";
import { plural } from "../../ui/format.js";

/** @import { Dialog } from "../../ui/dialog.js" */
/** @typedef {{name: string, server: string | null, always_allowed: boolean}} Tool */

const FEW = 3;

/** @param {Dialog} dialog @param {Tool} tool */
function toolRow(dialog, { name, always_allowed }) {
  const words = element("span", {}, name);
  const row = element("li", {}, words);
  if (!always_allowed) return row;
  const state = element("small", {}, "Always allowed");
  const onclick = () =>
    dialog.attempt(async () => {
      await api("DELETE", `/api/tools/${encodeURIComponent(name)}/approval`);
      state.textContent = "Asks first";
      row.closest("details")?.querySelector("summary")?.focus();
      revoke.remove();
    });
  const revoke = element("button", { className: "button", onclick }, "Ask each time");
  words.append(state);
  row.append(revoke);
  return row;
}

/** One server may have dozens, so more than a few are folded, unless there is something to take back.
 * @param {Dialog} dialog @param {string} server @param {Tool[]} tools */
function serverGroup(dialog, server, tools) {
  return element(
    "details",
    { open: tools.length <= FEW || tools.some((tool) => tool.always_allowed) },
    element("summary", {}, `${server} · ${plural(tools.length, "tool")}`),
    element("ul", {}, ...tools.map((tool) => toolRow(dialog, tool))),
  );
}

/** @param {Dialog} dialog */
export async function listTools(dialog) {
  /** @type {{tools: Tool[], problems: string[]}} */
  const { tools, problems } = await api("GET", "/api/tools");
  const byServer = Map.groupBy(tools, (tool) => tool.server ?? "Built in");
  dialog.find(".tools").replaceChildren(
    ...problems.map((problem) => element("p", { className: "problem" }, problem)),
    ...[...byServer].map(([server, tools]) => serverGroup(dialog, server, tools)),
  );
}
