import { clone, find } from "../ui/dom.js";
import { icon } from "../ui/icon.js";

/** @import { Player } from "./player.js" */

/**
 * A player's controls: play, step, scrub and speed.
 * @param {Player} player
 * @param {() => string} where The player's place, in words.
 */
export function transport(player, where) {
  const bar = clone("transport");
  const toggle = find(bar, ".transport-play");
  const scrub = find(bar, "[name=position]", HTMLInputElement);
  const speed = find(bar, "[name=speed]", HTMLInputElement);

  toggle.addEventListener("click", () => player.playing ? player.pause() : player.play());
  find(bar, ".transport-step").addEventListener("click", () => player.step());
  scrub.addEventListener("input", () => {
    const share = scrub.valueAsNumber / Number(scrub.max);
    player.pause();
    player.seekTime(share * player.duration);
  });
  speed.addEventListener("input", () => {
    player.speed = Number((10 ** speed.valueAsNumber).toPrecision(2));
    find(bar, ".transport-speed").textContent = speed.ariaValueText = `${player.speed}×`;
  });

  player.addEventListener("change", () => {
    const label = player.playing ? "Pause" : "Play";
    if (toggle.ariaLabel !== label) {
      toggle.ariaLabel = toggle.title = label;
      toggle.replaceChildren(icon(player.playing ? "pause" : "play"));
    }
    scrub.valueAsNumber = Number(scrub.max) * (player.duration ? player.ms / player.duration : 1);
    find(bar, ".transport-place").textContent = scrub.ariaValueText = where();
  });
  return bar;
}
