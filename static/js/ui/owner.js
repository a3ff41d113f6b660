// Whose page this is. Several members may take turns at one browser.

/** Empty on the pages that come before a sign-in. */
export const OWNER = document.documentElement.dataset.owner ?? "";

/** Whether this is the public demo. */
export const IS_VISITOR = OWNER.startsWith("visitor-");

const tabs = new BroadcastChannel("rillet-owner");

/** The name under which this owner's own things are kept in the browser. @param {string} name */
export const personal = (name) => `${OWNER}:${name}`;

let leaving = false;

/** The page comes back here after the sign-in. */
export function leaveForSignIn() {
  if (leaving) return; // Each further 401 would start the navigation over.
  leaving = true;
  location.replace(`/sign-in?${new URLSearchParams({ next: location.pathname + location.search })}`);
}

/** After a sign-in or sign-out, no tab goes on showing what it did, or sends it as someone else.
 * @param {string} destination */
export function changeOwner(destination) {
  tabs.postMessage(null);
  location.replace(destination);
}

tabs.addEventListener("message", () => OWNER && location.reload());
