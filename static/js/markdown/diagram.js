// Laying out a graph can take any length of time, so it happens in a worker that can be ended.
import { element } from "../ui/dom.js";

const PATIENCE_MS = 20_000;
/** Any smaller, its labels could not be read, so it scrolls sideways instead. */
const LEAST_SCALE = 0.6;
const SCRIPT = import.meta.resolve("../markdown/diagram-worker.js"); // Right from a page's bundle too.
// @ts-ignore TypeScript's DOM library does not have Trusted Types. This policy allows the one address.
const policy = globalThis.trustedTypes?.createPolicy("markdown-diagram", { createScriptURL: () => SCRIPT });

/** @type {Worker | undefined} */
let worker;
/** @type {Promise<string | undefined>} */
let lastInLine = Promise.resolve(undefined);

/** The picture of a Mermaid source, if it has one. As an image it can neither run script nor fetch anything.
 * @param {string} source */
export async function diagram(source) {
  const svg = await (lastInLine = lastInLine.then(() => render(source)));
  if (!svg) return undefined;
  const [width, height] = /viewBox="\S+ \S+ (\S+) (\S+)"/.exec(svg)?.slice(1).map(Number) ?? [];
  const src = `data:image/svg+xml,${encodeURIComponent(svg.toWellFormed())}`;
  const image = element("img", { className: "diagram", alt: `Diagram: ${source}`, width, height, src });
  image.style.minWidth = `${width * LEAST_SCALE}px`;
  return element("div", { className: "picture", tabIndex: 0 }, image);
}

/** @param {string} source @returns {Promise<string | undefined>} */
function render(source) {
  const asked = worker ??= new Worker(policy?.createScriptURL("") ?? SCRIPT, { type: "module" });
  return new Promise((resolve) => {
    const timer = setTimeout(() => giveUp(), PATIENCE_MS);
    const giveUp = asked.onerror = () => {
      clearTimeout(timer);
      asked.terminate();
      resolve(worker = undefined);
    };
    asked.onmessage = ({ data }) => {
      clearTimeout(timer);
      resolve(data);
    };
    asked.postMessage(source);
  });
}
