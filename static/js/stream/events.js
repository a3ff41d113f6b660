// What a reply's stream carries. docs/api.md describes each event.

/** @typedef {"streaming" | "complete" | "stopped" | "failed" | "interrupted"} Status */

/** @typedef {{type: string, [field: string]: any}} Block The upstream may add types and fields at any time. */

/** @typedef {{content: Block[], model?: string, stop_reason?: string | null}} Message */

/** @typedef {{content?: any, is_error?: boolean}} ToolResult */

/**
 * @typedef {object} Failure
 * @property {string} type
 * @property {string} message In plain words.
 * @property {number} [status] The upstream's HTTP status.
 * @property {string} [detail] The upstream's own words.
 */

/** @typedef {Record<"total" | "input" | "output" | "cache_read" | "cache_write" | "searches", number>} Cost */

/**
 * @typedef {object} Summary
 * @property {string | null} model
 * @property {string | null} stop_reason
 * @property {{explanation?: string | null} | null} [stop_details]
 * @property {number} input_tokens The whole prompt, cached parts included, summed over rounds.
 * @property {number} [cache_read_tokens]
 * @property {number} [cache_write_tokens]
 * @property {number} output_tokens
 * @property {number} [web_searches]
 * @property {boolean} final False when the reply ended before its last count came.
 * @property {boolean} [scripted] From the keyless demo, so that its cost is only simulated.
 * @property {number} [context_tokens]
 * @property {number | null} [first_token_ms]
 * @property {number} [duration_ms]
 * @property {number | null} [tokens_per_second]
 * @property {Record<string, number>} [thinking_ms] By "message index:block index".
 * @property {Cost | null} [cost] In US dollars.
 */

/**
 * @typedef {object} Ending
 * @property {Status} status
 * @property {Failure | null} [error]
 * @property {Summary | null} [summary]
 * @property {boolean} [saved] False while the database will not take the reply.
 */

/**
 * @typedef {Ending & {
 *   id: string, conversation_id?: string | null, messages: Message[], tool_results?: Record<string, ToolResult>
 * }} StoredReply
 */

/**
 * @typedef {{
 *   type: "reply_start", reply_id: string, conversation_id: string, prompt_id: string, model: string, title: string
 * }} ReplyStart
 * @typedef {{type: "reply_round", status: number | null, request_id?: string, headers?: Record<string, string>}} Round
 */

/**
 * @typedef {ReplyStart | Round
 *   | {type: "reply_retry", attempt: number, delay_ms: number, error: Failure}
 *   | {type: "reply_approval", tool_use_id: string, name: string}
 *   | {type: "reply_tool_run", tool_use_id: string}
 *   | {type: "reply_tool_result", tool_use_id: string} & ToolResult
 *   | {type: "reply_end"} & Ending
 *   | {type: "message_start", message?: Message & {usage?: Record<string, any>}}
 *   | {type: "content_block_start", index: number, content_block: Block}
 *   | {type: "content_block_delta", index: number, delta: Block}
 *   | {type: "content_block_stop", index: number, incomplete?: boolean}
 *   | {type: "message_delta", delta?: Partial<Summary>, usage?: Record<string, any>}
 *   | {type: "error", error?: Failure}
 *   | {type: "message_stop" | "ping"}
 * } ReplyEvent
 */

/** @typedef {"open" | "quiet" | "reconnecting"} Link "quiet": the connection lives, but only heartbeats come. */

/**
 * Where a stream delivers.
 * @typedef {object} Sink
 * @property {(event: ReplyEvent) => void} event Each event once, in order, from `reply_start` to `reply_end`.
 * @property {(state: Link) => void} connection
 * @property {(reply: StoredReply) => void} replace The server kept less than was delivered: show this instead.
 */

export {};
