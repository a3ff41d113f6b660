/** Marks the row that leads to where the page is. @param {Element} list */
export function markCurrent(list) {
  for (const link of list.querySelectorAll(".row > a")) {
    const href = link.getAttribute("href");
    const current = href === location.pathname || href === location.pathname + location.search;
    if (link.parentElement?.classList.toggle("current", current)) link.ariaCurrent = "page";
    else link.removeAttribute("aria-current");
  }
}
