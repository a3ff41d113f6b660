import { ApiError } from "../ui/api.js";

/** The server sends a heartbeat at least every 15 s, so this much silence is a dead connection. */
const SILENCE_MS = 35_000;
const CHECK_MS = 5000;

const QUICK_MS = 12;
const QUICK_READS = 12;
const BACKLOG_BYTES = 32_000;
/** Just over the Markdown renderer's interval, so that it paints each read as it comes. */
const REST_MS = 34;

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
    const response = await fetch(url, { ...init, cache: "no-store", signal: connection.signal });
    if (!response.ok) throw await ApiError.from(response);
    if (!response.body || !response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
      throw new TypeError("Something else answered, such as a network's sign-in page");
    }
    opened();
    await readPaced(response.body.getReader(), (bytes) => {
      heardAt = Date.now();
      read(bytes);
    });
  } finally {
    clearInterval(watchdog);
    connection.abort();
  }
}

/**
 * Each read wakes the main thread, so a stream that outruns the screen is left to gather between reads.
 * A slower one, a reply's first words and a backlog are read at once.
 * @param {ReadableStreamDefaultReader<Uint8Array>} reader @param {(bytes: Uint8Array) => void} read
 */
async function readPaced(reader, read) {
  for (let quickReads = 0;;) {
    const askedAt = performance.now();
    const { done, value } = await reader.read();
    if (done) return;
    const quick = performance.now() - askedAt < QUICK_MS && value.length < BACKLOG_BYTES;
    quickReads = quick ? quickReads + 1 : 0;
    const rest = quickReads > QUICK_READS && new Promise((resolve) => setTimeout(resolve, REST_MS));
    read(value);
    await rest;
  }
}
