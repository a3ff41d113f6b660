// The model picker, the options in use, and the warning that the context is filling up.
import { find, setText } from "../../ui/dom.js";
import { keepingFocus } from "../focus.js";
import { catalog, modelOf, rememberModel } from "../model/catalog.js";
import { contextOf } from "../model/context.js";
import { conversation } from "../model/current.js";
import { fittedTo, inUse } from "../model/options.js";
import { catalogLoaded, changed } from "../model/signals.js";

const NEARLY_FULL = 0.85;

const picker = find(document, "#model", HTMLSelectElement);

function drawModels() {
  const chosen = modelOf(conversation.settings);
  const models = catalog.models.includes(chosen) ? catalog.models : [chosen, ...catalog.models];
  picker.hidden = !chosen.id;
  picker.inert = !conversation.loaded;
  // Building the list anew would close it under the pointer.
  if (String(models.map((model) => model.id)) !== String([...picker.options].map((option) => option.value))) {
    picker.replaceChildren(...models.map((model) => new Option(model.name, model.id)));
  }
  if (picker.value !== chosen.id) picker.value = chosen.id;
}

function drawOptions() {
  const labels = inUse(conversation.settings);
  find(document, "#options").classList.toggle("on", labels.length > 0);
  setText(find(document, "#options-on"), labels.join(" · "));
}

function drawContextNotice() {
  const share = contextOf(conversation).share ?? 0;
  const notice = find(document, "#context-notice");
  notice.hidden = share < NEARLY_FULL;
  if (!notice.hidden) {
    setText(find(notice, "span"), `This conversation is ${share < 1 ? "nearly full" : "full"}.`);
  }
}

export function startChoices() {
  for (const draw of [drawModels, drawOptions, drawContextNotice]) {
    changed.listen(() => keepingFocus(draw));
    catalogLoaded.listen(() => keepingFocus(draw));
  }
  picker.addEventListener("change", () => {
    rememberModel(picker.value);
    conversation.configure(fittedTo(conversation.settings, modelOf({ model: picker.value })));
  });
}
