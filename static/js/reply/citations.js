import { clone, element, find } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { pageLine, webLink, webUrl } from "./links.js";

/** @import { Block } from "../stream/events.js" */
/** @typedef {{number: number, url?: string, title: string, quotes: Map<string, Block>}} Source */

/** @param {Source} source */
const heading = ({ url, title }) =>
  url ? pageLine(url, title) : element("span", { className: "page-line" }, title);

/** @param {Block} citation */
const keyOf = ({ url, document_index, cited_text }) => `${url} ${document_index} ${cited_text}`;

/** @param {Block} citation */
function quote({ cited_text = "", start_page_number: first, end_page_number: after }) {
  const pages = !first ? "" : after > first + 1 ? ` (pages ${first}–${after - 1})` : ` (page ${first})`;
  return element("blockquote", { dir: "auto" }, cited_text.trim() + pages);
}

/** Numbers the sources that one reply cites, in the order that it first does. */
export class Citations {
  /** @type {Map<string, Source>} */
  #sources = new Map();

  /** One marker for each source that a block of text cites. @param {Block[]} citations */
  markers(citations) {
    const passages = new Map(citations.map((citation) => [keyOf(citation), citation]));
    const bySource = Map.groupBy(passages.values(), (citation) => this.#record(citation));
    return [...bySource].map(([source, cited]) => marker(source, cited));
  }

  /** Every source with its passages, as a card; nothing if nothing was cited. */
  list() {
    if (!this.#sources.size) return [];
    const card = clone("reply-sources");
    find(card, ".card-title").textContent = plural(this.#sources.size, "source");
    for (const source of this.#sources.values()) {
      find(card, "ol").append(element("li", {}, heading(source), ...[...source.quotes.values()].map(quote)));
    }
    return [card];
  }

  /** @param {Block} citation */
  #record(citation) {
    const address = citation.url ?? citation.source;
    const untitled = address ?? `Document ${(citation.document_index ?? 0) + 1}`;
    const source = this.#sources.get(untitled) ?? {
      number: this.#sources.size + 1,
      url: webUrl(address)?.href,
      title: citation.title || citation.document_title || untitled,
      quotes: new Map(),
    };
    this.#sources.set(untitled, source);
    source.quotes.set(citation.cited_text, citation);
    return source;
  }
}

/** CSS draws the number, so that the answer's text, copied or searched, is the answer alone.
 * @param {Source} source @param {Block[]} cited */
function marker(source, cited) {
  const link = source.url ? webLink(source.url) : element("button", { type: "button" });
  link.className = "citation";
  link.dataset.number = String(source.number);
  link.ariaLabel = `Source ${source.number}: ${source.title}`;
  link.ariaDescription = cited.map((citation) => citation.cited_text).join(" ");
  const show = () => showPassage(link, [heading(source), ...cited.map(quote)]);
  for (const type of ["pointerenter", "focus", "click"]) link.addEventListener(type, show);
  return link;
}

/** Shows a passage beside its marker for as long as the pointer or the focus is on either.
 * @param {HTMLElement} link @param {Node[]} content */
function showPassage(link, content) {
  const passage = clone("reply-passage");
  passage.append(...content);
  link.closest("article")?.append(passage);
  // The types do not know `source` yet. It anchors the popover, and puts it next in tab order.
  /** @type {(options: object) => void} */ (passage.showPopover).call(passage, { source: link });

  const shown = new AbortController();
  const hideIfLeft = () =>
    setTimeout(() => {
      if (!link.matches(":hover, :focus") && !passage.matches(":hover, :focus-within")) passage.hidePopover();
    }, 150);
  for (const target of [link, passage]) {
    for (const type of ["pointerleave", "focusout"]) target.addEventListener(type, hideIfLeft, shown);
  }
  passage.addEventListener("toggle", () => {
    if (passage.matches(":popover-open")) return;
    shown.abort();
    passage.remove();
  });
}
