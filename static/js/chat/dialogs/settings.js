import { api } from "../../ui/api.js";
import { Dialog } from "../../ui/dialog.js";
import { catalog } from "../model/catalog.js";
import { describe } from "./key.js";
import { listTools } from "./tool-list.js";

/** @param {Dialog} dialog */
async function offerTitles(dialog) {
  const titles = dialog.field("model_titles");
  titles.checked = (await api("GET", "/api/preferences")).model_titles;
  titles.disabled = false;
  titles.onchange = () =>
    api("PATCH", "/api/preferences", { model_titles: titles.checked }).catch((error) => {
      titles.checked = !titles.checked;
      dialog.complain(error.message);
    });
}

export function openSettings() {
  const dialog = new Dialog("settings");
  dialog.find(".connection").textContent = catalog.upstream ? describe(catalog.upstream) : "";
  dialog.find("[data-command=key]").hidden = !catalog.upstream?.editable;

  const theme = dialog.field("theme");
  theme.value = document.documentElement.dataset.theme ?? "system";
  theme.addEventListener("change", () => {
    localStorage.setItem("theme", theme.value);
    dispatchEvent(new StorageEvent("storage", { key: "theme" })); // The browser tells only the other tabs.
  });

  dialog.field("model_titles").disabled = true; // Until it is known.
  dialog.show();
  return dialog.load(() => Promise.all([offerTitles(dialog), listTools(dialog)]));
}
