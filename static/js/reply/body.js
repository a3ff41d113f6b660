import { clone } from "../ui/dom.js";
import { BlockCard } from "./card.js";
import { Citations } from "./citations.js";
import { TextRun } from "./text-run.js";
import { ThinkingPanel } from "./thinking.js";
import { ToolCard } from "./tool-card.js";

/** @import { Block, Message, ToolResult } from "../stream/events.js" */
/** @typedef {TextRun | ThinkingPanel | ToolCard | BlockCard} Part */

/** A reply's content blocks, drawn in order. A stored reply and a live one take the same calls. */
export class ReplyBody {
  /** @type {Part[]} */
  #parts = [];
  /** @type {Map<number, Part>} This message's blocks, other than text, by index: blocks may overlap. */
  #blocks = new Map();
  /** @type {Map<number, Block[]>} Citations come before their text, and are shown after it. */
  #cited = new Map();
  /** @type {Map<string, ToolCard>} */
  #calls = new Map();
  /** @type {Map<string, ThinkingPanel>} By "message index:block index". */
  #thoughts = new Map();
  #citations = new Citations();
  /** @type {TextRun | undefined} Neighbouring text blocks are one text: citations cut it anywhere. */
  #run;
  #leadingSpace = "";
  /** The latest text block, and where in the run it begins. */
  #text = { index: -1, from: 0 };
  #messages = 0;
  /** Where the round's parts begin, and whether it has brought a message. */
  #round = { firstPart: 0, answered: false };

  /** @param {HTMLElement} element */
  constructor(element) {
    this.element = element;
  }

  get isEmpty() {
    return this.#parts.length === 0;
  }

  get hasThinking() {
    return this.#thoughts.size > 0;
  }

  get hasOpenCalls() {
    return [...this.#calls.values()].some((call) => call.isOpen);
  }

  markdown() {
    return this.#parts.filter((part) => part instanceof TextRun).map((run) => run.source.trim()).join("\n\n");
  }

  /** What a block of the current message is drawn in. @param {number} index */
  partAt(index) {
    return this.#blocks.get(index) ?? this.#run;
  }

  /** @param {string} id */
  call(id) {
    return this.#calls.get(id);
  }

  openRound() {
    this.#closeMessage();
    if (this.#round.answered) this.#messages++;
    this.#round = { firstPart: this.#parts.length, answered: false };
  }

  voidRound() {
    this.#closeMessage();
    for (const part of this.#parts.splice(this.#round.firstPart)) part.element.remove();
    this.#round.answered = false;
  }

  /** Draws the blocks that come whole with a message. @param {Message} [message] */
  message(message) {
    this.#round.answered = true;
    message?.content?.forEach((block, index) => {
      this.start(index, block);
      this.stop(index);
    });
  }

  /** @param {number} index @param {Block} block */
  start(index, block) {
    this.#round.answered = true;
    this.#blocks.delete(index);
    if (block.type === "text") {
      this.#text = { index, from: (this.#run?.source ?? this.#leadingSpace).length };
      if (block.citations) this.#cited.set(index, [...block.citations]);
      if (block.text) this.#write(block.text);
    } else if (block.type === "thinking") {
      this.#think(index).append(block.thinking ?? "");
    } else if (block.type.endsWith("tool_use")) {
      this.#calls.set(block.id, this.#add(index, new ToolCard(block)));
    } else if (block.type.endsWith("tool_result")) {
      this.#endRun();
      this.#showResult(index, block);
    } else {
      this.#add(index, new BlockCard(block));
    }
  }

  /** @param {number} index @param {Block} delta */
  delta(index, delta) {
    const part = this.#blocks.get(index);
    if (part instanceof ThinkingPanel) {
      if (delta.type === "thinking_delta") part.append(delta.thinking ?? "");
    } else if (part instanceof ToolCard || part instanceof BlockCard) {
      part.delta(delta);
    } else if (delta.type === "text_delta") {
      this.#write(delta.text ?? "");
    } else if (delta.type === "citations_delta" && delta.citation) {
      this.#cited.set(index, [...this.#cited.get(index) ?? [], delta.citation]);
    } else if (delta.type === "thinking_delta") {
      this.#think(index).append(delta.thinking ?? ""); // An abridged stream starts no blocks.
    }
  }

  /** @param {number} index @param {boolean} [withdrawn] The upstream takes the block back. */
  stop(index, withdrawn) {
    const part = this.#blocks.get(index);
    if (withdrawn) this.#withdraw(index);
    else if (part instanceof ThinkingPanel) part.end();
    else if (part instanceof ToolCard) part.parse();
    this.#placeCitations(index);
  }

  /** @param {Record<string, number>} [thinkingMs] */
  end(thinkingMs = {}) {
    this.#closeMessage();
    for (const call of this.#calls.values()) call.abandon();
    for (const [key, ms] of Object.entries(thinkingMs)) this.#thoughts.get(key)?.showDuration(ms);
    this.element.append(...this.#citations.list());
  }

  /** @param {string} text */
  #write(text) {
    if (this.#run) return this.#run.append(text);
    this.#leadingSpace += text;
    if (!text.trim()) return;
    const run = this.#run = new TextRun(clone("reply-text"));
    this.#parts.push(run);
    this.element.append(run.element);
    run.append(this.#leadingSpace);
  }

  /** @param {number} index */
  #withdraw(index) {
    this.#cited.delete(index);
    const part = this.#blocks.get(index);
    if (part) return this.#remove(part);
    if (index !== this.#text.index || !this.#run) return;
    this.#run.truncate(this.#text.from);
    if (this.#run.source.trim()) return;
    this.#remove(this.#run);
    this.#endRun();
  }

  /** @param {Part} part */
  #remove(part) {
    part.element.remove();
    this.#parts = this.#parts.filter((other) => other !== part);
  }

  #endRun() {
    for (const index of this.#cited.keys()) this.#placeCitations(index);
    this.#run?.end();
    this.#run = undefined;
    this.#text.from = 0;
    this.#leadingSpace = "";
  }

  /** @param {number} index */
  #placeCitations(index) {
    for (const marker of this.#citations.markers(this.#cited.get(index) ?? [])) this.#run?.mark(marker);
    this.#cited.delete(index);
  }

  /** @param {number} index */
  #think(index) {
    const panel = this.#add(index, new ThinkingPanel());
    this.#thoughts.set(`${this.#messages}:${index}`, panel);
    return panel;
  }

  /** @param {number} index @param {Block & ToolResult} block */
  #showResult(index, block) {
    let card = this.#calls.get(block.tool_use_id);
    if (!card) {
      // The call was made in an earlier reply.
      card = this.#add(
        index,
        new ToolCard({ type: "server_tool_use", name: block.type.replace(/_?tool_result$/, "") }),
      );
    }
    this.#blocks.set(index, card);
    card.parse();
    card.finish(block);
  }

  /** @template {Part} T @param {number} index @param {T} part */
  #add(index, part) {
    this.#endRun();
    this.#parts.push(part);
    this.#blocks.set(index, part);
    this.element.append(part.element);
    return part;
  }

  #closeMessage() {
    this.#endRun();
    for (const part of this.#blocks.values()) {
      if (part instanceof ThinkingPanel) part.end();
      else if (part instanceof ToolCard) part.fold();
    }
    this.#blocks.clear();
  }
}
