import { api } from "../ui/api.js";
import { onSubmit } from "../ui/attempt.js";
import { copyText } from "../ui/clipboard.js";
import { find } from "../ui/dom.js";

const form = find(document, "#new-key", HTMLFormElement);
const created = find(document, "#created");
const secret = find(created, ".secret", HTMLInputElement);

/** @param {string} name */
const field = (name) => find(form, `[name=${name}]`, HTMLInputElement);
/** @param {string} name */
const number = (name) => field(name).value ? field(name).valueAsNumber : null;

/** @param {() => void} onCreated */
export function offerNewKey(onCreated) {
  onSubmit(form, async () => {
    const key = await api("POST", "/api/keys", {
      name: field("label").value,
      models: field("models").value.split(/[\s,]+/).filter(Boolean),
      days: number("days"),
      rate: number("rate"),
      budget: number("budget"),
    });
    form.reset();
    reveal(key.secret);
    onCreated();
  });
  const copy = find(created, "[name=copy]");
  copy.addEventListener("click", () => copyText(secret.value, copy).catch(() => secret.select()));
  find(created, "[name=done]").addEventListener("click", () => reveal(""));
}

/** Shows a new key in place of the form or, with none, the form again. @param {string} key */
function reveal(key) {
  secret.value = key;
  find(created, ".example").textContent =
    `export ANTHROPIC_BASE_URL=${location.origin}\nexport ANTHROPIC_API_KEY=${key}`;
  [form.hidden, created.hidden] = [!!key, !key];
  const next = key ? secret : field("label");
  next.focus();
  next.select();
}
