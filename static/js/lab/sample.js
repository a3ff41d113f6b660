import { toSse } from "../inspector/events.js";

/** @import { Block, ReplyEvent } from "../stream/events.js" */

/** @param {number} index @param {Block} content_block @param {Block[]} deltas @returns {ReplyEvent[]} */
const block = (index, content_block, deltas = []) => [
  { type: "content_block_start", index, content_block },
  ...deltas.map((delta) => /** @type {const} */ ({ type: "content_block_delta", index, delta })),
  { type: "content_block_stop", index },
];

/** @param {number} index @param {string[]} pieces */
const text = (index, pieces) =>
  block(index, { type: "text", text: "" }, pieces.map((text) => ({ type: "text_delta", text })));

/** @type {ReplyEvent[]} Short, yet with characters of two, three and four bytes, and a tool's input in pieces. */
const EVENTS = [
  { type: "message_start", message: { model: "sample", content: [], usage: { input_tokens: 18 } } },
  ...text(0, ["A rillet (小川) ", "runs after ", "**rain** 🌧️. ", "Let me work out ", "how much."]),
  ...block(
    1,
    { type: "server_tool_use", id: "call", name: "bash_code_execution", input: {} },
    ['{"comm', 'and": "echo', " $((12 *", ' 350))"', "}"].map((partial_json) => ({
      type: "input_json_delta",
      partial_json,
    })),
  ),
  ...block(2, {
    type: "bash_code_execution_tool_result",
    tool_use_id: "call",
    content: { type: "bash_code_execution_result", stdout: "4200\n", return_code: 0 },
  }),
  ...text(3, [
    "On 350 m², ",
    "12 mm of rain ",
    "makes:\n\n- **4,2",
    "00 litres**\n",
    "- or about ",
    "28 baths 🛁",
  ]),
  { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 64 } },
  { type: "message_stop" },
];

export const SAMPLE = new TextEncoder().encode(
  toSse(EVENTS.map((event, index) => ({ id: index + 1, event }))),
);
