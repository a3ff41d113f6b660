// Draws the first three columns of "Bytes to pixels". The fourth is the reply itself.
import { gistOf, typeOf } from "../inspector/events.js";
import { element, find } from "../ui/dom.js";
import { formatCount, plural } from "../ui/format.js";

/** @import { Reading } from "./reading.js" */
/** @import { Wire } from "./wire.js" */

const ROWS = 30;
const READ_BYTES = 120;
const TOOL_INPUT_CHARS = 400;

/** The latest rows of a list, newest first.
 * @param {HTMLElement} list @param {number} count @param {(index: number) => (Node | string)[]} content */
function showLatest(list, count, content) {
  const rows = Array.from({ length: Math.min(count, ROWS) }, (_, age) => {
    const number = element("span", { className: "muted" }, formatCount(count - age));
    return element("li", {}, number, element("span", {}, ...content(count - age - 1)));
  });
  list.replaceChildren(...rows);
}

/** @param {HTMLElement} box @param {string} words Empty when nothing waits. @param {(Node | string)[]} content */
function showWaiting(box, words, content) {
  box.classList.toggle("holding", words !== "");
  find(box, "p").textContent = words || "Nothing waits.";
  find(box, "pre").replaceChildren(...content);
}

/** @param {HTMLElement} root @param {Wire} wire @param {Reading} reading @param {number} readSize */
export function drawColumns(root, wire, { offset, events, toolInput }, readSize) {
  showLatest(find(root, ".reads"), Math.ceil(offset / readSize), (index) => {
    return wire.draw(index * readSize, Math.min(offset, (index + 1) * readSize), READ_BYTES);
  });

  const { start, end } = wire.characterAt(offset);
  const character = `${offset - start} of the ${end - start} bytes of “${wire.text(start, end)}”.`;
  showWaiting(find(root, ".split-character"), start < offset ? character : "", wire.draw(start, offset));

  const eventStart = wire.eventStart(offset);
  const leftover = `${plural(start - eventStart, "byte")}, no blank line yet.`;
  showWaiting(find(root, ".split-event"), eventStart < start ? leftover : "", wire.draw(eventStart, start));

  const json = [...toolInput.values()].join("\n");
  const shown = json.length > TOOL_INPUT_CHARS ? `…${json.slice(-TOOL_INPUT_CHARS)}` : json;
  showWaiting(find(root, ".tool-input"), json && "Waits for its block to stop.", [shown]);

  showLatest(find(root, ".parsed"), events.length, (index) => {
    return [element("b", {}, typeOf(events[index])), " ", gistOf(events[index])];
  });
}
