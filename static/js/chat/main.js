import { ApiError } from "../ui/api.js";
import { dialogClosed } from "../ui/dialog.js";
import { drawIcons } from "../ui/icon.js";
import { announceReplies } from "./announcer.js";
import { startAttaching } from "./composer/attaching.js";
import { startChoices } from "./composer/choices.js";
import { startComposer } from "./composer/composer.js";
import { focusHome } from "./focus.js";
import { keepFresh } from "./freshness.js";
import { startHeader } from "./header.js";
import { startCommands } from "./keyboard.js";
import { loadCatalog } from "./model/catalog.js";
import { opened } from "./model/signals.js";
import { startNavigation } from "./navigation.js";
import { listArchive, startSidebar } from "./sidebar/sidebar.js";
import { startThread } from "./thread/events.js";
import { toast } from "./toast.js";
import { stayAboveKeyboard } from "./viewport.js";
import { startWelcome } from "./welcome.js";

// A request that fails with no better place to say so is reported here, once for every caller.
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof ApiError)) return;
  event.preventDefault();
  toast(event.reason.message);
});

drawIcons(document);
startWelcome();
startHeader();
startThread();
startComposer();
startChoices();
startAttaching();
startSidebar();
startCommands();
announceReplies();
stayAboveKeyboard();
keepFresh();
opened.listen(focusHome);
dialogClosed.listen(() => document.activeElement === document.body && focusHome()); // What opened it is gone.

startNavigation();
loadCatalog();
listArchive(false);
