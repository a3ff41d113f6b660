import { api } from "../ui/api.js";
import { attempt, onSubmit } from "../ui/attempt.js";
import { find } from "../ui/dom.js";
import { changeOwner } from "../ui/owner.js";
import { offerToShowPasswords } from "./passwords.js";

const passwords = find(document, "#passwords", HTMLFormElement);
const sessions = find(document, "#sessions");

offerToShowPasswords();

onSubmit(passwords, async (fields) => {
  const outcome = find(passwords, "[role=status]");
  outcome.textContent = "";
  await api("PUT", "/api/account/password", fields);
  for (const field of passwords.querySelectorAll("input")) if (field.name) field.value = "";
  outcome.textContent = "Your password is changed, and your other browsers are signed out.";
});

find(sessions, "#sign-out").addEventListener("click", () =>
  attempt(sessions, async () => {
    await api("DELETE", "/api/session");
    changeOwner("/sign-in");
  }));

find(sessions, "#sign-out-elsewhere").addEventListener("click", () =>
  attempt(sessions, async () => {
    await api("DELETE", "/api/account/other-sessions");
    find(sessions, "[role=status]").textContent = "Your other browsers are signed out.";
  }));
