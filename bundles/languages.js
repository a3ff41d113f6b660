export { StringStream } from "@codemirror/streamparser";

/** Each language by the names that a fence may give it, of which the first is its file extension. */
const LANGUAGES = {
  "sh bash zsh shell console": async () => (await import("@codemirror/legacy-modes/mode/shell")).shell,
  "c h": async () => (await import("@codemirror/legacy-modes/mode/clike")).c,
  "cpp c++ cc hpp cxx arduino": async () => (await import("@codemirror/legacy-modes/mode/clike")).cpp,
  "cs csharp c#": async () => (await import("@codemirror/legacy-modes/mode/clike")).csharp,
  "clj clojure edn": async () => (await import("@codemirror/legacy-modes/mode/clojure")).clojure,
  "cmake": async () => (await import("@codemirror/legacy-modes/mode/cmake")).cmake,
  "cob cobol": async () => (await import("@codemirror/legacy-modes/mode/cobol")).cobol,
  "coffee coffeescript": async () =>
    (await import("@codemirror/legacy-modes/mode/coffeescript")).coffeeScript,
  "cr crystal": async () => (await import("@codemirror/legacy-modes/mode/crystal")).crystal,
  "css": async () => (await import("@codemirror/legacy-modes/mode/css")).css,
  "d": async () => (await import("@codemirror/legacy-modes/mode/d")).d,
  "dart": async () => (await import("@codemirror/legacy-modes/mode/clike")).dart,
  "diff patch": async () => (await import("@codemirror/legacy-modes/mode/diff")).diff,
  "dockerfile docker containerfile": async () =>
    (await import("@codemirror/legacy-modes/mode/dockerfile")).dockerFile,
  "elm": async () => (await import("@codemirror/legacy-modes/mode/elm")).elm,
  "erl erlang": async () => (await import("@codemirror/legacy-modes/mode/erlang")).erlang,
  "f90 fortran": async () => (await import("@codemirror/legacy-modes/mode/fortran")).fortran,
  "fs fsharp f#": async () => (await import("@codemirror/legacy-modes/mode/mllike")).fSharp,
  "feature gherkin": async () => (await import("@codemirror/legacy-modes/mode/gherkin")).gherkin,
  "glsl hlsl": async () => (await import("@codemirror/legacy-modes/mode/clike")).shader,
  "go golang": async () => (await import("@codemirror/legacy-modes/mode/go")).go,
  "groovy gradle": async () => (await import("@codemirror/legacy-modes/mode/groovy")).groovy,
  "hs haskell": async () => (await import("@codemirror/legacy-modes/mode/haskell")).haskell,
  "html vue svelte": async () => (await import("@codemirror/legacy-modes/mode/xml")).html,
  "http": async () => (await import("@codemirror/legacy-modes/mode/http")).http,
  "ini properties env dotenv cfg conf": async () =>
    (await import("@codemirror/legacy-modes/mode/properties")).properties,
  "java": async () => (await import("@codemirror/legacy-modes/mode/clike")).java,
  "jl julia": async () => (await import("@codemirror/legacy-modes/mode/julia")).julia,
  "js javascript mjs cjs node": async () =>
    (await import("@codemirror/legacy-modes/mode/javascript")).javascript,
  "json jsonc json5 jsonl": async () => (await import("@codemirror/legacy-modes/mode/javascript")).json,
  "jsx": async () => (await import("@codemirror/legacy-modes/mode/javascript")).javascript,
  "kt kotlin kts": async () => (await import("@codemirror/legacy-modes/mode/clike")).kotlin,
  "less": async () => (await import("@codemirror/legacy-modes/mode/css")).less,
  "lisp commonlisp elisp": async () => (await import("@codemirror/legacy-modes/mode/commonlisp")).commonLisp,
  "lua": async () => (await import("@codemirror/legacy-modes/mode/lua")).lua,
  "m matlab octave": async () => (await import("@codemirror/legacy-modes/mode/octave")).octave,
  "ml ocaml": async () => (await import("@codemirror/legacy-modes/mode/mllike")).oCaml,
  "mm objc objectivec objective-c": async () =>
    (await import("@codemirror/legacy-modes/mode/clike")).objectiveC,
  "nginx": async () => (await import("@codemirror/legacy-modes/mode/nginx")).nginx,
  "pas pascal delphi": async () => (await import("@codemirror/legacy-modes/mode/pascal")).pascal,
  "pl perl": async () => (await import("@codemirror/legacy-modes/mode/perl")).perl,
  "proto protobuf": async () => (await import("@codemirror/legacy-modes/mode/protobuf")).protobuf,
  "ps1 powershell pwsh": async () => (await import("@codemirror/legacy-modes/mode/powershell")).powerShell,
  "py python python3": async () => (await import("@codemirror/legacy-modes/mode/python")).python,
  "r": async () => (await import("@codemirror/legacy-modes/mode/r")).r,
  "rb ruby": async () => (await import("@codemirror/legacy-modes/mode/ruby")).ruby,
  "rs rust": async () => (await import("@codemirror/legacy-modes/mode/rust")).rust,
  "s asm assembly": async () => (await import("@codemirror/legacy-modes/mode/gas")).gas,
  "scala": async () => (await import("@codemirror/legacy-modes/mode/clike")).scala,
  "scm scheme racket": async () => (await import("@codemirror/legacy-modes/mode/scheme")).scheme,
  "scss": async () => (await import("@codemirror/legacy-modes/mode/css")).sCSS,
  "sql postgresql postgres psql mysql sqlite plsql tsql": async () =>
    (await import("@codemirror/legacy-modes/mode/sql")).pgSQL,
  "swift": async () => (await import("@codemirror/legacy-modes/mode/swift")).swift,
  "tcl": async () => (await import("@codemirror/legacy-modes/mode/tcl")).tcl,
  "tex latex math": async () => (await import("@codemirror/legacy-modes/mode/stex")).stex,
  "toml": async () => (await import("@codemirror/legacy-modes/mode/toml")).toml,
  "ts typescript": async () => (await import("@codemirror/legacy-modes/mode/javascript")).typescript,
  "tsx": async () => (await import("@codemirror/legacy-modes/mode/javascript")).typescript,
  "v verilog systemverilog": async () => (await import("@codemirror/legacy-modes/mode/verilog")).verilog,
  "vb vbnet vba": async () => (await import("@codemirror/legacy-modes/mode/vb")).vb,
  "vhd vhdl": async () => (await import("@codemirror/legacy-modes/mode/vhdl")).vhdl,
  "wat wasm": async () => (await import("@codemirror/legacy-modes/mode/wast")).wast,
  "xml svg plist": async () => (await import("@codemirror/legacy-modes/mode/xml")).xml,
  "yaml yml": async () => (await import("@codemirror/legacy-modes/mode/yaml")).yaml,
};

export const NAMES = Object.keys(LANGUAGES).map((names) => names.split(" ")[0]);

/** @param {string} name In lower case. */
export function findLanguage(name) {
  const found = Object.entries(LANGUAGES).find(([names]) => names.split(" ").includes(name));
  return found && { extension: found[0].split(" ")[0], load: found[1] };
}
