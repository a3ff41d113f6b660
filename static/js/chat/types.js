// What the HTTP API gives the chat page; docs/api.md describes each field.

/** @typedef {{id: string, name: string, media_type: string, size: number}} StoredFile */

/** @typedef {"web_search" | "web_fetch" | "code_execution" | "tools"} Switch */

/**
 * Null or absent means the default.
 * @typedef {{model?: string | null, system?: string | null, effort?: string | null, max_tokens?: number | null}
 *   & {[name in Switch]?: boolean | null}} Settings
 */

/**
 * @typedef {object} Turn
 * @property {string} id Empty until the server has taken the turn.
 * @property {string | null} parent_id
 * @property {"user" | "assistant"} role
 * @property {string[]} siblings Every version of this turn, itself included.
 * @property {string} text
 * @property {StoredFile[]} files
 * @property {import("../stream/events.js").StoredReply | null} reply
 */

/** @typedef {{id: string, title: string, pinned: boolean, archived: boolean, project_id: string | null}} Heading */

/** @typedef {Heading & {settings: Settings, cost: number | null, earlier: number, turns: Turn[]}} StoredConversation */

/** @typedef {{turn_id: string | null, snippet: {text: string, match: boolean}[]}} Hit */

/** @typedef {Heading & {updated_at: number, running: string | null, asking: boolean, hit?: Hit}} Listed */

/** @typedef {{conversations: Listed[], next: string | null}} ListPage */

/** @typedef {{id: string, name: string, instructions: string, files: StoredFile[]}} Project */

/**
 * @typedef {object} Model
 * @property {string} id
 * @property {string} name
 * @property {number | null} max_input_tokens
 * @property {number | null} max_tokens
 * @property {string[]} efforts
 * @property {string[]} server_tools
 */

/**
 * @typedef {object} Upstream
 * @property {boolean} demo
 * @property {"environment" | "saved" | "demo"} source
 * @property {string} base_url
 * @property {boolean} bearer
 * @property {boolean} editable
 * @property {{title: string, text: string}[]} demo_prompts
 */

export {};
