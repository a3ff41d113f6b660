import { element } from "./dom.js";

/** The rows of a description list. @param {(Node | string)[][]} pairs Each a name and a value. */
export const facts = (pairs) =>
  pairs.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]);
