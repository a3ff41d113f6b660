// The sign-in page, and the page that a link opens.
import { api } from "../ui/api.js";
import { find } from "../ui/dom.js";
import { changeOwner } from "../ui/owner.js";
import { offerToShowPasswords, onSubmit } from "./forms.js";

const form = find(document, "form", HTMLFormElement);

offerToShowPasswords();
onSubmit(form, async (fields) => {
  await api("POST", form.action, fields);
  changeOwner(form.dataset.destination ?? "/");
});
