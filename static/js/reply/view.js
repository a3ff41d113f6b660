import { api } from "../ui/api.js";
import { clone, element, find } from "../ui/dom.js";
import { Activity } from "./activity.js";
import { ReplyBody } from "./body.js";
import { ACTIONS, wordingOf } from "./endings.js";
import { factsOf } from "./facts.js";

/** @import { Ending, Link, ReplyEvent, Sink, StoredReply } from "../stream/events.js" */
/** @import { Action, Wording } from "./endings.js" */

/** Draws one reply, live or stored. @implements {Sink} */
export class ReplyView {
  element = clone("reply");
  /** Where the page may put buttons of its own. */
  actions = find(this.element, ".reply-actions");
  body = new ReplyBody(find(this.element, ".reply-body"));
  #inspect = find(this.element, ".reply-inspect");
  #activity;
  #replyId = "";
  #onAction;
  #offers;
  #replay;

  /**
   * @param {object} [options]
   * @param {(action: Action) => void} [options.onAction] Takes the next step that the reader chose.
   * @param {string[]} [options.offers] The steps that `onAction` can take, if not all.
   * @param {(replyId: string) => void} [options.onInspect]
   * @param {boolean} [options.replay] The events are a recording, so nothing can be asked of the server.
   */
  constructor({ onAction, offers = onAction ? Object.keys(ACTIONS) : [], onInspect, replay = false } = {}) {
    this.#onAction = onAction;
    this.#replay = replay;
    this.#offers = offers;
    this.#activity = new Activity(find(this.element, ".reply-activity"), !replay);
    this.#activity.wait();
    if (replay) delete this.element.dataset.role; // It is no turn of the conversation.
    else this.#inspect.addEventListener("click", () => onInspect?.(this.#replyId));
  }

  /** The answer's text, without thinking or tools. */
  markdown() {
    return this.body.markdown();
  }

  /** @param {ReplyEvent} event */
  event(event) {
    switch (event.type) {
      case "content_block_delta":
        this.body.delta(event.index ?? 0, event.delta);
        return this.#showProgress();
      case "content_block_start":
        this.body.start(event.index ?? 0, event.content_block);
        // The model reads a result before it writes again.
        return event.content_block.type.endsWith("tool_result")
          ? this.#activity.wait()
          : this.#showProgress();
      case "content_block_stop":
        return this.body.stop(event.index ?? 0, event.incomplete);
      case "message_start":
        return this.body.message(event.message);
      case "reply_start":
        return this.#begin(event.reply_id);
      case "reply_round":
        this.body.openRound();
        return this.#activity.wait();
      case "reply_retry":
        this.body.voidRound();
        return this.#activity.waitForRetry(event);
      case "reply_approval":
        return this.#askApproval(event.tool_use_id);
      case "reply_tool_run":
        return this.body.call(event.tool_use_id)?.run();
      case "reply_tool_result":
        this.body.call(event.tool_use_id)?.finish(event);
        if (!this.body.hasOpenCalls) this.#activity.wait();
        return;
      case "message_delta":
        if (event.delta?.stop_reason === "pause_turn") this.#activity.wait();
        return;
      case "reply_end": {
        const detail = { status: event.status, summary: event.summary, words: this.#end(event) };
        if (!this.#replay) {
          this.element.dispatchEvent(new CustomEvent("reply-ended", { bubbles: true, detail }));
        }
      }
    }
  }

  /** @param {Link} state */
  connection(state) {
    this.#activity.setReconnecting(state === "reconnecting");
    if (state === "quiet" && !this.body.hasOpenCalls) this.#activity.noticeSilence();
  }

  /** @param {StoredReply} reply */
  replace(reply) {
    this.#begin(reply.id);
    // A reply that was imported from another product has neither figures nor a log.
    if (reply.status !== "streaming" && !reply.summary) this.#inspect.hidden = true;
    for (const message of reply.messages) {
      this.body.openRound();
      this.body.message(message);
    }
    for (const [id, result] of Object.entries(reply.tool_results ?? {})) this.body.call(id)?.finish(result);
    if (reply.status === "streaming") this.#showProgress();
    else this.#end(reply);
  }

  /** @param {string} replyId */
  #begin(replyId) {
    this.#replyId = replyId;
    this.#inspect.hidden = this.#replay;
    this.body.element.replaceChildren();
    this.body = new ReplyBody(this.body.element);
    this.element.dataset.status = "streaming";
    for (const part of [".reply-notices", ".reply-facts"]) find(this.element, part).replaceChildren();
  }

  #showProgress() {
    if (!this.body.isEmpty) this.#activity.stopWaiting();
  }

  /** @param {string} tool_use_id */
  #askApproval(tool_use_id) {
    /** @param {string} decision */
    const decide = (decision) =>
      api("POST", `/api/replies/${this.#replyId}/approvals`, { tool_use_id, decision });
    this.body.call(tool_use_id)?.ask(this.#replay ? undefined : decide);
  }

  /** @param {Ending} ending @returns {string} How it ended, in words. */
  #end(ending) {
    const { body } = this;
    if (this.element.dataset.status === "streaming") body.end(ending.summary?.thinking_ms);
    this.#activity.stopWaiting();
    this.#activity.setReconnecting(false);

    const { isEmpty, hasThinking } = body;
    const wording = wordingOf(ending, { isEmpty, hasThinking, hasText: this.markdown() !== "" });
    find(this.element, ".reply-notices").replaceChildren(
      ...wording.advice ? [this.#notice(wording)] : [],
      ...ending.saved === false ? [clone("reply-unsaved")] : [],
    );
    find(this.element, ".reply-facts").replaceChildren(...factsOf(wording.words, ending.summary));
    this.element.dataset.status = ending.status; // Last, since it promises that all the text is on the page.
    return wording.words;
  }

  /** @param {Wording} wording */
  #notice({ advice = "", detail = "", actions = [], fault = false }) {
    const notice = clone("reply-notice");
    notice.classList.toggle("fault", fault);
    find(notice, ".notice-advice").textContent = advice;
    find(notice, ".notice-detail").textContent = detail;
    for (const action of actions.filter((action) => this.#offers.includes(action))) {
      const onclick = () => this.#onAction?.(action);
      const button = element(
        "button",
        { type: "button", className: "button", value: action, onclick },
        ACTIONS[action],
      );
      find(notice, ".notice-actions").append(button);
    }
    return notice;
  }
}
