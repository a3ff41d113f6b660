import { element } from "../ui/dom.js";

/** The address, if it is a web page's: whatever else a model or a tool names is never linked.
 * @param {unknown} address */
export function webUrl(address) {
  const url = URL.parse(String(address));
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

/** @param {unknown} address */
const siteOf = (address) => webUrl(address)?.hostname.replace(/^www\./, "") ?? "";

/** A link that opens beside the chat, or plain text if the address is not to be followed.
 * @param {unknown} address @param {...string} text */
export function webLink(address, ...text) {
  const href = webUrl(address)?.href;
  return href
    ? element("a", { href, target: "_blank", rel: "noreferrer" }, ...text)
    : element("span", {}, ...text);
}

/** A page's title as a link, and its site. @param {unknown} address @param {string | null} [title] */
export function pageLine(address, title) {
  const site = element("span", { className: "muted" }, siteOf(address));
  return element("span", { className: "page-line" }, webLink(address, title || String(address)), site);
}
