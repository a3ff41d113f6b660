// A block of code with its label and buttons, or the picture that it describes.
import { copyText } from "../ui/clipboard.js";
import { element } from "../ui/dom.js";
import { download } from "../ui/download.js";
import { icon } from "../ui/icon.js";
import { lazy } from "./lazy.js";
import { Lines } from "./lines.js";
import { formula, isFormula } from "./math.js";

const highlighting = lazy(() => import("./highlight.js"));
const diagrams = lazy(() => import("./diagram.js"));
/** @type {Map<string, ReturnType<typeof lazy<import("./highlight.js").Highlighter | undefined>>>} */
const highlighters = new Map();

export class Code {
  #block;
  #language;
  #lines;
  /** The source that the picture was asked for. */
  #pictured = "";
  /** @type {Element | undefined} */
  #picture;

  /** @param {HTMLElement} block @param {string} language */
  constructor(block, language) {
    const code = element("code");
    const name = this.#language = language.toLowerCase();
    this.#block = block;
    this.#lines = new Lines(code);

    // The label is drawn by CSS, so that it is not part of a selection or of the text.
    const bar = element(
      "div",
      { className: "bar" },
      button("Copy code", "copy", (pressed) => copyText(this.text, pressed)),
      button(
        "Download code",
        "download",
        () => highlighting(({ fileName }) => download(fileName(name), this.text)),
      ),
    );
    bar.dataset.language = language || "text";
    block.dir = "ltr";
    block.append(bar, element("pre", { tabIndex: 0 }, code));

    if (!name || name === "mermaid") return;
    const load = async () => (await import("./highlight.js")).Highlighter.for(name);
    if (!highlighters.has(name)) highlighters.set(name, lazy(load));
    highlighters.get(name)?.((highlighter) => highlighter && this.#lines.colour(highlighter));
  }

  get text() {
    return this.#lines.text;
  }

  /** @param {string} text @param {import("./parser.js").Phase} phase */
  show(text, phase) {
    this.#lines.show(text);
    const source = phase === "ended" ? text : "";
    if (source === this.#pictured) return;
    this.#pictured = source;
    this.#showPicture(undefined);
    this.#block.classList.remove("undrawn");
    if (!source) return;
    if (this.#language === "math" && isFormula(`$$${source}$$`)) this.#showPicture(formula(`$$${source}$$`));
    if (this.#language !== "mermaid") return;
    diagrams(async ({ diagram }) => {
      const picture = await diagram(source);
      if (source !== this.#pictured) return;
      this.#showPicture(picture);
      this.#block.classList.toggle("undrawn", !picture);
    });
  }

  /** @param {Element | undefined} picture */
  #showPicture(picture) {
    this.#picture?.remove();
    this.#picture = picture && this.#block.appendChild(picture);
    this.#block.classList.toggle("pictured", Boolean(picture));
  }
}

/** @param {string} label @param {"copy" | "download"} name @param {(button: HTMLElement) => void} press */
function button(label, name, press) {
  const made = element("button", { type: "button", ariaLabel: label, title: label }, icon(name));
  made.onclick = () => press(made);
  return made;
}
