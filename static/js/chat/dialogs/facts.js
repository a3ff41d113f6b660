import { element } from "../../ui/dom.js";

/** The rows of a description list. @param {[string, Node | string][]} pairs */
export const facts = (pairs) =>
  pairs.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
