// A figure that stands still, inside a Streamlit page: the other side of ui/widgets/charts.py.

import { element } from "./dom.js";
import { Plotly } from "./loading.js";

/** @import { Trigger } from "./component.js" */
/** @import { Plot } from "./internals.js" */
/** @typedef {{ figure: string, config: object, height: number, about: string, isClickable: boolean }} ChartData */
/** @typedef {{ parentElement: HTMLElement & { chart?: Chart }, data: ChartData, setTriggerValue: Trigger }} Component */

// Figures are designed for text of this many pixels, and are enlarged with the page's.
const USUAL_TEXT = 16;

class Chart {
  /** @type {Trigger} */
  report = () => {};
  #plot = /** @type {Plot} */ (/** @type {HTMLElement} */ (element("div")));
  #root = element("div", { className: "fuzzyviz-chart", role: "img" }, [this.#plot]);
  #resizes = new ResizeObserver(() => this.#draw());
  #data;

  /**
   * @param {HTMLElement} holder
   * @param {ChartData} data
   */
  constructor(holder, data) {
    this.#data = data;
    holder.append(this.#root);
    this.#resizes.observe(this.#root);
  }

  /** @param {ChartData} data */
  show(data) {
    const isNew = data.figure !== this.#data.figure;
    this.#data = data;
    this.#root.ariaLabel = data.about;
    this.#root.style.height = `${data.height / USUAL_TEXT}rem`;
    if (isNew) this.#draw();
  }

  destroy() {
    this.#resizes.disconnect();
    Plotly.purge(this.#plot);
  }

  async #draw() {
    const [plot, { figure, config }, { clientWidth, clientHeight }] = [this.#plot, this.#data, this.#root];
    if (!clientWidth) return;
    const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_TEXT;
    const [{ data, layout }, height, isFirst] = [JSON.parse(figure), clientHeight / scale, !plot.data];
    plot.style.transform = `scale(${scale})`;
    // A finger on a chart scrolls the page.
    const dragmode = matchMedia("(hover: hover)").matches && "zoom";
    await Plotly.react(plot, data, { ...layout, width: clientWidth / scale, height, dragmode }, config);
    if (!isFirst) return;
    plot.on("plotly_click", ({ points: [{ x, customdata }] }) => {
      if (this.#data.isClickable) this.report("click", { x, customdata });
    });
  }
}

/** @param {Component} component */
export function update({ parentElement: holder, data, setTriggerValue }) {
  holder.chart ??= new Chart(holder, data);
  holder.chart.report = setTriggerValue;
  holder.chart.show(data);
  return () => {
    holder.chart?.destroy();
    delete holder.chart;
  };
}
