import { element } from "./dom.js";

/** Has the browser save what is at an address. @param {string} href @param {string} [name] Else the server's. */
export function saveFrom(href, name = "") {
  element("a", { href, download: name }).click();
}

/** Saves text as a file. @param {string} name @param {string} text @param {string} [type] */
export function download(name, text, type = "text/plain") {
  const href = URL.createObjectURL(new Blob([text], { type }));
  saveFrom(href, name);
  URL.revokeObjectURL(href);
}
