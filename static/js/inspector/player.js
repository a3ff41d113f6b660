/**
 * Something that can be played: timed steps, which can only be taken in order.
 * @typedef {object} Track
 * @property {number} length
 * @property {(index: number) => number} msAt Never decreases.
 * @property {(from: number, to: number) => void} take Takes the steps from one position to another.
 * @property {() => void} rewind Forgets the steps taken.
 */

/** Plays a track at any speed, and fires `change` after each move. */
export class Player extends EventTarget {
  /** How many steps have been taken. */
  position = 0;
  ms = 0;
  speed = 1;
  #frame = 0;
  #track;

  /** @param {Track} track */
  constructor(track) {
    super();
    this.#track = track;
  }

  get playing() {
    return this.#frame !== 0;
  }

  get atEnd() {
    return this.position >= this.#track.length;
  }

  get duration() {
    return this.#msAfter(this.#track.length);
  }

  play() {
    this.pause();
    if (this.atEnd) this.seek(0);
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      this.seekTime(this.ms + (now - before) * this.speed);
      before = now;
      if (this.atEnd) this.pause();
      else this.#frame = requestAnimationFrame(tick);
    };
    this.#frame = requestAnimationFrame(tick);
    this.#changed();
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.#changed();
  }

  step() {
    this.pause();
    this.seek(this.atEnd ? 1 : this.position + 1);
  }

  /** Pauses at the next step after which `arrived` turns true, going round once. Says whether there was one.
   * @param {() => boolean} arrived */
  skipTo(arrived) {
    this.pause();
    const { length } = this.#track;
    const origin = this.position;
    for (let taken = 1, was = arrived(); taken <= length + 1; taken++) {
      this.#moveTo((origin + taken) % (length + 1));
      const is = arrived();
      if (is && !was) break;
      was = is;
    }
    this.seek(this.position);
    return arrived();
  }

  /** @param {number} position */
  seek(position) {
    this.#moveTo(Math.min(position, this.#track.length));
    this.ms = this.#msAfter(this.position);
    this.#changed();
  }

  /** @param {number} ms */
  seekTime(ms) {
    let position = ms < this.ms ? 0 : this.position;
    while (position < this.#track.length && this.#track.msAt(position) <= ms) position++;
    this.#moveTo(position);
    this.ms = Math.min(ms, this.duration);
    this.#changed();
  }

  /** @param {number} position */
  #moveTo(position) {
    if (position < this.position) {
      this.#track.rewind();
      this.position = 0;
    }
    if (position > this.position) this.#track.take(this.position, position);
    this.position = position;
  }

  /** @param {number} position */
  #msAfter(position) {
    return position ? this.#track.msAt(position - 1) : 0;
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
