// The words for each way that a reply can end, and what the reader can do next.

/** @import { Ending } from "../stream/events.js" */
/** @typedef {keyof typeof ACTIONS} Action */
/** @typedef {{words: string, advice?: string, detail?: string, actions?: Action[], fault?: boolean}} Wording */
/** @typedef {{hasText: boolean, hasThinking: boolean, isEmpty: boolean}} Content */

export const ACTIONS = {
  "continue": "Continue",
  "retry": "Retry",
  "raise-limit": "Retry with a higher limit",
  "edit": "Edit the message",
  "summarize": "Go on from a summary",
  "new-chat": "New chat",
  "open-settings": "Open settings",
};

/** @type {Wording} */
const FULL = {
  words: "This chat is full",
  advice: "The model cannot read any more of this conversation. A new one can start from a summary of it.",
  actions: ["summarize", "new-chat"],
};

/** @type {Map<string | null | undefined, Wording>} */
const STOP_REASONS = new Map([
  ["end_turn", { words: "Finished" }],
  ["stop_sequence", { words: "Reached a stop sequence" }],
  ["max_tokens", {
    words: "Reached the length limit",
    advice: "The reply was cut short by the output limit.",
    actions: ["continue", "raise-limit"],
  }],
  ["model_context_window_exceeded", FULL],
  ["tool_use", {
    words: "Asked for a tool",
    advice:
      "The reply ended on a tool call. The tool is not switched on, or the limit on rounds was reached.",
    actions: ["continue", "retry"],
  }],
  ["pause_turn", {
    words: "Still working",
    advice: "This long task has paused several times, and waits for your word to go on.",
    actions: ["continue"],
  }],
  ["refusal", {
    words: "Declined",
    advice:
      "The model declined to go on. Reword the message or choose another model; this turn is not sent again.",
    actions: ["edit"],
  }],
  ["schema_enforcement_failed", {
    words: "Reply did not fit the format",
    advice: "The reply does not match the format that was asked for.",
    actions: ["retry"],
  }],
]);

const SETTINGS_FAULTS = ["authentication_error", "permission_error", "not_found_error", "redirect"];

/** @param {Ending} ending @param {Content} content @returns {Wording} */
export function wordingOf(ending, content) {
  /** @type {Action[]} */
  const onwards = content.hasText ? ["continue", "retry"] : ["retry"];
  if (ending.status === "complete") return wordingOfStop(ending, content, onwards);
  if (ending.status === "stopped") {
    return { words: "Stopped", advice: "You stopped this reply.", actions: onwards };
  }

  const { type = "", message = "The reply broke off.", detail } = ending.error ?? {};
  if (type === "context_full") return { ...FULL, detail };
  return {
    words: ending.status === "failed" ? "Failed" : "Interrupted",
    advice: message,
    detail: detail && !message.toLowerCase().includes(detail.toLowerCase()) ? detail : undefined,
    actions: SETTINGS_FAULTS.includes(type) ? ["open-settings", "retry"] : onwards,
    fault: true,
  };
}

/** @param {Ending} ending @param {Content} content @param {Action[]} onwards @returns {Wording} */
function wordingOfStop({ summary }, { hasText, hasThinking, isEmpty }, onwards) {
  const reason = summary?.stop_reason;
  if (reason === "max_tokens" && !hasText) {
    const words = hasThinking ? "Used the limit while thinking" : "Reached the length limit";
    const spentOn = hasThinking ? "Thinking used up the output limit" : "The output limit was reached";
    return { words, advice: `${spentOn} before the answer began.`, actions: ["raise-limit"] };
  }
  if (!reason || reason === "end_turn") {
    if (hasText || !(isEmpty || hasThinking)) return { words: "Finished" };
    return { words: "No reply", advice: "The model ended its turn without an answer.", actions: ["retry"] };
  }
  const unknown = {
    words: "Stopped",
    advice: `The model stopped, giving the reason “${reason}”.`,
    actions: onwards,
  };
  return { ...STOP_REASONS.get(reason) ?? unknown, detail: summary.stop_details?.explanation ?? undefined };
}
