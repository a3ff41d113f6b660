import { newKey } from "../../stream/index.js";
import { personal } from "../../ui/owner.js";
import { drafted } from "./signals.js";
import { Uploads } from "./uploads.js";

/** @import { Settings, StoredFile } from "../types.js" */

/**
 * `key` is the idempotency key. It lasts as long as the words do, so sending them again after a lost answer,
 * or from two tabs, makes one turn.
 * @typedef {{text: string, files: StoredFile[], key: string}} Message
 */

/** @param {string} text @param {StoredFile[]} [files] @returns {Message} */
export function message(text, files = []) {
  return { text, files, key: newKey() };
}

/** @param {Message | null} content @returns {content is Message} */
const hasContent = (content) => !!content && (/\S/.test(content.text) || content.files.length > 0);

/** @param {(Message | null)[]} parts */
function joined(...parts) {
  const filled = parts.filter(hasContent);
  if (filled.length === 1) return filled[0];
  return message(filled.map((part) => part.text).join("\n\n"), filled.flatMap((part) => part.files));
}

const SAVE_TYPING_MS = 300;

/** What has been written for one conversation and has not reached the server. It outlives a reload. */
export class Draft {
  /** @type {Map<string, Draft>} */
  static #known = new Map();

  /** @param {string} name */
  static of(name) {
    const draft = Draft.#known.get(name) ?? new Draft(name);
    Draft.#known.set(name, draft);
    return draft;
  }

  #name;
  #saveTimer = 0;
  /** @type {Message | null} */
  #sending = null;
  /** Why the last send or attachment was refused. */
  problem = "";
  uploads = new Uploads();

  /** @param {string} name */
  constructor(name) {
    this.#name = name;
    const kept = JSON.parse(localStorage.getItem(this.#storageKey) ?? "{}");
    this.written = joined(kept.sending, kept.written);
    /** Waits for the running reply to end. @type {Message | null} */
    this.queued = kept.queued ?? null;
    /** Those of a conversation that the server does not have yet. @type {Settings | null} */
    this.settings = kept.settings ?? null;
  }

  get #storageKey() {
    return personal(`draft:${this.#name}`);
  }

  get empty() {
    return !hasContent(this.written);
  }

  /** @param {{text?: string, files?: StoredFile[]}} change */
  write({ text = this.written.text, files = this.written.files }) {
    this.written = message(text, files);
    this.save();
  }

  /** Like `write`, but a key press does not wait for a long draft to be stored. @param {string} text */
  type(text) {
    this.written = message(text, this.written.files);
    this.#saveTimer ||= setTimeout(() => this.save(), SAVE_TYPING_MS);
    drafted.emit();
  }

  flush() {
    if (this.#saveTimer) this.save();
  }

  /** @param {Iterable<File>} files */
  attach(files) {
    this.problem = "";
    this.uploads.add(files, {
      stored: (file) => this.write({ files: [...this.written.files, file] }),
      refused: (reason) => {
        this.problem = `${this.problem}\n${reason}`.trim();
        drafted.emit();
      },
    });
    drafted.emit();
  }

  /** Puts a message in front of what is written. @param {Message | null} earlier */
  prepend(earlier) {
    this.written = joined(earlier, this.written);
    this.save();
  }

  discard() {
    this.queued = null;
    this.write({ text: "", files: [] });
  }

  enqueue() {
    this.queued = joined(this.queued, this.written);
    this.write({ text: "", files: [] });
  }

  takeBack() {
    const { queued } = this;
    this.queued = null;
    if (queued) this.prepend(queued);
  }

  /**
   * Hands over what is written or queued. It comes back, with the reason, if `deliver` fails.
   * @param {"written" | "queued"} which @param {(content: Message) => Promise<void>} deliver
   */
  async send(which, deliver) {
    const content = this[which];
    if (!hasContent(content)) return;
    const delivery = deliver(content);
    if (which === "queued") this.queued = null;
    else this.written = message("");
    this.#sending = content;
    this.problem = "";
    this.save();
    try {
      await delivery;
    } catch (error) {
      this.problem = `Not sent. ${/** @type {Error} */ (error).message}`;
      this.written = joined(content, this.queued, this.written);
      this.queued = null;
    }
    this.#sending = null;
    this.save();
  }

  /** A new conversation got its id. @param {string} name */
  rename(name) {
    this.forget();
    Draft.#known.delete(this.#name);
    Draft.#known.set(name, this);
    this.#name = name;
    this.settings = null;
    this.save();
  }

  save() {
    const { written, queued, settings } = this;
    this.forget();
    try {
      if (!this.empty || queued || settings || this.#sending) {
        localStorage.setItem(
          this.#storageKey,
          JSON.stringify({ written, queued, settings, sending: this.#sending }),
        );
      }
    } catch (error) {
      if (/** @type {Error} */ (error).name !== "QuotaExceededError") throw error;
      this.problem ||= "This draft is too large for the browser to keep. It will not outlive a reload.";
    }
    drafted.emit();
  }

  /** Takes the draft out of the browser's storage; this tab still has it. */
  forget() {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = 0;
    localStorage.removeItem(this.#storageKey);
  }
}
