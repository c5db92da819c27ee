// One figure. At rest it is Plotly's; while it moves, a canvas beneath Plotly's axes paints the same traces.

import { element } from "./dom.js";
import { fittedRanges, scalesOf, widened, withSoftEdges } from "./framing.js";
import { glide } from "./glide.js";
import { geometryOf } from "./internals.js";
import { Painter } from "./painter.js";
import { forPlotly, magnified, somePoints, withPilesCounted } from "./traces.js";
import { traceAt } from "./unpack.js";

/** @import { Plot } from "./internals.js" */
/** @import { Player } from "./player.js" */
/** @import { Pair } from "./types.js" */
/** @import { Animation, Attributes } from "./unpack.js" */
/** @typedef {{ layer: string, index: number }} Marker */

export const DOUBLE_CLICK_DELAY = 300;
// Plotly makes an SVG element of every point. Past this many, the points stay on the canvas.
const CLOUD_SIZE = 1500;
// Pixels from the pointer within which a marker answers to it.
const REACH = 14;
// In a cloud, more points than this within reach are a crowd, from which none can be singled out.
const CROWD = 12;
// The opacity of a figure while a ghost lies over it.
const UNDER_GHOST = 0.35;
// Milliseconds. A glide is one frame along when it is first painted, so that a step shows at once.
const FRAME = 17;

export class Screen {
  /** @type {Animation} */
  animation = { data: [], layout: {} };
  /** @type {Animation | null} Lies over the figure while a centre is dragged. */
  ghost = null;
  onDrawn = () => {};
  /** @type {Animation | null} */
  #laidOut = null;
  /** @type {Attributes[] | null} What is on the screen, where that is between two steps. */
  #between = null;
  #nextFrame = 0;
  #paintings = 0;
  /** @type {Pair | null} */
  #pointer = null;
  /** @type {Marker | null} */
  #hovered = null;
  #resting = false;
  #magnification = 1;
  #scales = [1, 1];
  /** @type {[Pair, Pair] | null} The ranges that Plotly was given, if they are those of the early steps. */
  #widened = null;

  /**
   * @param {HTMLElement} holder
   * @param {Player} viewer Holds what all screens share: the step, hidden layers, zoom and Plotly itself.
   * @param {boolean} zoomable
   */
  constructor(holder, viewer, zoomable) {
    this.element = holder;
    this.viewer = viewer;
    this.zoomable = zoomable;
    const canvas = element("canvas", { ariaHidden: "true" });
    this.plot = /** @type {Plot} */ (/** @type {HTMLElement} */ (element("div")));
    this.painter = new Painter(canvas);
    holder.replaceChildren(canvas, this.plot);
  }

  get geometry() {
    return geometryOf(this.plot, this.zoomable ? undefined : this.animation.layout);
  }

  /** True until Plotly has laid out this figure at this size. */
  get needsAxes() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const { geometry } = this;
    const laidOut = this.#laidOut === this.animation && width === geometry?.width && height === geometry.height;
    return width > 0 && height > 0 && !laidOut;
  }

  /** True on stepping to or from the early steps, whose ellipses need wider axes. */
  get hasCrossedOver() {
    return this.#isEarly !== (this.#widened !== null);
  }

  get #isEarly() {
    const { zoom, step, atEnd } = this.viewer;
    return !zoom && !atEnd && step < (this.animation.layout.meta?.early?.until ?? 0);
  }

  /** True if the figure's axes or labels are not those that Plotly has drawn. */
  get hasNewLayout() {
    return this.hasCrossedOver || JSON.stringify(this.#laidOut?.layout) !== JSON.stringify(this.animation.layout);
  }

  traces(step = this.viewer.step) {
    const { animation, ghost } = this;
    /** @type {(trace: Attributes) => Attributes} */
    const faded = (trace) => ({ ...trace, opacity: UNDER_GHOST * (trace.opacity ?? 1) });
    const all = ghost ? [...animation.data.map(faded), ...ghost.data] : animation.data;
    const shown = all.filter((trace) => !this.viewer.hiddenLayers.has(trace.name));
    const traces = shown.map((trace) => magnified(traceAt(trace, step), this.#magnification));
    const zoom = this.viewer.zoom ?? this.#widened;
    return withSoftEdges(traces, zoom).map((trace) => withPilesCounted(trace, this.#scales));
  }

  /** @param {string} name */
  layer(name) {
    return this.traces().find((trace) => trace.name === name);
  }

  /** Show the current step at once. */
  paint() {
    this.#stopGliding();
    this.#paint(this.traces());
  }

  /**
   * Move on to the current step from another.
   * @param {number} step
   * @param {number} duration In milliseconds.
   */
  glideFrom(step, duration) {
    const [tracesAt, began] = [glide(this.#between ?? this.traces(step), this.traces()), performance.now() - FRAME];
    const advance = () => {
      const left = 1 - (performance.now() - began) / duration;
      if (left <= 0) return this.paint();
      this.#between = tracesAt(1 - left ** 2);
      this.#paint(this.#between);
      this.#nextFrame = requestAnimationFrame(advance);
    };
    this.#stopGliding();
    this.#between = tracesAt(1 - (1 - FRAME / duration) ** 2);
    this.#paint(this.#between);
    // The coming frame has its picture already.
    this.#nextFrame = requestAnimationFrame(() => {
      this.#nextFrame = requestAnimationFrame(advance);
    });
  }

  /** Have Plotly draw only the axes, which is much quicker than `settle`, and paint the rest. */
  async layOut() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height || !this.geometry || !this.hasNewLayout) return;
    this.#laidOut = this.animation;
    this.element.classList.add("moving");
    const colorBars = this.traces().filter((trace) => trace.z);
    await this.viewer.Plotly.react(this.plot, forPlotly(colorBars), this.#layout(width, height));
    this.paint();
  }

  /** Hand the current step to Plotly, which takes longer but can hover, zoom and export. */
  async settle() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    const [{ Plotly, show, step }, paintings] = [this.viewer, this.#paintings];
    this.#stopGliding();
    this.#magnification = parseFloat(getComputedStyle(this.element).fontSize) / 16;
    const isNew = !this.geometry;
    this.#laidOut = this.animation;
    const layout = this.#layout(width, height);
    await Plotly.react(this.plot, forPlotly(withoutUnderlay(this.traces())), layout, {
      ...show.config,
      doubleClick: false,
      doubleClickDelay: DOUBLE_CLICK_DELAY,
      showTips: false,
      displayModeBar: this.zoomable ? "hover" : false,
      modeBarButtons: [["zoom2d", "pan2d", "zoomIn2d", "zoomOut2d"]],
    });
    if (isNew && this.zoomable) this.#listenToPlotly();
    if (paintings !== this.#paintings || step !== this.viewer.step) return this.paint();
    this.#resting = true;
    this.element.classList.remove("moving");
    this.#paintUnderlay();
    this.element.classList.remove("behind");
    if (this.zoomable) await this.#showTooltip(this.#pointer && this.markerAt(this.#pointer));
  }

  /**
   * Show the tooltip of the marker that a click here would pick.
   * @param {Pair | null} pixel
   */
  hover(pixel) {
    this.#pointer = pixel;
    if (!this.#resting) return;
    const marker = pixel && this.markerAt(pixel);
    if (marker?.layer !== this.#hovered?.layer || marker?.index !== this.#hovered?.index) this.#showTooltip(marker);
  }

  /**
   * The figure for export.
   * @param {boolean} leavesUnderlay
   */
  figure(leavesUnderlay) {
    const { clientWidth, clientHeight } = this.element;
    const data = forPlotly(leavesUnderlay ? withoutUnderlay(this.traces()) : this.traces());
    return { data, layout: this.#layout(clientWidth, clientHeight) };
  }

  underlay() {
    return underlayOf(this.traces());
  }

  /**
   * The nearest marker that has a tooltip, if one is within reach. Of several in one place, the topmost.
   * @param {Pair} pixel
   * @param {string} [onlyLayer]
   */
  markerAt([left, top], onlyLayer) {
    const { geometry } = this;
    if (!geometry) return null;
    const [toX, toY] = [geometry.x.toPixel, geometry.y().toPixel];
    /** @type {Marker | null} */
    let found = null;
    let least = REACH ** 2;
    for (const { name: layer, x, y, hovertemplate } of this.traces()) {
      if (!hovertemplate || (onlyLayer && layer !== onlyLayer)) continue;
      for (let index = 0; index < x.length; index++) {
        const distance = (toX(x[index]) - left) ** 2 + (toY(y[index]) - top) ** 2;
        if (distance <= least) [found, least] = [{ layer, index }, distance];
      }
    }
    return found;
  }

  /** @param {Pair} pixel */
  isCrowdedAt([left, top]) {
    const [cloud, { geometry }] = [this.traces().find(isCloud), this];
    if (!cloud || !geometry) return false;
    const [toX, toY] = [geometry.x.toPixel, geometry.y().toPixel];
    /** @type {(x: number, k: number) => boolean} */
    const isNear = (x, k) => (toX(x) - left) ** 2 + (toY(cloud.y[k]) - top) ** 2 <= REACH ** 2;
    return cloud.x.filter(isNear).length > CROWD;
  }

  /**
   * @param {Marker} marker
   * @returns {Pair | null}
   */
  pixelOf({ layer, index }) {
    const [trace, { geometry }] = [this.layer(layer), this];
    if (!geometry || !trace || index >= trace.x.length) return null;
    return [geometry.x.toPixel(trace.x[index]), geometry.y().toPixel(trace.y[index])];
  }

  /**
   * @param {Pair} pixel
   * @returns {Pair}
   */
  positionAt([left, top]) {
    const { geometry } = this;
    if (!geometry) throw new Error("The plot has no axes yet.");
    return [geometry.x.fromPixel(left), geometry.y().fromPixel(top)];
  }

  /** @param {Marker | null} marker */
  async #showTooltip(marker) {
    const { plot } = this;
    const { Plotly } = this.viewer;
    this.#hovered = marker;
    Plotly.Fx.unhover(plot);
    const curveNumber = plot.data.findIndex((trace) => trace.name === marker?.layer);
    if (!marker || curveNumber < 0) return;
    const cloud = this.traces().find(isCloud);
    let pointNumber = marker.index;
    if (cloud?.name === marker.layer) {
      const [point] = forPlotly([somePoints(cloud, marker.index, marker.index + 1)]);
      await Plotly.react(plot, plot.data.with(curveNumber, point), plot.layout);
      pointNumber = 0;
    }
    if (this.#hovered === marker) Plotly.Fx.hover(plot, [{ curveNumber, pointNumber }]);
  }

  /** @param {Attributes[]} traces */
  #paint(traces) {
    const { geometry } = this;
    if (!geometry || this.element.hidden) return;
    this.#resting = false;
    this.#paintings++;
    this.element.classList.toggle("moving", true);
    this.painter.paint(traces, geometry);
    this.onDrawn();
  }

  #stopGliding() {
    cancelAnimationFrame(this.#nextFrame);
    this.#between = null;
  }

  #paintUnderlay() {
    const { geometry } = this;
    if (geometry) this.painter.paint(underlayOf(this.traces()), geometry);
    this.onDrawn();
  }

  #listenToPlotly() {
    // Plotly also takes a tooltip down by itself, as after a press.
    this.plot.on("plotly_unhover", () => {
      this.#hovered = null;
    });
    this.plot.on("plotly_relayouting", () => (this.#resting ? this.#paintUnderlay() : this.paint()));
    this.plot.on("plotly_relayout", (changes) => {
      const { geometry } = this;
      if (!geometry || !Object.keys(changes).some((name) => name.includes("range"))) return;
      this.viewer.setZoom([geometry.x.range, geometry.y().range]);
    });
    this.plot.on("plotly_doubleclick", () => this.viewer.setZoom(null));
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  #layout(width, height) {
    const layout = magnified(structuredClone(this.animation.layout), this.#magnification);
    Object.assign(layout, { width, height, dragmode: this.geometry?.dragmode ?? "zoom" });
    layout.font.color = getComputedStyle(this.element).color;
    layout.modebar = { bgcolor: "rgba(0,0,0,0)", color: "#868c96", activecolor: layout.font.color };
    if (!this.zoomable) return layout;
    // On a click, Plotly would put up a tooltip of its own choosing.
    layout.clickmode = "none";
    const fitted = fittedRanges(layout);
    this.#widened = this.#isEarly ? widened(fitted, layout.meta.early.sides) : null;
    [layout.xaxis.range, layout.yaxis.range] = structuredClone(this.viewer.zoom ?? this.#widened) ?? fitted;
    this.#scales = scalesOf(layout);
    return layout;
  }
}

/** @param {Attributes} trace */
const isCloud = (trace) => trace.name === "Points" && trace.x.length > CLOUD_SIZE;

/**
 * What the canvas keeps at rest: points that are too many for Plotly, and all beneath them. Also any image,
 * which would blink while the browser decoded Plotly's copy.
 * @param {Attributes[]} traces
 */
function underlayOf(traces) {
  return traces.slice(0, 1 + traces.findLastIndex((trace) => trace.source || isCloud(trace)));
}

/**
 * Beside a cloud, Plotly gets an empty trace for its tooltips, and a clear heatmap for its colour bar.
 * @param {Attributes[]} traces
 */
function withoutUnderlay(traces) {
  const hasCloud = traces.some(isCloud);
  return traces
    .filter((trace) => !trace.source)
    .map((trace) => (isCloud(trace) ? somePoints(trace, 0, 0) : trace))
    .map((trace) => (hasCloud && trace.z ? { ...trace, opacity: 0 } : trace));
}
