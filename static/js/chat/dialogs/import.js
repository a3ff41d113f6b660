import { ApiError, request } from "../../ui/api.js";
import { Dialog } from "../../ui/dialog.js";
import { element, find } from "../../ui/dom.js";
import { formatCount, plural } from "../../ui/format.js";
import { loadProjects } from "../model/catalog.js";
import { saved } from "../model/signals.js";
import { toast } from "../toast.js";

/**
 * @typedef {Record<"progress" | "imported" | "updated" | "skipped" | "failed" | "projects", number>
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
function counts({ imported, updated, skipped, failed, projects }) {
  const parts = Object.entries({ imported, updated, skipped, failed })
    .filter(([word, count]) => count > 0 || (word === "imported" && !projects))
    .map(([word, count]) => `${formatCount(count)} ${word}`);
  return [...parts, ...projects ? [plural(projects, "project")] : []].join(", ");
}

/** @param {Dialog} dialog @param {File} file @param {boolean} named Whether there are others to tell it from. */
async function importInto(dialog, file, named) {
  const bar = find(dialog.element, "progress", HTMLProgressElement);
  const status = dialog.find(".counts");
  bar.hidden = false;
  bar.removeAttribute("value");
  status.textContent = `Reading ${file.name}…`;
  let outcome;
  try {
    const report = await importFile(file, (progress) => {
      bar.value = progress.progress;
      status.textContent = counts(progress);
    });
    outcome = `${counts(report)}.`;
    dialog.find(".outcome").append(element("p", {}, `${named ? file.name : "Done"}: ${outcome}`));
    dialog.find(".problems").append(...report.problems?.map((problem) => element("li", {}, problem)) ?? []);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    outcome = error.message;
    const whose = named && !outcome.includes(file.name) ? `${file.name}: ` : "";
    dialog.find(".problem").append(`${whose}${outcome}\n`);
  } finally {
    bar.hidden = true;
    status.textContent = "";
    saved.emit();
  }
  if (!dialog.element.open) toast(`${file.name}: ${outcome}`);
}

export function openImport() {
  const dialog = new Dialog("import");
  const picker = find(dialog.element, "input", HTMLInputElement);
  // Files chosen during an import would be dropped.
  picker.addEventListener("click", (event) => dialog.element.ariaBusy && event.preventDefault());
  picker.addEventListener("change", () =>
    dialog.attempt(async () => {
      const files = [...picker.files ?? []];
      for (const part of [".outcome", ".problems"]) dialog.find(part).replaceChildren();
      for (const file of files) await importInto(dialog, file, files.length > 1);
      picker.value = "";
      await loadProjects();
    }));
  dialog.show();
}
