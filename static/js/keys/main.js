// The page of app keys.
import { find } from "../ui/dom.js";
import { drawIcons } from "../ui/icon.js";
import { watchCalls } from "./calls.js";
import { showKeys } from "./key-list.js";
import { offerNewKey } from "./new-key.js";

drawIcons(document.body);
find(document, "#base-url").textContent = location.origin;
offerNewKey(showKeys);
showKeys();
watchCalls();
