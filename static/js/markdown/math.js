import { element } from "../ui/dom.js";
import { lazy } from "./lazy.js";

const MAX_FORMULA_CHARS = 4000;
/** No huge sizes, and no links or images. */
const OPTIONS = { maxSize: 20, trust: false, strict: false };
/** Macros and column counts let a few characters ask for any amount of work. */
const UNBOUNDED =
  /\\(?:[gex]?def|(?:future)?let|(?:new|renew|provide)command)(?![a-z])|align(?:ed)?at\*?\}\s*\{(?!\d\d?\})/i;

const typesetting = lazy(async () => {
  const href = import.meta.resolve("../../vendor/katex/katex.css");
  const styled = new Promise((onload, onerror) => {
    document.head.append(element("link", { rel: "stylesheet", href, onload, onerror }));
  });
  const [{ katex }] = await Promise.all([import("../../vendor/katex.js"), styled]);
  return katex;
});

/** Whether a block's source is closed, and short enough to typeset. @param {string} source */
export function isFormula(source) {
  return source.length <= MAX_FORMULA_CHARS && /^(?:\$\$[^]+\$\$|\\\[[^]+\\\])$/.test(source);
}

/** An element that shows the source until it is typeset, and for good if it cannot be.
 * @param {string} source With its delimiters. */
export function formula(source) {
  const displayMode = /^(?:\$\$|\\\[)/.test(source);
  const delimiter = displayMode || source[0] === "\\" ? 2 : 1;
  const made = element("span", { className: displayMode ? "math display" : "math", dir: "ltr" }, source);
  if (displayMode) made.tabIndex = 0; // A wide one scrolls, which a keyboard must be able to do.
  if (UNBOUNDED.test(source)) return made;
  typesetting((katex) => {
    const macros = { "\\pmb": "\\boldsymbol" }; // It sets a style attribute, which a content policy may refuse.
    try {
      katex.render(source.slice(delimiter, -delimiter), made, { ...OPTIONS, displayMode, macros });
    } catch {
      made.textContent = source; // Deep nesting ends in a RangeError rather than a ParseError.
    }
  });
  return made;
}
