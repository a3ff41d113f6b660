import { drawIcons } from "../ui/icon.js";
import { find } from "../ui/dom.js";
import { Faults } from "./faults.js";
import { acceptRecordings } from "./intake.js";
import { Pipeline } from "./pipeline.js";
import { Race } from "./race.js";

drawIcons(document);
new Race(find(document, "[data-bench=race]"));
new Faults(find(document, "[data-bench=break]"));
const pipeline = new Pipeline(find(document, "[data-bench=bytes]"));

acceptRecordings((file) => {
  location.hash = "bytes";
  pipeline.open(file);
});

function showBench() {
  const links = [...document.querySelectorAll("nav a")].map((
    link,
  ) => /** @type {HTMLAnchorElement} */ (link));
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    find(document, `[data-bench=${link.hash.slice(1)}]`).hidden = link !== current;
  }
}

addEventListener("hashchange", showBench);
showBench();
