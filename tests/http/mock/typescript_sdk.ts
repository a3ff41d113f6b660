// The official TypeScript SDK, unchanged, against the mock at the address given as the argument.
/// <reference lib="deno.ns" />
import Anthropic from "@anthropic-ai/sdk";

const [baseURL] = Deno.args;
const client = new Anthropic({ baseURL, apiKey: "any" });
const ask = (content: string) => ({
  model: "claude-sonnet-5-6",
  max_tokens: 1024,
  messages: [{ role: "user" as const, content }],
});
const control = (path: string, body = {}) =>
  fetch(`${baseURL}/control/${path}`, { method: "POST", body: JSON.stringify(body) });
const failure = (content: string) =>
  client.messages.stream(ask(content), { maxRetries: 0 }).finalMessage().catch((error) => error);

await control("queue", { text: ["雨 ", "falls"], hold_after: "雨 ", read_size: 1 });
const deltas: string[] = [];
const stream = client.messages.stream(ask("Hi")).on("text", (delta) => {
  if (deltas.push(delta) === 1) control("release");
});
const streamed = await stream.finalMessage();

await control("queue", { status: 529, headers: { "retry-after-ms": "1" } });
await control("queue", { text: "At last" });
const retried = await client.messages.create(ask("Hi"));

const search = await client.messages.stream(ask("/search")).finalMessage();
const followUp = await client.messages.create({
  ...ask(""),
  messages: [
    ...ask("/search").messages,
    { role: "assistant", content: search.content },
    ...ask("Hi").messages,
  ],
});

const models = [];
for await (const model of client.models.list({ limit: 2 })) models.push(model.id);
const { model, messages } = ask("12345678");

console.log(JSON.stringify({
  deltas,
  streamed: streamed.content,
  retried: retried.content,
  call: (await client.messages.stream(ask("/tool")).finalMessage()).content.at(-1),
  followUp: followUp.stop_reason,
  models,
  counted: (await client.messages.countTokens({ model, messages })).input_tokens,
  typed: [
    await failure(" ") instanceof Anthropic.BadRequestError,
    await failure("/401") instanceof Anthropic.AuthenticationError,
    await failure("/429") instanceof Anthropic.RateLimitError,
    await failure("/500") instanceof Anthropic.InternalServerError,
  ],
  midStream: (await failure("/error")).error.error.type,
}));
