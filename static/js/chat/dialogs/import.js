import { ApiError, request } from "../../ui/api.js";
import { element, find } from "../../ui/dom.js";
import { formatCount } from "../../ui/format.js";
import { loadProjects } from "../model/catalog.js";
import { saved } from "../model/signals.js";
import { toast } from "../toast.js";
import { Dialog } from "./dialog.js";

/**
 * @typedef {Record<"progress" | "imported" | "updated" | "skipped" | "failed", number>
 *   & {done?: boolean, problems?: string[], error?: {type: string, message: string}}} Report
 */

/** @param {File} file @param {(report: Report) => void} onProgress @returns {Promise<Report>} The last report. */
async function importFile(file, onProgress) {
  const response = await request("POST", `/api/imports?${new URLSearchParams({ name: file.name })}`, file);
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let text; (text = await reader?.read().then(({ value }) => value, () => undefined));) {
    const lines = (unfinished + text).split("\n");
    unfinished = lines.pop() ?? "";
    for (const report of lines.filter(Boolean).map((line) => /** @type {Report} */ (JSON.parse(line)))) {
      if (report.error) throw new ApiError(400, report.error.type, report.error.message);
      if (report.done) return report;
      onProgress(report);
    }
  }
  throw new ApiError(0, "network_error", "The import broke off. Import the file again to add the rest.");
}

/** @param {Report} report */
function counts({ imported, updated, skipped, failed }) {
  const others = Object.entries({ updated, skipped, failed }).filter(([, count]) => count > 0);
  return [["imported", imported], ...others].map(([word, count]) => `${formatCount(+count)} ${word}`).join(
    ", ",
  );
}

export function openImport() {
  const dialog = new Dialog("import");
  const picker = find(dialog.element, "input", HTMLInputElement);
  const bar = find(dialog.element, "progress", HTMLProgressElement);

  /** @param {File} file */
  async function run(file) {
    for (const part of [".outcome", ".problems"]) dialog.find(part).replaceChildren();
    bar.hidden = false;
    bar.removeAttribute("value");
    dialog.find(".counts").textContent = `Reading ${file.name}…`;
    try {
      const report = await importFile(file, (progress) => {
        bar.value = progress.progress;
        dialog.find(".counts").textContent = counts(progress);
      });
      const outcome = dialog.find(".outcome").textContent = `Done: ${counts(report)}.`;
      dialog.find(".problems").append(...report.problems?.map((problem) => element("li", {}, problem)) ?? []);
      if (!dialog.element.open) toast(`${file.name}. ${outcome}`);
    } finally {
      bar.hidden = true;
      picker.value = dialog.find(".counts").textContent = "";
      saved.emit();
    }
    await loadProjects();
  }

  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    if (file) dialog.attempt(() => run(file));
  });
  dialog.show();
}
