// What the rendering tests call inside the page.
import { MarkdownStream } from "/static/js/markdown/index.js";
import { md } from "/static/js/markdown/parser.js";

export const root = () => document.querySelector("#content").appendChild(document.createElement("div"));

/** A clock that moves only between deltas makes each paint whole in the next microtask, so every cut is a frame. */
function hurry() {
  let now = 0;
  performance.now = () => now;
  return () => now += 1000;
}
const skipAhead = hurry();

export async function paint(view, delta) {
  skipAhead();
  view.append(delta);
  await null;
}

export function atOnce(text) {
  const element = root();
  const view = new MarkdownStream(element);
  view.append(text);
  view.end();
  return element;
}

export async function streamed(deltas, onFrame = () => {}) {
  const element = root();
  const view = new MarkdownStream(element);
  for (const delta of deltas) {
    await paint(view, delta);
    onFrame(element);
  }
  view.end();
  return element;
}

/** Waits for jobs that were put off to a later task: timers run in order, and each rest sets the next. */
export async function quiet(element) {
  const before = element.innerHTML;
  for (let turn = 0; turn < 2; turn++) await new Promise((resolve) => setTimeout(resolve));
  if (element.innerHTML !== before) await quiet(element);
}

export function outsideMath(element) {
  const copy = element.cloneNode(true);
  for (const formula of copy.querySelectorAll(".math")) formula.remove();
  return copy.textContent;
}

/** The longest sources that markdown-it's two parsers are given while `text` arrives. */
export async function longestParse(view, text) {
  const longest = { block: 0, inline: 0 };
  for (const kind in longest) {
    md[kind].parse = function (source, ...rest) {
      longest[kind] = Math.max(longest[kind], source.length);
      Object.getPrototypeOf(this).parse.call(this, source, ...rest);
    };
  }
  for (const char of text) await paint(view, char);
  for (const kind in longest) delete md[kind].parse;
  return longest;
}

export { MarkdownStream };
