import { find } from "../ui/dom.js";
import { drawIcons } from "../ui/icon.js";
import { startBenches } from "./benches.js";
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

startBenches();
