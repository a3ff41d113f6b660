// On a wide screen the sidebar can be put away, and stays so. On a narrow one it is a drawer over the page.
import { find } from "../../ui/dom.js";
import { opened } from "../model/signals.js";

const app = find(document, "#app");
const narrow = matchMedia("(width < 48rem)");

export const drawerIsOpen = () => app.classList.contains("drawer-open");

/** @param {boolean} open */
function setDrawer(open) {
  find(document, "#main").inert = app.classList.toggle("drawer-open", open);
}

export function toggleSidebar() {
  const fromButton = !!document.activeElement?.closest("#sidebar, #show-sidebar");
  let open;
  if (narrow.matches) {
    setDrawer(open = !drawerIsOpen());
  } else {
    open = !app.classList.toggle("collapsed");
    localStorage.setItem("sidebar", open ? "open" : "collapsed");
  }
  if (fromButton || narrow.matches) find(document, open ? "#hide-sidebar" : "#show-sidebar").focus();
}

export function startDrawer() {
  app.classList.toggle("collapsed", localStorage.getItem("sidebar") === "collapsed");
  narrow.addEventListener("change", () => setDrawer(false));
  opened.listen(() => setDrawer(false));
}
