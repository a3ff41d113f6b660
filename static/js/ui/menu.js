import { element } from "./dom.js";
import { icon } from "./icon.js";

/** @typedef {{label: string, icon?: import("./icon.js").IconName, danger?: boolean, run(): unknown}} MenuItem */

const GAP = 6;

/** @param {HTMLElement} button The menu opens beside it, and focus returns to it. @param {MenuItem[]} items */
export function openMenu(button, items) {
  const choices = items.map((item) => {
    const choice = element("button", { role: "menuitem", tabIndex: -1 }, item.label);
    if (item.icon) choice.prepend(icon(item.icon));
    choice.classList.toggle("danger", !!item.danger);
    choice.addEventListener("click", () => {
      menu.hidePopover();
      item.run();
    });
    return choice;
  });
  const menu = element("div", { className: "menu", role: "menu", popover: "auto" }, ...choices);
  menu.ariaLabel = button.ariaLabel;
  menu.addEventListener("keydown", (event) => {
    if (event.key === "Tab") return menu.hidePopover();
    const at = choices.findIndex((choice) => choice === event.target);
    const to = { ArrowDown: (at + 1) % choices.length, ArrowUp: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    choices.at(to)?.focus();
  });
  menu.addEventListener("toggle", ({ newState }) => {
    button.ariaExpanded = String(newState === "open");
    if (newState === "closed") menu.remove();
  });
  (button.closest("nav, main") ?? document.body).append(menu);
  button.focus(); // Safari does not focus a clicked button.
  menu.showPopover();
  place(menu, button.getBoundingClientRect());
  choices[0].focus();
}

/** @param {HTMLElement} menu @param {DOMRect} anchor */
function place(menu, anchor) {
  const { width, height } = menu.getBoundingClientRect();
  const fitsBelow = anchor.bottom + height + 2 * GAP < innerHeight;
  menu.style.top = `${fitsBelow ? anchor.bottom + GAP : Math.max(GAP, anchor.top - GAP - height)}px`;
  menu.style.left = `${Math.min(anchor.left, innerWidth - width - GAP)}px`;
}
