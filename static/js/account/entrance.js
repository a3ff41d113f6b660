// The sign-in page, and the page that a link opens.
import { api } from "../ui/api.js";
import { onSubmit } from "../ui/attempt.js";
import { find } from "../ui/dom.js";
import { changeOwner } from "../ui/owner.js";
import { offerToShowPasswords } from "./passwords.js";

const form = find(document, "form", HTMLFormElement);

offerToShowPasswords();
onSubmit(form, async (fields) => {
  await api("POST", form.action, fields);
  changeOwner(form.dataset.destination ?? "/");
});
