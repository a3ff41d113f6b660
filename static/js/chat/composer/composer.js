import { find, setText } from "../../ui/dom.js";
import { editableChips } from "../file-chips.js";
import { keepingFocus } from "../focus.js";
import { conversation } from "../model/current.js";
import { changed, drafted, replyEnded } from "../model/signals.js";
import { submitOnEnter } from "./enter.js";
import { releaseQueued, sendDraft } from "./sending.js";

const form = find(document, "#composer", HTMLFormElement);
const box = find(form, "#message", HTMLTextAreaElement);
const send = find(form, "#send", HTMLButtonElement);
const stop = find(form, "#stop");
const queued = find(document, "#queued");
const problem = find(document, "#problem");

function drawButtons() {
  const { replying, draft } = conversation;
  send.disabled = draft.empty && draft.uploads.pending.length === 0;
  send.hidden = replying && send.disabled;
  send.title = send.ariaLabel = replying ? "Queue" : "Send";
  stop.hidden = !replying;
}

/** @type {unknown[]} */
let drawnFiles = [];

function drawFiles() {
  const { draft } = conversation;
  const files = [draft, ...draft.written.files, ...draft.uploads.pending];
  if (files.length === drawnFiles.length && files.every((file, at) => file === drawnFiles[at])) return;
  const added = files.length > drawnFiles.length;
  drawnFiles = files;
  const list = find(form, "#attachments");
  list.replaceChildren(
    ...editableChips(draft.written.files, (files) => draft.write({ files }), draft.uploads),
  );
  if (added && list.hasChildNodes()) list.scrollTo(list.scrollWidth, list.scrollHeight);
}

function drawDraft() {
  const { draft } = conversation;
  if (box.value !== draft.written.text) box.value = draft.written.text;
  queued.hidden = !draft.queued;
  const queuedText = draft.queued?.text.slice(0, 200) ||
    draft.queued?.files.map((file) => file.name).join(", ");
  setText(find(queued, ".queued-text"), queuedText ?? "");
  problem.hidden = !draft.problem;
  setText(problem, draft.problem);
  drawFiles();
  drawButtons();
}

export function startComposer() {
  drafted.listen(() => keepingFocus(drawDraft));
  changed.listen(() => keepingFocus(drawButtons));
  replyEnded.listen(releaseQueued);

  box.addEventListener("input", () => conversation.draft.type(box.value));
  document.addEventListener("visibilitychange", () => conversation.draft.flush());
  addEventListener("pagehide", () => conversation.draft.flush());
  submitOnEnter(box, form);
  box.readOnly = false; // Until now, Enter would not have sent.
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    sendDraft();
  });
  // Stop appears where Send was, so the second half of a double click lands on it.
  stop.addEventListener("click", (event) => event.detail < 2 && conversation.stop());
  find(queued, "button").addEventListener("click", () => conversation.draft.takeBack());
}
