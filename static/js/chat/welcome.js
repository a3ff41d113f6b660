// What a conversation shows in place of its turns, and the notices that say what answers.
import { element, find, setText } from "../ui/dom.js";
import { focusHome, keepingFocus } from "./focus.js";
import { catalog, projectOf } from "./model/catalog.js";
import { conversation } from "./model/current.js";
import { message } from "./model/draft.js";
import { catalogLoaded, changed } from "./model/signals.js";
import { refreshConversation } from "./navigation.js";

const greeting = find(document, "#greeting");
const prompts = find(document, "#demo-prompts");
const unread = find(document, "#unread");
const GREETING = greeting.textContent;

function drawWelcome() {
  const view = conversation.id || conversation.turns.length > 0 ? "conversation" : "new";
  const { dataset } = find(document, "#main");
  if (dataset.view !== view) dataset.view = view;
  const project = projectOf(conversation.heading.project_id);
  setText(greeting, project?.name ?? GREETING);
  find(document, "#edit-project").hidden = !project;
  prompts.hidden = !!project || !catalog.upstream?.demo;
}

function drawUnread() {
  unread.hidden = !conversation.problem || conversation.turns.length > 0;
  setText(find(unread, "p"), conversation.problem);
}

/** @param {{title: string, text: string}} prompt */
function promptButton({ title, text }) {
  const onclick = () => {
    focusHome();
    if (!conversation.replying) conversation.send(message(text));
  };
  return element("button", { className: "button", onclick }, title);
}

function drawUpstream() {
  const { upstream, modelsProblem } = catalog;
  find(document, "#demo-notice").hidden = !upstream?.demo;
  find(document, "#demo-notice button").hidden = !upstream?.editable;
  find(document, "#models-notice").hidden = !modelsProblem;
  find(document, "#models-notice button").hidden = !upstream?.editable;
  setText(find(document, "#models-notice span"), modelsProblem);
  if (!prompts.hasChildNodes()) prompts.append(...upstream?.demo_prompts.map(promptButton) ?? []);
}

export function startWelcome() {
  changed.listen(drawWelcome);
  changed.listen(() => keepingFocus(drawUnread));
  find(unread, "button").addEventListener("click", refreshConversation);
  catalogLoaded.listen(drawWelcome);
  catalogLoaded.listen(() => keepingFocus(drawUpstream));
}
