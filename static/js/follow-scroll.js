/** How far from the end still counts as being there. */
const SLACK_PX = 4;
const UP_KEYS = new Set(["ArrowUp", "PageUp", "Home"]);

/** Keeps the end of growing content in view, until the reader scrolls up and again once they are back. */
export class FollowScroll {
  #scroller;
  #onChange;
  #following = true;
  /** Where the scroller was last seen or put. */
  #top = 0;

  /**
   * @param {HTMLElement} scroller
   * @param {HTMLElement} content Its child that grows.
   * @param {{onChange?: (following: boolean) => void}} [options]
   */
  constructor(scroller, content, { onChange } = {}) {
    this.#scroller = scroller;
    this.#onChange = onChange;
    scroller.style.overflowAnchor = "none";
    scroller.style.willChange = "transform"; // In its own layer, growth costs the rest of the page less.

    // Sizes are reported after layout and before paint, so late images and fonts never show the view lagging.
    const sizes = new ResizeObserver(() => {
      if (this.#following || scroller.scrollHeight <= scroller.clientHeight) this.toEnd();
    });
    sizes.observe(content);
    sizes.observe(scroller);

    // A scroll made during a frame asks for one more, to send its event. Made with the change, it shares a frame.
    new MutationObserver(() => {
      if (this.#following) this.#notice();
      if (this.#following) this.#jump();
    }).observe(content, { subtree: true, childList: true, characterData: true });

    // A jump would cancel a smooth scroll that has only begun, so the reader's intent is enough to let go.
    const passive = { passive: true };
    scroller.addEventListener("scroll", () => this.#notice(), passive);
    scroller.addEventListener("wheel", (event) => {
      if (event.deltaY < -Math.abs(event.deltaX) && !event.ctrlKey) this.#letGo();
    }, passive);
    scroller.addEventListener("keydown", (event) => UP_KEYS.has(event.key) && this.#letGo());
  }

  get following() {
    return this.#following;
  }

  /** Goes to the end and follows from there. */
  toEnd() {
    this.#set(true);
    this.#jump();
  }

  /** Stops following, as before scrolling to an earlier place. */
  release() {
    this.#set(false);
  }

  /** Runs a change above the view, such as adding older content, and keeps the view still.
   * @param {() => void} change */
  keepPlace(change) {
    const fromEnd = this.#scroller.scrollHeight - this.#scroller.scrollTop;
    change();
    this.#jump(this.#scroller.scrollHeight - fromEnd);
  }

  #jump(top = this.#scroller.scrollHeight) {
    this.#scroller.scrollTop = top;
    this.#top = this.#scroller.scrollTop;
  }

  #letGo() {
    if (this.#top > 0) this.release();
  }

  #notice() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const fromEnd = scrollHeight - clientHeight - scrollTop;
    // Content that shrinks also moves the view up, but leaves it at the end.
    if (scrollTop < this.#top && fromEnd > 1) this.#set(false);
    else if (scrollTop > this.#top && fromEnd <= SLACK_PX) this.#set(true);
    this.#top = scrollTop;
  }

  /** @param {boolean} following */
  #set(following) {
    if (following === this.#following) return;
    this.#following = following;
    // The browser's own anchoring keeps a reader's place, but while we follow it would look like a scroll up.
    this.#scroller.style.overflowAnchor = following ? "none" : "auto";
    this.#onChange?.(following);
  }
}
