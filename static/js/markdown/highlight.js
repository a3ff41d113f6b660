// Colours code a line at a time with CodeMirror's modes, which carry their state from one line to the next.
import { findLanguage, StringStream } from "../../vendor/languages.js";

/** @typedef {import("@codemirror/streamparser").StreamParser<any>} Mode */

const INDENT = 4;
/** A mode may change state a few times without moving on. */
const MAX_STALLS = 10;
/** Our few classes, and the names that modes give to such tokens. Anything else gets no element. */
const STYLES = Object.entries({
  comment: /^(?:comment|lineComment|blockComment|docComment)/,
  string: /^(?:string|regexp|character|inserted|attributeValue|url|link)/,
  keyword: /^(?:keyword|\w+Keyword|modifier|tag|deleted|header|heading)/,
  constant: /^(?:number|integer|float|atom|bool|null|unit|meta|attribute|variableName\.(?:special|constant))/,
  name: /^(?:def|type|builtin|className|qualifier|variableName\.(?:definition|standard|function))/,
});
/** @type {Map<string | null, string>} */
const styleCache = new Map([[null, ""], ["string property", "name"]]);

/** @param {string | null} token */
function styleOf(token) {
  if (!styleCache.has(token)) {
    const [style] = STYLES.find(([, names]) => names.test(`${token}`)) ?? [""];
    styleCache.set(token, style);
  }
  return styleCache.get(token) ?? "";
}

export class Highlighter {
  #mode;
  #state;

  /** @param {Mode} mode @param {any} [state] */
  constructor(mode, state = mode.startState?.(INDENT) ?? {}) {
    this.#mode = mode;
    this.#state = state;
  }

  /** @param {string} name */
  static async for(name) {
    const mode = await findLanguage(name)?.load();
    return mode && new Highlighter(mode);
  }

  /** One for the first line of another block. */
  fresh() {
    return new Highlighter(this.#mode);
  }

  /** One that can try an unfinished line and leave this one as it is. */
  copy() {
    const state = this.#mode.copyState?.(this.#state) ?? Object.fromEntries(
      Object.entries(this.#state).map(([key, value]) => [key, Array.isArray(value) ? value.slice() : value]),
    );
    return new Highlighter(this.#mode, state);
  }

  /** Cuts the next line into runs of one style. @param {string} line */
  line(line) {
    /** @type {{text: string, style: string}[]} */
    const runs = [];
    const stream = new StringStream(line, INDENT, INDENT);
    try {
      if (!line) this.#mode.blankLine?.(this.#state, INDENT);
      for (let stalls = 0; !stream.eol() && stalls < MAX_STALLS; stream.start = stream.pos) {
        const start = stream.pos;
        const style = styleOf(this.#mode.token(stream, this.#state) ?? null);
        const text = line.slice(start, stream.pos);
        const last = runs.at(-1);
        stalls = text ? 0 : stalls + 1;
        if (last?.style === style) last.text += text;
        else if (text) runs.push({ text, style });
      }
    } catch {
      // Some modes throw on text that is not their language. The line then shows uncoloured.
    }
    return runs.map(({ text }) => text).join("") === line ? runs : [{ text: line, style: "" }];
  }
}

/** What a file in a language is called. @param {string} name */
export function fileName(name) {
  const passesForExtension = /^[a-z\d]{1,8}$/.test(name) && name !== "text";
  return `code.${findLanguage(name)?.extension ?? (passesForExtension ? name : "txt")}`;
}
