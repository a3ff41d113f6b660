import { ApiError } from "../ui/api.js";

/** The server sends a heartbeat every 10 s, so this much silence is a dead connection. */
const SILENCE_MS = 35_000;
const CHECK_MS = 5000;

/**
 * Reads one response to its end. Throws ApiError when it is refused, and another error when it breaks or falls silent.
 * @param {string} url
 * @param {RequestInit} init
 * @param {AbortController} connection Hangs up.
 * @param {{opened: () => void, read: (bytes: Uint8Array) => void}} listener
 */
export async function readResponse(url, init, connection, { opened, read }) {
  // By the wall clock, which runs on while a laptop sleeps; and a read sets no timer of its own.
  let heardAt = Date.now();
  const watchdog = setInterval(() => Date.now() - heardAt > SILENCE_MS && connection.abort(), CHECK_MS);
  try {
    const headers = { ...init.headers, Prefer: "gather" }; // A write for each paint, not for each delta.
    const response = await fetch(url, { ...init, headers, cache: "no-store", signal: connection.signal });
    if (!response.ok) throw await ApiError.from(response);
    if (!response.body || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
      throw new TypeError("Something else answered, such as a network's sign-in page");
    }
    opened();
    const reader = response.body.getReader();
    for (let next; !(next = await reader.read()).done;) {
      heardAt = Date.now();
      read(next.value);
    }
  } finally {
    clearInterval(watchdog);
    connection.abort();
  }
}
