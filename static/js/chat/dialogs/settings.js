import { api } from "../../ui/api.js";
import { catalog } from "../model/catalog.js";
import { Dialog } from "./dialog.js";
import { describe } from "./key.js";
import { listTools } from "./tool-list.js";

/** @param {Dialog} dialog */
async function offerTitles(dialog) {
  const titles = dialog.field("model_titles");
  titles.disabled = true;
  titles.checked = (await api("GET", "/api/preferences")).model_titles;
  titles.disabled = false;
  titles.addEventListener("change", async () => {
    await api("PATCH", "/api/preferences", { model_titles: titles.checked }).catch((error) => {
      titles.checked = !titles.checked;
      dialog.complain(error.message);
    });
  });
}

export function openSettings() {
  const dialog = new Dialog("settings");
  dialog.find(".connection").textContent = catalog.upstream ? describe(catalog.upstream) : "";
  dialog.find("[data-command=key]").hidden = !catalog.upstream?.editable;

  const theme = dialog.field("theme");
  theme.value = document.documentElement.dataset.theme ?? "system";
  theme.addEventListener("change", () => {
    localStorage.setItem("theme", document.documentElement.dataset.theme = theme.value);
  });

  dialog.show();
  return dialog.attempt(() => Promise.all([offerTitles(dialog), listTools(dialog)]));
}
