// The Inspector. No log is read until it is opened.
import { Dialog } from "../ui/dialog.js";
import { find } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { formatDuration } from "../ui/format.js";
import { pause } from "../ui/pause.js";
import { EventList } from "./event-list.js";
import { toSse } from "./events.js";
import { readLog } from "./log.js";
import { Player } from "./player.js";
import { Replay } from "./replay.js";
import { RequestPanel } from "./request-panel.js";
import { Timeline } from "./timeline.js";
import { transport } from "./transport.js";

/** @import { Entry } from "./log.js" */

/** Lets the page paint and take input between two steps that each grow with the log. */
const breathe = () => pause(0);

/** Opens the Inspector on a reply, live or stored. @param {string} replyId */
export async function inspect(replyId) {
  const dialog = new Dialog("inspector");
  dialog.show();
  const inspector = new Inspector(dialog.element, replyId);
  await dialog.load(() => inspector.read());
}

class Inspector {
  /** @type {Entry[]} */
  #entries = [];
  #closed = new AbortController();
  #timeline = new Timeline();
  #dialog;
  #replyId;
  #replay;
  #player;
  #list;
  #requests;

  /** @param {HTMLDialogElement} dialog @param {string} replyId */
  constructor(dialog, replyId) {
    this.#dialog = dialog;
    this.#replyId = replyId;
    this.#replay = new Replay(find(dialog, ".inspector-reply"), this.#entries);
    this.#list = new EventList(
      find(dialog, "#inspector-events"),
      this.#entries,
      (index) => this.#choose(index),
    );
    this.#requests = new RequestPanel(find(dialog, "#inspector-request"), replyId);
    const player = this.#player = new Player(this.#replay);
    const place = () => `${formatDuration(player.ms)} of ${formatDuration(player.duration)}`;
    find(dialog, ".inspector-time").append(this.#timeline.element, transport(player, place));

    let position = 0;
    player.addEventListener("change", () => {
      this.#timeline.movePlayhead(player.ms);
      if (position !== player.position) this.#list.showPosition(position = player.position);
    });
    for (const choice of dialog.querySelectorAll("input[name=panel]")) {
      choice.addEventListener(
        "change",
        () => this.#showPanel(/** @type {HTMLInputElement} */ (choice).value),
      );
    }
    find(dialog, ".inspector-download").addEventListener("click", () => {
      download(`reply-${replyId}.sse`, toSse(this.#entries), "text/event-stream");
    });
    dialog.addEventListener("close", () => this.#dispose());
  }

  async read() {
    const after = this.#entries.at(-1)?.id ?? 0;
    for await (const entries of readLog(this.#replyId, after, this.#closed.signal)) await this.#add(entries);
    if (!this.#entries.length) {
      find(this.#dialog, ".no-log").textContent = "This reply has no recorded stream.";
    }
  }

  /** @param {Entry[]} entries */
  async #add(entries) {
    if (!entries.length) return;
    await breathe();
    if (this.#closed.signal.aborted) return;
    this.#dialog.classList.remove("unfilled");
    const following = this.#player.atEnd;
    for (const entry of entries) this.#entries.push(entry);
    this.#list.refresh();
    this.#requests.add(entries);
    if (following) this.#player.seek(this.#entries.length);
    else this.#player.seekTime(this.#player.ms);
    find(this.#dialog, ".inspector-download", HTMLButtonElement).disabled = false;
    await breathe();
    this.#timeline.draw(this.#entries);
    this.#timeline.movePlayhead(this.#player.ms);
    if (following) this.#list.showPosition(this.#player.position); // The legend may have taken some of its room.
  }

  /** @param {number} index */
  #choose(index) {
    this.#player.pause();
    if (index >= this.#player.position) this.#player.seek(index + 1);
    this.#replay.mark(index);
  }

  /** @param {string} name */
  #showPanel(name) {
    find(this.#dialog, "#inspector-events").hidden = name !== "events";
    find(this.#dialog, "#inspector-request").hidden = name !== "request";
    if (name === "request") this.#requests.show();
  }

  #dispose() {
    this.#closed.abort();
    this.#player.pause();
    this.#replay.close();
  }
}
