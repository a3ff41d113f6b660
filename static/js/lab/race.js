import { inspect } from "../inspector/index.js";
import { Stage } from "../inspector/stage.js";
import { api } from "../ui/api.js";
import { find } from "../ui/dom.js";
import { DEMO_PROMPT, Run } from "./run.js";

/** @param {number} ms */
const seconds = (ms) => `${(ms / 1000).toFixed(2)} s`;

/** One side of the race: a reply under its two clocks. */
class Lane {
  /** @type {Run | undefined} */
  run;
  /** @type {number | undefined} */
  firstMs;
  #root;
  #stage;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#root = root;
    this.#stage = new Stage(find(root, ".panel-scroll"));
    this.model = find(root, "select", HTMLSelectElement);
    this.title = find(root, "h2");
  }

  /** @param {object} question @param {() => void} onEnd */
  start(question, onEnd) {
    this.run?.abandon();
    this.firstMs = undefined;
    const view = this.#stage.newReply({ onInspect: inspect });
    const [first, last] = this.#root.querySelectorAll("dd");
    const run = this.run = new Run(question, view, {
      event: ({ ms }) => {
        if (!view.body.isEmpty) this.firstMs ??= ms;
      },
      frame: () => {
        first.textContent = run.ended && this.firstMs === undefined ? "–" : seconds(this.firstMs ?? run.ms);
        first.classList.toggle("settled", this.firstMs !== undefined);
        last.textContent = seconds(run.ms);
        last.classList.toggle("settled", run.ended);
        if (run.ended) onEnd();
      },
    });
  }
}

/** The same prompt twice at once: streamed and whole, or to two models. */
export class Race {
  #lanes;
  #kind;
  #prompt;
  #verdict;
  #go;

  /** @param {HTMLElement} root */
  constructor(root) {
    this.#lanes = [...root.querySelectorAll("section")].map((section) => new Lane(section));
    this.#kind = find(root, "[name=kind]", HTMLSelectElement);
    this.#prompt = find(root, "[name=prompt]", HTMLInputElement);
    this.#prompt.value = DEMO_PROMPT;
    this.#verdict = find(root, ".verdict");
    this.#go = find(root, "form button");
    this.#kind.addEventListener("change", () => this.#arrange());
    find(root, "form").addEventListener("submit", (event) => {
      event.preventDefault();
      if (this.#running) this.#lanes.forEach((lane) => lane.run?.stream.stop());
      else this.#start();
    });
    this.#offerModels().catch((error) => this.#verdict.textContent = error.message);
  }

  get #running() {
    return this.#lanes.some(({ run }) => run && !run.ended);
  }

  async #offerModels() {
    if ((await api("GET", "/api/upstream")).demo) return;
    /** @type {{default: string, models: {id: string, name: string}[]}} */
    const { default: usual, models } = await api("GET", "/api/models");
    const names = new Map([[usual, usual]]);
    for (const { id, name } of models) names.set(id, name);
    for (const [index, { model }] of this.#lanes.entries()) {
      model.append(...[...names].map(([id, name]) => new Option(name, id)));
      model.selectedIndex = Math.min(index, names.size - 1);
    }
    this.#kind.hidden = false;
  }

  #arrange() {
    for (const { model, title } of this.#lanes) {
      model.hidden = this.#kind.value !== "models";
      title.hidden = !model.hidden;
    }
  }

  #start() {
    const kind = this.#kind.value;
    const shared = { text: this.#prompt.value, demo: kind === "scripted" };
    for (const [index, lane] of this.#lanes.entries()) {
      const own = kind === "models" ? { settings: { model: lane.model.value } } : { stream: index === 0 };
      lane.start({ ...shared, ...own }, () => this.#finish());
    }
    this.#verdict.textContent = "";
    this.#go.textContent = "Stop";
    this.#kind.disabled = true;
  }

  #finish() {
    if (this.#running) return;
    this.#go.textContent = "Start the race";
    this.#kind.disabled = false;
    const [ahead, behind] = this.#lanes.toSorted((a, b) => (a.firstMs ?? 0) - (b.firstMs ?? 0));
    if (ahead.firstMs === undefined || behind.firstMs === undefined) return;
    const name = ahead.model.hidden ? ahead.title.dataset.name : ahead.model.selectedOptions[0].text;
    const lead = seconds(behind.firstMs - ahead.firstMs);
    this.#verdict.textContent = `${name} had something to read ${lead} sooner.`;
  }
}
