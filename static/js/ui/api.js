import { leaveForSignIn, OWNER } from "./owner.js";
import { noteRequest } from "./progress.js";

/** A request that failed, with a message fit to show. `status` is 0 when the server was not reached. */
export class ApiError extends Error {
  /** @param {number} status @param {string} type @param {string} message */
  constructor(status, type, message) {
    super(message);
    this.status = status;
    this.type = type;
  }

  /** @param {Response} response A refusal: ours, or a proxy's error page. */
  static async from(response) {
    const body = await response.json().catch(() => null);
    const { type = "http_error", message = `The server answered ${response.status}.` } = body?.error ?? {};
    if (type === "authentication_error" && OWNER) leaveForSignIn();
    return new ApiError(response.status, type, message);
  }

  static unreachable() {
    return new ApiError(0, "network_error", "Rillet cannot be reached. Check that it is running.");
  }
}

/** @returns {never} */
function lost() {
  throw ApiError.unreachable();
}

/** JSON that the server can decode: a lone surrogate becomes U+FFFD. @param {unknown} body */
export function toJson(body) {
  return JSON.stringify(body, (_, value) => typeof value === "string" ? value.toWellFormed() : value);
}

/**
 * Sends a Blob as it is and any other body as JSON. Gives a successful response, or throws ApiError.
 * @param {string} method @param {string} path @param {unknown} [body] @param {AbortSignal} [signal]
 */
export async function request(method, path, body, signal) {
  const type = body instanceof Blob ? "application/octet-stream" : "application/json";
  const content = body === undefined
    ? {}
    : { headers: { "Content-Type": type }, body: body instanceof Blob ? body : toJson(body) };
  const response = await fetch(path, { method, signal, ...content }).catch(lost);
  if (!response.ok) throw await ApiError.from(response);
  return response;
}

/**
 * Like `request`, but gives the answer's JSON, or null when it has no body.
 * @param {string} method @param {string} path @param {unknown} [body] @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function api(method, path, body, signal) {
  const answer = request(method, path, body, signal).then((response) => response.text().catch(lost));
  const text = await noteRequest(answer);
  return text ? JSON.parse(text) : null;
}
