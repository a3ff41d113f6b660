import { api } from "../ui/api.js";
import { load } from "../ui/attempt.js";
import { copyText } from "../ui/clipboard.js";
import { find } from "../ui/dom.js";
import { facts } from "../ui/facts.js";
import { formatCount } from "../ui/format.js";
import { toCurl } from "./curl.js";

/** @import { Round } from "../stream/events.js" */
/** @import { SentRequest } from "./curl.js" */
/** @import { Entry } from "./log.js" */

const SHOWN_DATA_CHARS = 200;

/** Attachments would bury the rest. @param {string} key @param {unknown} value */
function shortenData(key, value) {
  if (key !== "data" || typeof value !== "string" || value.length <= SHOWN_DATA_CHARS) return value;
  return `${value.slice(0, SHOWN_DATA_CHARS)}… (${formatCount(value.length)} characters)`;
}

/** @param {HTMLElement} list @param {Record<string, unknown>} fields */
function showFields(list, fields) {
  const given = Object.entries(fields).filter(([, value]) => value != null);
  list.replaceChildren(...facts(given.map(([name, value]) => [name, String(value)])));
}

/** Each request that a reply made of the upstream, and the head of its response. */
export class RequestPanel {
  #root;
  #replyId;
  #picker;
  /** @type {Round[]} */
  #rounds = [];
  /** @type {SentRequest | undefined} */
  #request;

  /** @param {HTMLElement} root @param {string} replyId */
  constructor(root, replyId) {
    this.#root = root;
    this.#replyId = replyId;
    this.#picker = find(root, "select", HTMLSelectElement);
    this.#picker.addEventListener("change", () => this.show());
    const copy = find(root, ".copy-curl");
    copy.addEventListener("click", () => this.#request && copyText(toCurl(this.#request), copy));
  }

  /** @param {Entry[]} entries New ones. */
  add(entries) {
    for (const { event } of entries) {
      if (event.type !== "reply_round") continue;
      this.#picker.add(new Option(`Request ${this.#rounds.push(event)}: ${event.status ?? "no answer"}`));
      if (this.#rounds.length === 1 && !this.#root.hidden) this.show();
    }
    this.#picker.hidden = this.#rounds.length < 2;
  }

  get #index() {
    return Math.max(0, this.#picker.selectedIndex);
  }

  async show() {
    const index = this.#index;
    const round = this.#rounds.at(index);
    const response = {
      "status": round?.status ?? "no answer",
      "request-id": round?.request_id,
      ...round?.headers,
    };
    showFields(find(this.#root, ".response-fields"), response);

    const body = find(this.#root, ".request-body");
    const copy = find(this.#root, ".copy-curl", HTMLButtonElement);
    copy.disabled = true;
    for (const part of [".request-body", ".request-fields", ".problem"]) {
      find(this.#root, part).replaceChildren();
    }
    await load(this.#root, async () => {
      /** @type {SentRequest} */
      const request = await api("GET", `/api/replies/${this.#replyId}/request?round=${index}`);
      if (index !== this.#index) return; // Another was chosen meanwhile.
      this.#request = request;
      const key = request.auth === "bearer" ? "authorization" : "x-api-key";
      showFields(find(this.#root, ".request-fields"), {
        POST: request.url,
        [key]: "(not shown)",
        ...request.headers,
      });
      body.textContent = JSON.stringify(request.body, shortenData, 2);
      copy.disabled = false;
    });
  }
}
