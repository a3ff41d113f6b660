const FIRST_DELAY_MS = 250;
const LONGEST_DELAY_MS = 5000;

/**
 * Settles at the first of: the page being shown or hidden, the network returning, and `signal`.
 * @param {AbortSignal} signal
 */
function change(signal) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    if (signal.aborted) resolve(null);
    signal.addEventListener("abort", resolve, listening);
    document.addEventListener("visibilitychange", resolve, listening);
    addEventListener("online", resolve, listening);
  }).then(() => listening.abort());
}

/** Waits longer with each failure in a row, but no longer than it takes for prospects to change.
 * @param {number} failures */
export function backoff(failures) {
  const delay = Math.min(FIRST_DELAY_MS * 2 ** (failures - 1), LONGEST_DELAY_MS);
  // Jitter, so that a restarted server is not met by every page at once.
  return change(AbortSignal.timeout(Math.round(delay * (0.75 + Math.random() / 4))));
}

/** @param {AbortSignal} signal Ends the wait early. */
export async function untilShown(signal) {
  while (document.hidden && !signal.aborted) await change(signal);
}
