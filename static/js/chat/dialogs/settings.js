import { api } from "../../ui/api.js";
import { element } from "../../ui/dom.js";
import { catalog } from "../model/catalog.js";
import { Dialog } from "./dialog.js";
import { describe } from "./key.js";

/** @typedef {{name: string, server: string | null, description: string, always_allowed: boolean}} Tool */

/** @param {Dialog} dialog @param {Tool} tool */
function toolRow(dialog, { name, server, always_allowed }) {
  const state = element(
    "small",
    {},
    `${server ?? "Built in"} · ${always_allowed ? "always allowed" : "asks first"}`,
  );
  const row = element("li", { className: "setting" }, element("span", {}, name, state));
  const onclick = () =>
    dialog.attempt(async () => {
      await api("DELETE", `/api/tools/${encodeURIComponent(name)}/approval`);
      row.replaceWith(toolRow(dialog, { name, server, description: "", always_allowed: false }));
      dialog.find("[data-close]").focus();
    });
  if (always_allowed) row.append(element("button", { className: "button", onclick }, "Ask each time"));
  return row;
}

/** @param {Dialog} dialog */
async function listTools(dialog) {
  /** @type {{tools: Tool[], problems: string[]}} */
  const { tools, problems } = await api("GET", "/api/tools");
  dialog.find(".tools").append(
    ...tools.map((tool) => toolRow(dialog, tool)),
    ...problems.map((problem) => element("li", { className: "problem" }, problem)),
  );
}

export async function open() {
  const dialog = new Dialog("settings");
  dialog.find(".connection").textContent = catalog.upstream ? describe(catalog.upstream) : "";
  dialog.find("[data-command=key]").hidden = !catalog.upstream?.editable;

  const theme = dialog.field("theme");
  theme.value = document.documentElement.dataset.theme ?? "system";
  theme.addEventListener("change", () => {
    localStorage.setItem("theme", document.documentElement.dataset.theme = theme.value);
  });

  const titles = dialog.field("model_titles");
  titles.checked = (await api("GET", "/api/preferences")).model_titles;
  titles.addEventListener(
    "change",
    () =>
      api("PATCH", "/api/preferences", { model_titles: titles.checked }).catch((error) => {
        titles.checked = !titles.checked;
        dialog.complain(error.message);
      }),
  );

  dialog.show();
  await dialog.attempt(() => listTools(dialog));
}
