// Turn the traces that Python sent into those that Plotly takes.

import { picture } from "./painter.js";
import { mapAttributes, NdArray } from "./unpack.js";

/** @import { Attributes } from "./unpack.js" */

// A share of a centre's width.
const PILED_WITHIN = 0.8;
const LENGTHS = new Set(["size", "width", "thickness", "l", "r", "t", "b"]);

/**
 * A step before any cluster has no cells. Its heatmap stays, unseen, for the sake of the colour bar.
 * @param {Attributes[]} traces
 */
export function forPlotly(traces) {
  return traces
    .filter((trace) => trace.source?.shape[0] !== 0)
    .map((trace) => (trace.z?.shape[0] === 0 ? { ...trace, z: [[trace.zmin]], opacity: 0 } : trace))
    .map((trace) => mapAttributes(trace, plainValue));
}

/**
 * @param {any} value
 * @param {string} name
 */
function plainValue(value, name) {
  if (name === "symbol" && typeof value === "object") return Array.from(value);
  if (!(value instanceof NdArray)) return value;
  if (name === "source") return picture(value).toDataURL();
  const rows = Array.from({ length: value.shape[0] }, (_, index) => Array.from(value.row(index)));
  return name === "color" ? rows.map((rgb) => `rgb(${rgb})`) : rows;
}

/**
 * Figures are designed for 16 px text. Where the player's is larger, their text and marks grow with it.
 * @param {Attributes} part
 * @param {number} factor
 * @returns {Attributes}
 */
export function magnified(part, factor) {
  return mapAttributes(part, (value, name) => {
    if (name === "annotations") return value.map((/** @type {Attributes} */ each) => magnified(each, factor));
    return LENGTHS.has(name) ? value * factor : value;
  });
}

/**
 * The numbers of centres that lie on each other could not be read, so the topmost says how many there are.
 * @param {Attributes} trace
 * @param {number[]} scales Pixels for a unit of x, and of y.
 */
export function withPilesCounted(trace, [across, up]) {
  if (trace.name !== "Centres") return trace;
  const { x, y, marker } = trace;
  const text = Array.from(x, () => "");
  for (let left = [...text.keys()].reverse(); left.length; ) {
    const [top, ...under] = left;
    const apart = under.filter(
      (i) => Math.hypot(across * (x[i] - x[top]), up * (y[i] - y[top])) >= PILED_WITHIN * marker.size,
    );
    text[top] = apart.length === under.length ? trace.text[top] : `×${left.length - apart.length}`;
    left = apart;
  }
  return { ...trace, text };
}

/**
 * A trace of points, cut down to those from `start` up to `stop`.
 * @param {Attributes} trace
 * @param {number} start
 * @param {number} stop
 */
export function somePoints(trace, start, stop) {
  return mapAttributes(trace, (value) => (typeof value === "object" && value ? value.slice(start, stop) : value));
}
