import { Player } from "../inspector/player.js";
import { Stage } from "../inspector/stage.js";
import { transport } from "../inspector/transport.js";
import { find } from "../ui/dom.js";
import { formatCount } from "../ui/format.js";
import { drawColumns } from "./columns.js";
import { Reading } from "./reading.js";
import { readRecording } from "./recording.js";
import { SAMPLE } from "./sample.js";
import { Wire } from "./wire.js";

/** @import { Track } from "../inspector/player.js" */

const READ_MS = 125;
/** A recording that is opened gets the read size that plays it in about this many reads. */
const READS_TO_PLAY = 64;
const LONGEST_WALK = 1000;

/** What a recording must hold for each moment to come, and how it is known when it does.
 * @type {Record<string, {needs: RegExp, at: (reading: Reading) => boolean}>} */
const MOMENTS = {
  event: { needs: /data:/, at: (reading) => reading.splitsEvent },
  character: { needs: /\P{ASCII}/u, at: (reading) => reading.splitsCharacter },
  tool: { needs: /"partial_json": ?"[^"]/, at: (reading) => reading.toolInput.size > 0 },
};

/** Bytes to pixels: a recording, cut into reads of any size and played through every stage. @implements {Track} */
export class Pipeline {
  #root;
  #stage;
  #size;
  #note;
  #wire = new Wire(SAMPLE);
  #reading;
  #player = new Player(this);

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#stage = new Stage(find(root, ".rendered"));
    this.#size = find(root, "[name=size]", HTMLInputElement);
    this.#note = find(root, ".verdict");
    this.#reading = this.#newReading();

    const place = () =>
      `${formatCount(this.#reading.offset)} of ${formatCount(this.#wire.bytes.length)} bytes`;
    const controls = transport(this.#player, place);
    controls.append(find(root, ".slider"));
    find(root, ".pipeline-transport").append(controls);

    this.#player.addEventListener(
      "change",
      () => drawColumns(root, this.#wire, this.#reading, this.#readSize),
    );
    this.#size.addEventListener("input", () => this.#recut(this.#reading.offset));
    for (const button of find(root, ".moments").querySelectorAll("button")) {
      button.addEventListener("click", () => this.#skipTo(button));
    }
    this.#recut(0);
  }

  /** Plays a saved stream, or says why it cannot. @param {File} file */
  async open(file) {
    try {
      this.#wire = new Wire(await readRecording(file));
    } catch (error) {
      return this.#say(/** @type {Error} */ (error).message, true);
    }
    this.#say(file.name);
    this.#size.valueAsNumber = Math.round(Math.log2(this.#wire.bytes.length / READS_TO_PLAY));
    this.#recut(0);
    this.#player.play();
  }

  get length() {
    return Math.ceil(this.#wire.bytes.length / this.#readSize);
  }

  /** @param {number} index */
  msAt(index) {
    return (index + 1) * READ_MS;
  }

  /** A long jump is one read, which comes to the same. @param {number} from @param {number} to */
  take(from, to) {
    const merged = to - from > LONGEST_WALK ? to - from : 1;
    for (let position = from; position < to; position += merged) this.#reading.read(merged * this.#readSize);
  }

  rewind() {
    this.#reading = this.#newReading();
  }

  get #readSize() {
    return 2 ** this.#size.valueAsNumber;
  }

  /** @param {string} words */
  #say(words, failed = false) {
    this.#note.textContent = words;
    this.#note.classList.toggle("problem", failed);
  }

  #newReading() {
    return new Reading(this.#wire, this.#stage.newReply({ replay: true }));
  }

  /** Reads again, in reads of the chosen size, as far as `offset`. @param {number} offset */
  #recut(offset) {
    const size = `${formatCount(this.#readSize)} B`;
    find(this.#root, ".read-size").textContent = this.#size.ariaValueText = size;
    this.#player.seek(0);
    this.rewind();
    this.#player.seek(offset === this.#wire.bytes.length ? this.length : Math.floor(offset / this.#readSize));
  }

  /** Large reads may step over every such moment, so it shrinks them until one is met.
   * @param {HTMLButtonElement} button */
  #skipTo(button) {
    const { needs, at } = MOMENTS[button.value];
    if (!needs.test(this.#wire.text(0, Infinity))) {
      return this.#say(`This recording has no ${button.textContent?.toLowerCase()}.`);
    }
    while (!this.#player.skipTo(() => at(this.#reading)) && this.#readSize > 1) {
      this.#size.valueAsNumber = Math.floor(this.#size.valueAsNumber / 2);
      this.#recut(this.#reading.offset);
    }
  }
}
