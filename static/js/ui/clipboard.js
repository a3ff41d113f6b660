import { icon } from "./icon.js";

const TICK_MS = 1500;

/** @param {string} text @param {Element} [button] Its icon turns into a tick for a moment. */
export async function copyText(text, button) {
  await navigator.clipboard.writeText(text);
  const usual = button?.querySelector(".icon");
  if (!usual || usual.classList.contains("tick")) return;
  const tick = icon("check");
  tick.classList.add("tick");
  usual.replaceWith(tick);
  setTimeout(() => tick.replaceWith(usual), TICK_MS);
}
