// One figure. At rest it is Plotly's; while it moves, a canvas beneath Plotly's axes paints the same traces.

import { Painter, fromPixels, picture, toPixels } from "./painter.js";
import { Table, mapAttributes, traceAt } from "./unpack.js";

// Plotly makes an SVG element of every point. Past this many, the points stay on the canvas.
const CLOUD_SIZE = 1500;
const LENGTHS = new Set(["size", "width", "thickness", "l", "r", "t", "b"]);

function forPlotly(trace) {
  return mapAttributes(trace, (value, name) => {
    if (name === "symbol" && typeof value === "object") return Array.from(value);
    if (!(value instanceof Table)) return value;
    if (name === "source") return picture(value).toDataURL();
    const rows = Array.from({ length: value.shape[0] }, (_, index) => Array.from(value.row(index)));
    return name === "color" ? rows.map((rgb) => `rgb(${rgb})`) : rows;
  });
}

/** Figures are designed for 16 px text. Where the player's is larger, their text and marks grow with it. */
function magnified(part, factor) {
  return mapAttributes(part, (value, name) => {
    if (name === "annotations") return value.map((annotation) => magnified(annotation, factor));
    return LENGTHS.has(name) ? value * factor : value;
  });
}

function hasCells(trace) {
  return (trace.source ?? trace.z)?.shape[0] !== 0;
}

/** A trace of points, cut down to the one at `index`. */
function onePoint(trace, index) {
  const isPerPoint = (value) => typeof value === "object" && value !== null;
  return mapAttributes(trace, (value) => (isPerPoint(value) ? value.slice(index, index + 1) : value));
}

export class Screen {
  #hovered = -1;
  #resting = false;
  #laidOut = null;
  #magnification = 1;

  /** `viewer` holds what all screens share: the step, hidden layers, zoom and Plotly itself. */
  constructor(element, viewer, zoomable) {
    Object.assign(this, { element, viewer, zoomable });
    element.innerHTML = "<canvas aria-hidden='true'></canvas><div></div>";
    this.plot = element.lastChild;
    this.painter = new Painter(element.firstChild);
  }

  get layout() {
    return this.plot._fullLayout;
  }

  /** True until Plotly has laid out this figure at this size. */
  get needsAxes() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const laidOut = this.#laidOut === this.animation && width === this.layout.width && height === this.layout.height;
    return width > 0 && height > 0 && !laidOut;
  }

  traces() {
    const { step, hiddenLayers } = this.viewer;
    const shown = this.animation.data.filter((trace) => !hiddenLayers.has(trace.name));
    return shown.map((trace) => magnified(traceAt(trace, step), this.#magnification));
  }

  layer(name) {
    return this.traces().find((trace) => trace.name === name);
  }

  /** Show the current step at once. */
  paint() {
    if (!this.layout || !this.element.clientWidth) return;
    this.#resting = false;
    this.element.classList.add("moving");
    this.painter.paint(this.traces(), this.layout);
  }

  /** Hand the current step to Plotly, which takes longer but can hover, zoom and export. */
  async settle() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    const { Plotly, show, step } = this.viewer;
    this.#magnification = parseFloat(getComputedStyle(this.element).fontSize) / 16;
    const isNew = !this.layout;
    this.#laidOut = this.animation;
    const traces = this.traces();
    const cloud = this.#cloud(traces);
    // A cloud's trace keeps only the point under the pointer, which is all that Plotly's hover needs.
    const forCloud = (trace) => (trace === cloud.at(-1) ? onePoint(trace, this.#hovered) : trace);
    const data = traces.filter((trace) => !(cloud.length && trace.source)).map(forCloud);
    const faded = (trace) => (cloud.length && trace.z ? { ...trace, opacity: 0 } : trace);
    await Plotly.react(this.plot, data.filter(hasCells).map(faded).map(forPlotly), this.#layout(width, height), {
      ...show.config,
      doubleClick: false,
      showTips: false,
      displayModeBar: this.zoomable ? "hover" : false,
      modeBarButtons: [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d"]],
    });
    if (isNew && this.zoomable) this.#shareZoom();
    if (step !== this.viewer.step) return this.paint();
    this.#resting = true;
    this.element.classList.remove("moving");
    this.paintCloud();
  }

  paintCloud() {
    if (this.#resting) this.painter.paint(this.#cloud(this.traces()), this.layout);
  }

  async hoverInCloud(pixel) {
    if (!this.#resting || !this.#cloud(this.traces()).length) return;
    const index = this.nearest("Points", pixel, 8);
    if (index === this.#hovered) return;
    this.#hovered = index;
    const curveNumber = this.plot.data.findIndex((trace) => trace.name === "Points");
    const { Plotly } = this.viewer;
    const point = forPlotly(onePoint(this.layer("Points"), index));
    await Plotly.react(this.plot, this.plot.data.with(curveNumber, point), this.plot.layout);
    if (index >= 0) Plotly.Fx.hover(this.plot, [{ curveNumber, pointNumber: 0 }]);
  }

  /** The whole figure for export, clouds included. */
  figure() {
    return { data: this.traces().filter(hasCells).map(forPlotly), layout: this.#layout(this.layout.width, this.layout.height) };
  }

  /** The index of a layer's marker that is nearest to a pixel, or −1 if none is within reach. */
  nearest(layerName, [left, top], reach) {
    const trace = this.layer(layerName);
    const [toX, toY] = [toPixels(this.layout.xaxis), toPixels(this.layout.yaxis)];
    let [found, least] = [-1, reach ** 2];
    trace?.x.forEach((x, index) => {
      const distance = (toX(x) - left) ** 2 + (toY(trace.y[index]) - top) ** 2;
      if (distance < least) [found, least] = [index, distance];
    });
    return found;
  }

  positionAt([left, top]) {
    return [fromPixels(this.layout.xaxis, left), fromPixels(this.layout.yaxis, top)];
  }

  pixelAt([x, y]) {
    return [toPixels(this.layout.xaxis)(x), toPixels(this.layout.yaxis)(y)];
  }

  #shareZoom() {
    this.plot.on("plotly_relayouting", () => (this.#resting ? this.paintCloud() : this.paint()));
    this.plot.on("plotly_relayout", (changes) => {
      if (!Object.keys(changes).some((name) => name.includes("range"))) return;
      this.viewer.setZoom([[...this.layout.xaxis.range], [...this.layout.yaxis.range]]);
    });
    this.plot.on("plotly_doubleclick", () => this.viewer.setZoom(null));
  }

  /** Where the points are too many for Plotly: they and what lies beneath them. */
  #cloud(traces) {
    return traces.slice(0, 1 + traces.findIndex((trace) => trace.name === "Points" && trace.x.length > CLOUD_SIZE));
  }

  #layout(width, height) {
    const layout = { ...magnified(structuredClone(this.animation.layout), this.#magnification), width, height };
    layout.font.color = getComputedStyle(this.element).color;
    layout.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#868c96", activecolor: layout.font.color };
    layout.dragmode = this.layout?.dragmode ?? "zoom";
    const { zoom } = this.viewer;
    if (this.zoomable && zoom) [layout.xaxis.range, layout.yaxis.range] = structuredClone(zoom);
    return layout;
  }
}
