/** @typedef {{url: string, headers: Record<string, string>, auth: "x-api-key" | "bearer", body: unknown}} SentRequest */

/** Inside single quotes a POSIX shell reads nothing but the closing quote. @param {string} text */
const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;

/** A command that sends the request again, with the key taken from the environment. @param {SentRequest} request */
export function toCurl({ url, headers, auth, body }) {
  const key = auth === "bearer"
    ? "authorization: Bearer $ANTHROPIC_AUTH_TOKEN"
    : "x-api-key: $ANTHROPIC_API_KEY";
  const options = [
    `curl --no-buffer --globoff --url ${quoted(url)}`,
    `--header "${key}"`,
    ...Object.entries(headers).map(([name, value]) => `--header ${quoted(`${name}: ${value}`)}`),
    // A quoted here-document is not expanded, has no size limit, and cannot be ended by a line of JSON.
    "--data-binary @- <<'BODY'",
  ];
  return `${options.join(" \\\n  ")}\n${JSON.stringify(body)}\nBODY\n`;
}
