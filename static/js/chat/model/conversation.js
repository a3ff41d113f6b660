import { ReplyStream } from "../../stream/index.js";
import { api, ApiError } from "../../ui/api.js";
import { withProgress } from "../../ui/progress.js";
import { joinBranch, unsentTurn } from "./branch.js";
import { usualModel } from "./catalog.js";
import { Draft } from "./draft.js";
import { LiveReply } from "./live-reply.js";
import { asked, changed, replyEnded, saved } from "./signals.js";

/** @import { ReplyStart, Sink } from "../../stream/events.js" */
/** @import { Heading, Settings, StoredConversation, Turn } from "../types.js" */
/** @import { Message } from "./draft.js" */

/** Enough to fill a screen; the turns before them are read once those are on it. chat.html preloads this. */
const LAST_TURNS = 12;

/** One conversation while it is on the page: its chosen branch and the one stream that the tab may hold. */
export class Conversation {
  /** Whether its title, settings and last turns are known. A new one's are from the start. */
  loaded;
  /** Why it could not be read, for as long as it is not loaded. */
  problem = "";
  /** In US dollars, over all branches. @type {number | null} */
  cost = null;
  /** The chosen branch, or its end. @type {Turn[]} */
  turns = [];
  /** @type {LiveReply | null} */
  live = null;
  /** @type {Settings} */
  #settings = {};
  /** Counts what happened here, so that an answer which was overtaken is dropped. */
  #edition = 0;
  /** The store may lag behind this reply's end, which must not start it over. @type {Turn | undefined} */
  #lastEnded;
  #closed = false;
  #sinkOf;

  /**
   * @param {{id: string, projectId: string | null}} place A new conversation's id is empty.
   * @param {(turn: Turn) => Sink | undefined} sinkOf What draws a reply.
   */
  constructor({ id, projectId }, sinkOf) {
    /** @type {Heading} */
    this.heading = { id, title: "", pinned: false, archived: false, project_id: projectId };
    this.loaded = !id;
    this.#sinkOf = sinkOf;
    this.draft = Draft.of(id || `new:${projectId ?? ""}`);
    /** Settles when the first read is over, however it went. @type {Promise<unknown>} */
    this.ready = Promise.resolve();
  }

  get replying() {
    return this.live !== null;
  }

  get id() {
    return this.heading.id;
  }

  /** @returns {Settings} */
  get settings() {
    return this.id ? this.#settings : { model: usualModel(), ...this.draft.settings };
  }

  get #path() {
    return `/api/conversations/${this.id}`;
  }

  /** Catches up with the server. A live reply's end does so too, which is why it can wait until then. */
  async refresh() {
    if (!this.id || this.replying) return;
    try {
      await this.#read(`?last=${LAST_TURNS}`);
    } catch (error) {
      if (this.loaded || !(error instanceof ApiError) || error.status === 404) throw error;
      this.problem = error.message;
      this.#tell();
    }
  }

  /** Waits for the first read, and tries once more if that failed. Says whether it is loaded. */
  async load() {
    await this.ready;
    if (!this.loaded) await this.refresh();
    return this.loaded;
  }

  /** Reads the turns before those that it holds, if there are any. */
  async readEarlier() {
    if (!this.turns[0]?.parent_id) return;
    /** @type {StoredConversation} */
    const { turns } = await api("GET", this.#path);
    const missing = turns.findIndex((turn) => turn.id === this.turns[0].id);
    this.turns = [...turns.slice(0, Math.max(missing, 0)), ...this.turns];
    this.#tell();
  }

  /** Shows the branch that runs through a turn. @param {string} turnId */
  async choose(turnId) {
    if (this.turns.some((turn) => turn.id === turnId)) return;
    await api("PATCH", this.#path, { turn_id: turnId });
    await this.#read("");
    saved.emit();
  }

  /** Shows what the server has taken, even in mid-reply. @param {Partial<Heading>} fields */
  relabel(fields) {
    this.heading = { ...this.heading, ...fields };
    this.#tell();
  }

  /** @param {Settings} settings */
  async configure(settings) {
    this.#edition++;
    this.#settings = settings;
    if (!this.id) {
      this.draft.settings = settings;
      this.draft.save();
    }
    this.#tell();
    if (!this.id) return;
    await api("PATCH", this.#path, { settings });
    saved.emit();
    await this.refresh();
  }

  /**
   * Settles when the server has taken the turn.
   * @param {Message} content
   * @param {string | null} [parentId] Naming it continues what is on screen, whatever another device has chosen.
   */
  send({ text, files, key }, parentId = this.turns.at(-1)?.reply?.id) {
    const body = { text, files: files.map((file) => file.id), parent_id: parentId };
    const before = parentId === undefined ? this.turns : this.#through(parentId);
    return this.#ask(body, before, unsentTurn("user", { text, files }), key);
  }

  /** @param {Turn} reply @param {Settings} [settings] */
  retry(reply, settings = this.settings) {
    return this.#ask({ retry: reply.id, settings }, this.#through(reply.parent_id));
  }

  stop() {
    return withProgress(this.live?.stream.stop());
  }

  /** Leaves the page. A running reply carries on at the server. */
  close() {
    this.#closed = true;
    this.live?.stream.close();
  }

  /** @param {string | null} turnId */
  #through(turnId) {
    return this.turns.slice(0, this.turns.findIndex((turn) => turn.id === turnId) + 1);
  }

  /** @param {string} query */
  async #read(query) {
    const edition = ++this.#edition;
    /** @type {StoredConversation} */
    const { turns, settings, cost, ...heading } = await api("GET", this.#path + query);
    if (edition !== this.#edition || this.#closed) return;
    Object.assign(this, { loaded: true, problem: "", heading, cost, turns: joinBranch(this.turns, turns) });
    this.#settings = settings;
    this.live?.stream.close();
    const last = this.turns.at(-1);
    const running = last?.reply?.status === "streaming" && last !== this.#lastEnded;
    this.live = running ? this.#watch(last, (sink) => ReplyStream.follow(last.id, sink)) : null;
    this.#tell();
  }

  /** @param {object} body @param {Turn[]} before @param {Turn} [prompt] @param {string} [key] */
  async #ask(body, before, prompt, key) {
    if (this.replying) {
      throw new ApiError(409, "conflict", "A reply is still running. Stop it or wait for its end.");
    }
    const { turns, settings } = this;
    const reply = unsentTurn("assistant");
    const place = this.id ? { conversation_id: this.id } : { project_id: this.heading.project_id };
    // The request leaves before anything is drawn, so the drawing is hidden in the wait for the first word.
    const { stream } = this.live = this.#watch(
      reply,
      (sink) => ReplyStream.ask({ ...place, settings, ...body }, sink, { key }),
      (start) => this.#adopt(start, reply, prompt),
    );
    if (this.#closed) stream.close();
    this.#edition++;
    this.turns = [...before, ...prompt ? [prompt] : [], reply];
    this.#tell();
    try {
      await stream.started;
      asked.emit();
      saved.emit();
    } catch (error) {
      this.live = null;
      this.turns = turns;
      this.#tell();
      throw error;
    }
  }

  /** @param {ReplyStart} start @param {Turn} reply @param {Turn} [prompt] */
  #adopt(start, reply, prompt) {
    // A send that is repeated after a lost answer may be on the page already.
    const repeated = [start.reply_id, prompt && start.prompt_id];
    this.turns = this.turns.filter((turn) => !repeated.includes(turn.id));
    Object.assign(reply, { id: start.reply_id, parent_id: start.prompt_id });
    if (prompt) Object.assign(prompt, { id: start.prompt_id, parent_id: this.turns.at(-3)?.id ?? null });
    if (!this.id) {
      this.#settings = this.settings;
      this.draft.rename(start.conversation_id);
    }
    this.relabel({ id: start.conversation_id, title: start.title });
  }

  /** @param {Turn} turn @param {(sink: Sink) => ReplyStream} connect @param {(start: ReplyStart) => void} [started] */
  #watch(turn, connect, started) {
    const ended = (/** @type {string} */ status) => {
      this.#lastEnded = turn;
      this.live = null;
      this.#tell();
      if (!this.#closed) replyEnded.emit(status);
    };
    return new LiveReply(turn, connect, { view: () => this.#sinkOf(turn), started, ended });
  }

  #tell() {
    if (!this.#closed) changed.emit();
  }
}
