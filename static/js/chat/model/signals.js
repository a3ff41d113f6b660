import { Signal } from "../../ui/signal.js";

/** Another conversation is on the page. */
export const opened = new Signal();

/** The open conversation's turns, title, settings or state are different. */
export const changed = new Signal();

/** The open conversation's draft is different. */
export const drafted = new Signal();

/** The server has taken a turn from this tab. */
export const asked = new Signal();

/** A live reply is over; the detail is its status. @type {Signal<string>} */
export const replyEnded = new Signal();

/** This tab changed something on the server, which its lists and other tabs should hear of. */
export const saved = new Signal();

/** The upstream, its models or the projects were read anew. */
export const catalogLoaded = new Signal();

/** The projects were read anew, so one that is not among them is gone. */
export const projectsLoaded = new Signal();
