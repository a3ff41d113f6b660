import { ApiError } from "../../ui/api.js";
import { tryAgain } from "../../ui/attempt.js";
import { arrange, clone, element, find, setText } from "../../ui/dom.js";
import { openMenu } from "../../ui/menu.js";
import { actionsOn } from "../conversation-actions.js";
import { keepingFocus } from "../focus.js";
import { conversation } from "../model/current.js";
import { groupOf } from "../model/date-groups.js";
import { Listing } from "../model/listing.js";
import { markCurrent } from "./current-row.js";

/** @import { Listed } from "../types.js" */

/** Conversations under date headings. The next page is read when the end comes into view. */
export class ConversationList {
  /** @type {Listing | null} */
  #listing = null;
  /** Rows by id and groups by heading, reused so that focus and open menus outlive a reload.
   * @type {Map<string, HTMLElement>} */
  #parts = new Map();
  #groups = element("div");
  #note = element("p", { hidden: true });
  #more = element("button", { className: "button quiet", hidden: true }, "Show more");
  #wording = { heading: "", empty: "" };
  /** Why the first page could not be read. */
  #problem = "";

  /** @param {HTMLElement} container */
  constructor(container) {
    container.append(this.#groups, this.#note, this.#more);
    this.#more.addEventListener("click", () => this.#readMore());
    new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && this.#readMore()).observe(
      this.#more,
    );
  }

  /** Whether a reply is running in a conversation that this tab does not follow. */
  get marksOtherReply() {
    return !!this.#listing?.conversations.some(({ id, running }) => running && id !== conversation.id);
  }

  /** @param {Record<string, string>} query @param {{heading?: string, empty: string}} wording */
  show(query, { heading = "", empty }) {
    this.#listing = new Listing(query);
    this.#wording = { heading, empty };
    this.#problem = "";
    keepingFocus(() => this.#draw());
    return this.reload();
  }

  clear() {
    this.#listing = null;
    this.#draw();
  }

  async isStale() {
    return !!await this.#listing?.isStale();
  }

  async reload() {
    const listing = this.#listing;
    if (!listing) return;
    try {
      await listing.reload();
    } catch (error) {
      if (listing.loaded || !(error instanceof ApiError)) throw error;
      if (listing === this.#listing) this.#problem = error.message;
    }
    keepingFocus(() => this.#draw());
  }

  async #readMore() {
    const known = this.#listing?.conversations.length ?? 0;
    await this.#listing?.readMore();
    const fromButton = document.activeElement === this.#more;
    keepingFocus(() => this.#draw());
    if (fromButton) this.#groups.querySelectorAll("a")[known]?.focus();
  }

  #draw() {
    const listed = this.#listing?.conversations ?? [];
    const old = this.#parts;
    this.#parts = new Map();
    /** @param {string} key @param {() => HTMLElement} make */
    const part = (key, make) => {
      const found = old.get(key) ?? make();
      this.#parts.set(key, found);
      return found;
    };
    const now = new Date();
    const groups = Map.groupBy(listed, (one) => this.#wording.heading || groupOf(one, now));
    const sections = [...groups].map(([heading, members]) => {
      const section = part(heading, () => newGroup(heading));
      arrange(
        find(section, "ul"),
        members.map((one) => drawRow(part(one.id, () => clone("conversation-row")), one)),
      );
      return section;
    });
    arrange(this.#groups, sections);
    markCurrent(this.#groups);
    this.#drawNote();
    this.#more.hidden = !this.#listing?.hasMore;
  }

  /** Why there are no rows. */
  #drawNote() {
    const state = this.#listing?.loaded ? "muted" : this.#problem ? "problem" : "loading";
    this.#note.hidden = !this.#listing || this.#groups.hasChildNodes();
    this.#note.className = `list-note ${state}`;
    if (state === "problem") this.#note.replaceChildren(this.#problem, " ", tryAgain(() => this.reload()));
    else setText(this.#note, state === "loading" ? "Loading…" : this.#wording.empty);
  }
}

/** @param {string} heading */
function newGroup(heading) {
  return element(
    "div",
    { className: "date-group" },
    element("h2", {}, heading),
    element("ul", { className: "rows" }),
  );
}

/** @param {HTMLElement} row @param {Listed} listed */
function drawRow(row, listed) {
  const title = listed.title || "Untitled";
  Object.assign(find(row, "a"), { href: `/c/${listed.id}`, title });
  setText(find(row, ".row-title"), title);
  find(row, ".running").hidden = !listed.running;
  row.classList.toggle("asking", !!listed.asking);
  const button = find(row, "button");
  button.ariaLabel = `Actions for ${title}`;
  button.onclick = () => openMenu(button, actionsOn(listed));
  return row;
}
