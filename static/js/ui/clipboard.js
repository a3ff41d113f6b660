import { icon } from "./icon.js";

const TICK_MS = 1500;

/** A page served over plain HTTP to another machine has no `navigator.clipboard`. @param {string} text */
function copyByCommand(text) {
  document.addEventListener("copy", (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  document.execCommand("copy");
}

/** @param {string} text @param {Element} [button] Its icon turns into a tick for a moment. */
export async function copyText(text, button) {
  if (isSecureContext) await navigator.clipboard.writeText(text);
  else copyByCommand(text);
  const usual = button?.querySelector(".icon");
  if (!usual || usual.classList.contains("tick")) return;
  const tick = icon("check");
  tick.classList.add("tick");
  usual.replaceWith(tick);
  setTimeout(() => tick.replaceWith(usual), TICK_MS);
}
