export { default as markdownIt } from "markdown-it";
export { default as cjkFriendly } from "markdown-it-cjk-friendly";
