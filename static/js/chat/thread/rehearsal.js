import { unsentTurn } from "../model/branch.js";
import { TurnView } from "./turn-view.js";

/** Draws a prompt and a reply that nobody sees. Code is several times slower on its first run, which would
 * otherwise stand between Enter and the first word. */
export function rehearse() {
  const text = "A **word**, and www.example.com.";
  const [prompt, answer] = [unsentTurn("user", { text, files: [] }), unsentTurn("assistant")]
    .map((turn) => new TurnView(turn, () => {}));
  prompt.draw();
  answer.draw();
  answer.reply?.event({ type: "content_block_start", index: 0, content_block: { type: "text", text: "" } });
  answer.reply?.event({ type: "content_block_delta", index: 0, delta: { type: "text_delta", text } });
}
