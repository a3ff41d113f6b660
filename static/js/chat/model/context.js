import { modelOf } from "./catalog.js";

/** @import { Settings, Turn } from "../types.js" */

/**
 * How much of the model's context the branch takes, by the last reply that was counted.
 * @param {{turns: Turn[], settings: Settings}} conversation
 */
export function contextOf({ turns, settings }) {
  const used =
    turns.findLast((turn) => turn.reply?.summary?.context_tokens)?.reply?.summary?.context_tokens ?? null;
  const limit = modelOf(settings).max_input_tokens;
  return { used, limit, share: used && limit ? Math.min(used / limit, 1) : null };
}
