import { api } from "../../ui/api.js";
import { Dialog } from "../../ui/dialog.js";
import { catalog, loadModels, loadUpstream } from "../model/catalog.js";
import { saved } from "../model/signals.js";

/** @import { Upstream } from "../types.js" */

/** @param {Upstream} upstream */
export function describe({ source, base_url, editable }) {
  if (source === "environment") return `Replies come from ${base_url}, as set in the server’s environment.`;
  if (source === "saved") return `Replies come from ${base_url}, with a saved key.`;
  return editable
    ? "Replies are scripted until you add a key."
    : "Replies are scripted: this server runs as a demo, or its administrator has not added a key.";
}

/** @param {"PUT" | "DELETE"} method @param {object} [body] */
async function change(method, body) {
  await api(method, "/api/upstream", body);
  await Promise.all([loadUpstream(), loadModels()]);
  saved.emit();
}

/** @param {Dialog} dialog @param {Upstream} upstream */
function offerChange(dialog, upstream) {
  const [key, baseUrl, bearer, remove] = ["key", "base_url", "bearer", "remove"].map((name) =>
    dialog.field(name)
  );
  dialog.find(".key-source").textContent = describe(upstream);
  dialog.find("form").hidden = !upstream.editable;
  dialog.find(".in-environment").hidden = upstream.source !== "environment";
  dialog.find(".not-yours").hidden = upstream.source !== "saved" || upstream.editable;
  remove.hidden = upstream.source !== "saved";
  if (upstream.source === "saved") {
    baseUrl.value = upstream.base_url === baseUrl.placeholder ? "" : upstream.base_url;
    bearer.checked = upstream.bearer;
  }
  // The user must see where a key is about to go.
  dialog.find("details").toggleAttribute("open", !!baseUrl.value || bearer.checked);

  dialog.onSubmit(() =>
    change("PUT", { key: key.value, base_url: baseUrl.value.trim() || undefined, bearer: bearer.checked })
  );
  remove.addEventListener("click", () => dialog.attempt(() => change("DELETE").then(() => dialog.close())));
  key.focus();
}

export function openKey() {
  const dialog = new Dialog("key");
  dialog.show();
  return dialog.load(async () => {
    if (!catalog.upstream) await loadUpstream();
    offerChange(dialog, /** @type {Upstream} */ (catalog.upstream));
  });
}
