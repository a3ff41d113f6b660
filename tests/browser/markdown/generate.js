// Seeded Markdown: documents as models write them, and soup that tries every corner of the grammar.

export class Random {
  constructor(seed) {
    this.state = seed * 2654435761 + 1;
  }

  below(limit) {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0;
    return Math.floor(this.state / 2 ** 32 * limit);
  }

  pick(options) {
    return options[this.below(options.length)];
  }

  some(most, make) {
    return Array.from({ length: 1 + this.below(most) }, (_, index) => make(index));
  }

  cut(text, longest) {
    const deltas = [];
    for (let at = 0; at < text.length;) deltas.push(text.slice(at, at += 1 + this.below(longest)));
    return deltas;
  }
}

const WORDS = "the a stream of words runs on and. down, river 雨が 降る。 🌧 é load_file 2 List<String> 40%"
  .split(" ");
const SPANS = [
  "**bold text**",
  "*slanted*",
  "***both***",
  "~~gone~~",
  "`a * b`",
  "``a ` b``",
  "**with `code` in**",
  "[a link](https://example.com/a_(b))",
  '[**titled**](https://example.com "a title")',
  "<https://example.com/x>",
  "&amp;",
  "\\*",
  "2 * 3",
];
const CODE = [
  "def f(x):",
  '    return "a" + 1  # *b*',
  "",
  '"""',
  "/* c",
  "*/ if (a) {",
  "}",
  "\t`d` | e",
  "- f",
];
const LANGUAGES = ["", "python", "js", "rust", "sh", "html", "yaml", "unknown"];

/** Well-formed Markdown. `size` scales how long each block gets. */
export function document(random, size, depth = 0) {
  const text = (most) => random.some(most, () => random.pick(random.below(4) ? WORDS : SPANS)).join(" ");
  const inner = () => document(random, Math.ceil(size / 4), depth + 1);
  const hang = (marker, body) => marker + body.replaceAll("\n", `\n${" ".repeat(marker.length)}`);
  const item = () => `a ${text(6)}${random.below(4) ? "" : `\n\n${inner()}`}`;
  const row = () => `| ${text(2)} | ${text(5)} | ${random.below(999)} |`;
  const leaves = [
    () => `a ${text(12 * size)}`,
    () => random.some(size * 2, () => `a ${text(8)}`).join("\n"),
    () => `${"#".repeat(1 + random.below(4))} ${text(5)}`,
    () => "___",
    () =>
      ["````" + random.pick(LANGUAGES), ...random.some(size * 3, () => random.pick(CODE)), "````"].join("\n"),
    () => [row(), "|---|:-:|--:|", ...random.some(size * 2, row)].join("\n"),
  ];
  const containers = [
    () => random.some(size * 2, () => hang("- ", item())).join("\n"),
    () => random.some(size * 2, (index) => hang(`${index + 8}. `, item())).join(random.pick(["\n", "\n\n"])),
    () => `> ${inner().replaceAll("\n", "\n> ")}`,
  ];
  const kinds = depth < 3 ? [...leaves, ...containers] : leaves;
  return random.some(4, () => random.pick(kinds)()).join("\n\n");
}

const PREFIXES = [
  "",
  "",
  "",
  "> ",
  ">",
  "- ",
  "* ",
  "1. ",
  "12) ",
  " ",
  "  ",
  "   ",
  "    ",
  "\t",
  "-   ",
  "-\t",
];
const LINES = [
  ...[
    "",
    "",
    "",
    "",
    "text",
    "more text  ",
    "a\\",
    "# h",
    "---",
    "===",
    "***",
    "-",
    "1.",
    "```",
    "~~~ x|y",
    "````",
  ],
  ...[
    "a | b",
    "| a | b |",
    "|---|---|",
    "-|-",
    "| c |",
    "|:-:|",
    "*a",
    "b*",
    "**c",
    "d**",
    "`e",
    "f`",
    "~~g~~",
  ],
  ...[
    "[x]: https://example.com/x",
    "[y]:",
    "https://example.com/y",
    '"title"',
    "a [x] b",
    "[z][y]",
    "[",
    "](u)",
  ],
];
const DIALECT = [
  "$$",
  "\\[",
  "\\]",
  "$$\\a",
  "b$$ c",
  "$x$",
  "$5",
  "[x] done",
  "[ ] not",
  "a<br>b",
  "\r",
  '[y]: u "t',
];

/** Lines with any markers before them. `dialect` adds what plain markdown-it reads otherwise. */
export function soup(random, dialect) {
  const lines = dialect ? [...LINES, ...DIALECT] : LINES;
  let prefix = "";
  return random.some(30, () => {
    const change = random.below(6);
    if (change === 0) prefix = random.some(2, () => random.pick(PREFIXES)).join("");
    else if (change === 1) prefix = prefix.replace(/[^>\t]/g, " ") + random.pick(PREFIXES);
    else if (change > 2) prefix = prefix.replace(/[^>\t]/g, " ");
    return prefix + random.pick(lines);
  }).join("\n");
}

/** One paragraph, long enough to be cut into pieces, in which syntax opens and closes at random. */
export function prose(random) {
  const scraps = [...WORDS, ...WORDS, ...SPANS, ..."* ** ` [ ] [x] $ \\( _ ~~ |".split(" ")];
  const gaps = random.pick([[" "], [""], [" ", " ", "", "\n"]]);
  const text = random.some(2000, () => random.pick(scraps) + random.pick(gaps)).join("");
  return `a ${text}${random.pick(["", "\n===", "\n\n[x]: https://example.com", "|b\n-|-"])}`;
}
