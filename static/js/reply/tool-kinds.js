// How each kind of tool call and result is put into words and nodes. What is not known here shows as JSON.
import { element } from "../ui/dom.js";
import { plural } from "../ui/format.js";
import { prettyJson, spaced } from "./format.js";
import { pageLine } from "./links.js";

/** @import { Block, ToolResult } from "../stream/events.js" */
/** @import { IconName } from "../ui/icon.js" */
/** @typedef {{icon: IconName, title: string, subject?: string, code?: string}} Kind Both name input fields. */
/** @typedef {{note?: string, nodes: Node[], failed?: boolean}} Outcome */

/** @type {Map<string, Kind>} */
const SERVER_TOOLS = new Map([
  ["web_search", { icon: "search", title: "Web search", subject: "query" }],
  ["web_fetch", { icon: "globe", title: "Web page", subject: "url" }],
  ["code_execution", { icon: "terminal", title: "Code", subject: "code", code: "code" }],
  ["bash_code_execution", { icon: "terminal", title: "Command", subject: "command", code: "command" }],
  ["text_editor_code_execution", { icon: "file-text", title: "File", subject: "path", code: "file_text" }],
  ["tool_search_tool_bm25", { icon: "search", title: "Tool search", subject: "query" }],
  ["tool_search_tool_regex", { icon: "search", title: "Tool search", subject: "pattern" }],
  ["tool_search", { icon: "search", title: "Tool search" }],
  ["advisor", { icon: "brain", title: "Advisor" }],
]);

/** What the server tells the model, and stores, when the user says no. */
const DENIAL = "The user denied this call.";
const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;

/** @param {Block} call @returns {Kind} */
export function kindOf({ type, name = "Tool", server_name }) {
  const known = type === "server_tool_use" && SERVER_TOOLS.get(name);
  return known || { icon: "wrench", title: server_name ? `${server_name}: ${name}` : name };
}

/** Labelled text that scrolls when it is long; nothing if there is no text.
 * @param {string} label @param {unknown} text */
export function section(label, text) {
  if (!text) return [];
  const content = element("pre", { tabIndex: 0, role: "group", ariaLabel: label }, String(text).trimEnd());
  return [element("div", { className: "card-label", ariaHidden: "true" }, label), content];
}

/** Escapes the characters that take no room or reorder others: what is approved must be what is seen.
 * @param {string} json */
function revealed(json) {
  /** @param {string} unit */
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(/\p{Cf}/gu, (hidden) => hidden.split("").map(escape).join(""));
}

/** A call's input: a line for the card's head, and all of it for the body. @param {Kind} kind @param {any} input */
export function describeInput({ subject, code }, input) {
  const values = subject ? [input[subject] ?? ""] : Object.values(input);
  const line = values.map((value) => typeof value === "string" ? value.trim() : JSON.stringify(value)).join(
    ", ",
  );
  const { [code ?? ""]: source, ...rest } = input;
  const fields = Object.keys(rest).length ? revealed(prettyJson(rest)) : "";
  return {
    line: line.slice(0, 200),
    nodes: [...section("Input", fields), ...section(fields ? "Content" : "Input", source)],
  };
}

/** @param {ToolResult} result @returns {Outcome} */
export function describeResult({ content, is_error }) {
  const parts = [content ?? []].flat();
  if (parts.length && parts.every((part) => part?.type === "web_search_result")) {
    const pages = parts.map(({ url, title }) => element("li", {}, pageLine(url, title)));
    return { note: plural(pages.length, "result"), nodes: [element("ul", { className: "pages" }, ...pages)] };
  }
  if (is_error && parts[0]?.text === DENIAL) return { note: "Denied", nodes: [] };
  const outcomes = parts.map((part) => describePart(part, is_error ? "Error" : "Result"));
  return {
    note: outcomes[0]?.note ?? (is_error ? "Failed" : parts.length ? "Done" : "No results"),
    nodes: outcomes.flatMap((outcome) => outcome.nodes),
    failed: is_error || outcomes.some((outcome) => outcome.failed),
  };
}

/** @param {any} part @param {string} label @returns {Outcome} */
function describePart(part, label) {
  if (typeof part === "string") return { nodes: section(label, part) };
  if (part?.error_code) {
    const reason = spaced(part.error_code);
    return { note: `Failed: ${reason}`, nodes: section("Error", part.error_message ?? reason), failed: true };
  }
  switch (part?.type) {
    case "text":
    case "advisor_result":
      return { nodes: section(label, part.text) };
    case "image":
      if (!IMAGE_TYPES.test(part.source?.media_type) || !part.source.data) break;
      return { note: "Image", nodes: [image(part.source)] };
    case "web_fetch_result": {
      const { title, source } = part.content ?? {};
      return {
        nodes: [pageLine(part.url, title), ...section("Text", source?.type === "text" && source.data)],
      };
    }
    case "code_execution_result":
    case "bash_code_execution_result":
    case "encrypted_code_execution_result":
      return describeRun(part);
    case "text_editor_code_execution_view_result":
      return { note: "Read", nodes: section("Content", part.file_type === "text" && part.content) };
    case "text_editor_code_execution_create_result":
      return { note: part.is_file_update ? "Replaced" : "Created", nodes: [] };
    case "text_editor_code_execution_str_replace_result":
      return { note: "Edited", nodes: section("Change", part.lines?.join("\n")) };
    case "tool_search_tool_search_result": {
      const names = (part.tool_references ?? []).map((/** @type {Block} */ found) => found.tool_name);
      return { note: plural(names.length, "tool"), nodes: section("Found", names.join("\n")) };
    }
  }
  return { nodes: section(label, prettyJson(part)) };
}

/** @param {Block} run @returns {Outcome} */
function describeRun({ stdout, stderr, return_code, content }) {
  const files = (content ?? []).map((/** @type {Block} */ file) => file.file_id).join("\n");
  const nodes = [...section("Output", stdout), ...section("Errors", stderr), ...section("Files made", files)];
  return return_code ? { note: `Exit code ${return_code}`, nodes, failed: true } : { nodes };
}

/** @param {{media_type: string, data: string}} source */
function image({ media_type, data }) {
  return element("img", { alt: "Image from the tool", src: `data:${media_type};base64,${data}` });
}
