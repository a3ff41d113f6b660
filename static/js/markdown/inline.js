// Turns inline tokens into nodes. No tag, attribute or address comes from the text unless it is allowed here.
import { element } from "../ui/dom.js";
import { formula } from "./math.js";
import { MAX_DEPTH } from "./parser.js";

/** @typedef {import("./parser.js").Token} Token */
/** @typedef {import("./writer.js").Writer} Writer */

const LINK_SCHEMES = /^(?:https?:\/\/|mailto:)/i;
const NEW_TAB = { target: "_blank", rel: "noopener noreferrer" };
const IMAGE_SCHEMES = /^(?:https:\/\/|data:image\/)/i;

/** How far a token moves the count by which marks are placed. @param {Token} token */
export function lengthOf({ type, content, nesting }) {
  return type === "text" || type === "code_inline" ? content.length : Number(!nesting);
}

/** @param {Writer} writer @param {Token[]} tokens @param {import("./prose.js").Mark[]} marks It is emptied. */
export function drawInline(writer, tokens, marks) {
  const root = writer.parent;
  let [drawn, depth, links] = [0, 0, 0];
  const markBy = (/** @type {number} */ offset) => !links && marks[0]?.offset <= offset && marks.shift();
  for (const token of tokens) {
    if (token.type === "held") break;
    if (token.tag === "a") links += token.nesting;
    if (token.type === "text") {
      let from = 0;
      for (let mark; (mark = markBy(drawn + token.content.length));) {
        const to = Math.max(from, mark.offset - drawn);
        writer.text(token.content.slice(from, to));
        writer.insert(mark.node);
        from = to;
      }
      writer.text(token.content.slice(from));
    } else if (token.nesting > 0) {
      if (depth < MAX_DEPTH) open(writer, token);
    } else if (token.nesting < 0) {
      if (depth <= MAX_DEPTH) writer.leave();
    } else drawAtom(writer, token, links > 0);
    depth += token.nesting;
    drawn += lengthOf(token);
    for (let mark; (mark = markBy(drawn));) writer.insert(mark.node);
  }
  while (writer.parent !== root) writer.leave();
  for (const { node } of marks.splice(0)) writer.insert(node);
}

/** @param {Writer} writer @param {Token} token */
function open(writer, token) {
  if (token.tag !== "a") return writer.enter(token.tag);
  // The address is set afterwards, so that a link keeps its node while the address grows.
  const link = writer.enter("a", NEW_TAB);
  const href = String(token.attrGet("href") ?? "");
  const allowed = LINK_SCHEMES.test(href);
  setAttribute(link, "href", allowed ? href : "");
  setAttribute(link, "title", String(token.attrGet("title") ?? (allowed ? "" : href)));
}

/** @param {Writer} writer @param {Token} token @param {boolean} inLink */
function drawAtom(writer, token, inLink) {
  const { type, content } = token;
  if (type === "code_inline") writer.wrap("code", content);
  else if (type === "math_inline") writer.once(content, () => formula(content));
  else if (type === "image") {
    const src = String(token.attrGet("src"));
    const alt = token.children?.map((child) => child.content).join("") || "Image";
    writer.once(`![${alt}](${src})`, () => image(src, alt, inLink));
  } else writer.place("br");
}

/** An address can carry the text around it to a stranger, so nothing is fetched until the reader asks.
 * @param {string} src @param {string} alt @param {boolean} inLink */
function image(src, alt, inLink) {
  const load = () => element("img", { referrerPolicy: "no-referrer", alt, src });
  if (inLink || !IMAGE_SCHEMES.test(src)) {
    return !inLink && LINK_SCHEMES.test(src)
      ? element("a", { ...NEW_TAB, href: src }, alt)
      : element("span", {}, alt);
  }
  const button = element("button", { type: "button", className: "image", title: src.slice(0, 300) }, alt);
  button.dataset.action = `Load image from ${URL.parse(src)?.host || "the text"}`;
  button.onclick = () => button.replaceWith(load());
  return element("span", {}, button);
}

/** @param {Element} target @param {string} name @param {string} value Empty for none. */
function setAttribute(target, name, value) {
  if (!value) target.removeAttribute(name);
  else if (target.getAttribute(name) !== value) target.setAttribute(name, value);
}
