// Each check returns the first text for which its property fails, with both sides, or else null.
import { markdownIt } from "/static/vendor/markdown.js";
import * as generate from "./generate.js";
import { atOnce, quiet, streamed } from "./harness.js";

const plain = markdownIt({ linkify: true });

const TEXTS = {
  soup: (random) => generate.soup(random, true),
  plainSoup: (random) => generate.soup(random, false),
  prose: generate.prose,
  short: (random) => generate.document(random, 2),
  long: (random) => generate.document(random, 60),
};

function difference(text, ours, theirs) {
  if (ours === theirs) return null;
  let at = 0;
  while (ours[at] === theirs[at]) at++;
  const near = (side) => side.slice(Math.max(0, at - 150), at + 150);
  return { text: text.slice(0, 2000), ours: near(ours), theirs: near(theirs) };
}

export async function cutMatchesWhole(text, random) {
  const cut = await streamed(random.cut(text, Math.ceil(text.length / 300) * random.pick([1, 4, 30])));
  const whole = atOnce(text);
  if (cut.innerHTML !== whole.innerHTML) await quiet(cut.parentNode);
  return difference(text, cut.innerHTML, whole.innerHTML);
}

/** No frame shows a character that the next one takes back. */
export async function onlyGrows(text, random) {
  const frames = [];
  const element = await streamed(random.cut(text, 2), ({ textContent }) => frames.push(textContent));
  frames.push(element.textContent);
  const at = frames.findIndex((frame, index) => index && !frame.startsWith(frames[index - 1].trimEnd()));
  return at < 0 ? null : difference(text, frames[at - 1], frames[at]);
}

export function matchesMarkdownIt(text) {
  return difference(text, outlineOfNodes(atOnce(text)), outlineOfTokens(plain.parse(text, {})));
}

/** Structure and text, in a form that both sides can give. */
function outlineOfTokens(tokens) {
  return tokens.map((token) => {
    const { type, tag, nesting, content } = token;
    if (type === "inline") return outlineOfTokens(token.children);
    if (type === "text") return content;
    if (type === "code_inline") return `<code>${content}</>`;
    if (tag === "code") return `<pre>${content.replace(/\n$/, "")}</>`;
    if (tag === "tbody") return "";
    const href = token.attrGet("href")?.match(/^https:.*/)?.[0];
    const detail = href ?? token.attrGet("start") ?? token.attrGet("style")?.split(":")[1] ?? "";
    return (nesting >= 0 ? `<${tag}${detail}>` : "") + (nesting <= 0 ? "</>" : "");
  }).join("");
}

function outlineOfNodes(parent) {
  return [...parent.childNodes].map((node) => {
    if (node instanceof Text) return node.data;
    if (node.matches(".code")) return `<pre>${node.textContent}</>`;
    if (node.matches(".group, .piece, .table, tbody")) return outlineOfNodes(node);
    const detail = node.getAttribute("href") ?? node.getAttribute("start") ??
      node.className.replace("long", "");
    return `<${node.localName.replace("div", "p")}${detail}>${outlineOfNodes(node)}</>`;
  }).join("");
}

/** Tries a property on `count` generated texts of a kind, or on each of a list of texts. */
export async function check(property, texts, count = texts.length, firstSeed = 0) {
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const random = new generate.Random(seed);
    const failure = await property(Array.isArray(texts) ? texts[seed] : TEXTS[texts](random), random);
    document.querySelector("#content").replaceChildren();
    if (failure) return { seed, ...failure };
  }
  return null;
}
