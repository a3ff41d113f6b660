import { element, find } from "../ui/dom.js";
import { sum } from "../ui/sum.js";
import { DAY_MS, LAST_SERIES } from "./report.js";

/** @import { Day, Report } from "./report.js" */

const BAR_WIDTH = 0.8;
const dayName = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeZone: "UTC" });

/** The next round number at or above a positive value. @param {number} value */
function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value)) / 2;
  return Math.ceil(value / unit) * unit;
}

/** @param {string} outline @param {string} [className] */
function path(outline, className = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", "path");
  made.setAttribute("class", className);
  made.setAttribute("d", outline);
  return made;
}

/** A bar for each day, stacked by model. The drawing is one unit wide for each day, and one high. */
export class DailyChart {
  #root;
  #svg;
  #measure;
  #format;
  #highlight = path("");
  #start = 0;
  /** Each day's value in each series. @type {number[][]} */
  #stacks = [];

  /** @param {HTMLElement} root @param {(day: Day) => number} measure @param {(value: number) => string} format */
  constructor(root, measure, format) {
    this.#root = root;
    this.#measure = measure;
    this.#format = format;
    this.#svg = find(root, "svg", SVGSVGElement);
    this.#svg.addEventListener("pointerdown", (event) => this.#point(event));
    this.#svg.addEventListener("pointermove", (event) => this.#point(event));
    this.#svg.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#point(null));
  }

  /** @param {Report} report */
  draw(report) {
    const series = report.models.map(({ name }) => name);
    if (series.length > LAST_SERIES + 1) series.splice(LAST_SERIES, Infinity, "Other models");
    this.#stack(report, series.length);
    const totals = this.#stacks.map(sum);
    const peak = Math.max(...totals);
    this.#root.hidden = !peak;
    if (!peak) return;

    const top = roundUp(peak);
    const bars = series.map((_, index) => path(this.#outline(index, top), `series-${index}`));
    this.#svg.setAttribute("viewBox", `0 0 ${totals.length} 1`);
    this.#svg.replaceChildren(this.#highlight, ...bars);
    const most = this.#read(totals.indexOf(peak));
    this.#svg.ariaLabel = `${this.#format(sum(totals))} in all. The most was on ${most}`;
    find(this.#root, ".scale").textContent = this.#format(top);
    const ends = [0, totals.length - 1].map((day) => element("span", {}, this.#date(day)));
    find(this.#root, ".axis").replaceChildren(...ends);
    const legend = series.map((name, index) => element("li", { className: `series-${index}` }, name));
    find(this.#root, ".legend").replaceChildren(...legend);
    this.#point(null);
  }

  /** @param {Report} report @param {number} seriesCount */
  #stack(report, seriesCount) {
    this.#start = Date.parse(report.from);
    /** @param {string} day */
    const position = (day) => (Date.parse(day) - this.#start) / DAY_MS;
    const seriesOf = new Map(report.models.map(({ id }, rank) => [id, Math.min(rank, LAST_SERIES)]));
    this.#stacks = Array.from({ length: position(report.to) + 1 }, () => Array(seriesCount).fill(0));
    for (const day of report.days) {
      this.#stacks[position(day.day)][seriesOf.get(day.model) ?? 0] += this.#measure(day);
    }
  }

  /** @param {number} series @param {number} top */
  #outline(series, top) {
    return this.#stacks.map((stack, day) => {
      const [x, y] = [day + (1 - BAR_WIDTH) / 2, 1 - sum(stack.slice(0, series)) / top];
      return stack[series] ? `M${x} ${y}v${-stack[series] / top}h${BAR_WIDTH}V${y}z` : "";
    }).join("");
  }

  /** @param {PointerEvent | null} event */
  #point(event) {
    const { left, width } = this.#svg.getBoundingClientRect();
    const day = event ? Math.floor((event.clientX - left) / width * this.#stacks.length) : -1;
    const within = day in this.#stacks;
    this.#highlight.setAttribute("d", within ? `M${day} 0h1v1h-1z` : "");
    find(this.#root, ".readout").textContent = within ? this.#read(day) : "";
  }

  /** @param {number} day */
  #read(day) {
    return `${this.#date(day)}: ${this.#format(sum(this.#stacks[day]))}`;
  }

  /** @param {number} day */
  #date(day) {
    return dayName.format(this.#start + day * DAY_MS);
  }
}
