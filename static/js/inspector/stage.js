import { FollowScroll } from "../follow-scroll.js";
import { ReplyView } from "../reply/view.js";
import { find } from "../ui/dom.js";

/** A scrolling box that shows one reply at a time, and follows it as it grows. */
export class Stage {
  /** @param {HTMLElement} scroller Holds one child, `.stage`. */
  constructor(scroller) {
    this.scroller = scroller;
    this.content = find(scroller, ".stage");
    this.scroll = new FollowScroll(scroller, this.content);
  }

  /** Puts a new, empty reply in place of the last. @param {ConstructorParameters<typeof ReplyView>[0]} [options] */
  newReply(options) {
    const view = new ReplyView(options);
    this.content.replaceChildren(view.element);
    this.scroll.toEnd();
    return view;
  }
}
