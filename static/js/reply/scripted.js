/** @import { Message } from "../stream/events.js" */

/** Whether the mock wrote it, as in the demo, so that nobody paid for it. @param {Message} [message] */
export const isScripted = (message) => /^msg_mock/.test(message?.id ?? "");
