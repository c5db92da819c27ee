// Fit a plot of the plane to the box that it has, which Python cannot know. figures/framing.py sets the limits.

import { NdArray } from "./unpack.js";

/** @import { Pair } from "./types.js" */
/** @import { Attributes } from "./unpack.js" */

// The share of the way from its edge to its middle over which a heatmap fades in.
const SOFT_EDGE = 0.4;

/**
 * Ranges that show all that matters as large as it can be, and fill the box as far as the heatmap reaches.
 * @param {Attributes} layout With its width and height.
 * @returns {[Pair, Pair]}
 */
export function fittedRanges({ width, height, margin, xaxis, yaxis, meta }) {
  const box = [width - margin.l - margin.r, height - margin.t - margin.b];
  /** @type {[Pair, Pair]} */
  const ranges = [xaxis.range, yaxis.range];
  if (!meta?.leeway || Math.min(...box) <= 0) return ranges;
  const { least, most } = meta.leeway;
  const sides = ranges.map(([low, high], axis) => (high - low) * (axis ? yaxis.scaleratio : 1));
  const pixelsPerUnit = Math.min(...box.map((pixels, axis) => pixels / (sides[axis] * least[axis])));
  const [x, y] = ranges.map(([low, high], axis) => {
    const half = ((high - low) / 2) * Math.min(most[axis], box[axis] / (pixelsPerUnit * sides[axis]));
    return /** @type {Pair} */ ([(low + high) / 2 - half, (low + high) / 2 + half]);
  });
  return [x, y];
}

/**
 * Pixels for a unit of x, and of y.
 * @param {Attributes} layout With its width and height.
 */
export function scalesOf({ width, height, margin, xaxis, yaxis }) {
  const across = (width - margin.l - margin.r) / (xaxis.range[1] - xaxis.range[0]);
  const up = (height - margin.t - margin.b) / (yaxis.range[1] - yaxis.range[0]);
  const ratio = yaxis.scaleratio;
  return ratio ? [Math.min(across, up / ratio), Math.min(across * ratio, up)] : [across, up];
}

/**
 * The same ranges, zoomed out as far as the ellipses of the early steps need.
 * @param {[Pair, Pair]} ranges
 * @param {Pair} sides
 */
export function widened(ranges, sides) {
  const factor = Math.max(1, ...ranges.map(([low, high], axis) => sides[axis] / (high - low)));
  const grown = ranges.map(([low, high]) => [-1, 1].map((way) => (low + high + way * factor * (high - low)) / 2));
  return /** @type {[Pair, Pair]} */ (grown);
}

/**
 * A heatmap is worked out only around the data. Once the zoom shows its edge, it fades out there.
 * @param {Attributes[]} traces
 * @param {[Pair, Pair] | null} zoom
 * @returns {Attributes[]}
 */
export function withSoftEdges(traces, zoom) {
  const heatmap = traces.find((trace) => trace.name === "Heatmap" && trace.dx);
  const cells = heatmap?.source ?? heatmap?.z;
  if (!zoom || !heatmap || !cells.shape[0]) return traces;
  const [rows, columns] = cells.shape;
  /** @type {(value: number, first: number, step: number, count: number) => number} 1 at either edge. */
  const outwards = (value, first, step, count) => Math.abs((2 * (value - first)) / step + 1 - count) / count;
  const across = (/** @type {number} */ x) => outwards(x, heatmap.x0, heatmap.dx, columns);
  const up = (/** @type {number} */ y) => outwards(y, heatmap.y0, heatmap.dy, rows);
  if (Math.max(...zoom[0].map(across), ...zoom[1].map(up)) < 1.01) return traces;

  /** @type {(x: number, y: number) => number} */
  const strength = (x, y) => {
    const inside = Math.min(Math.max((1 - Math.cbrt(across(x) ** 3 + up(y) ** 3)) / SOFT_EDGE, 0), 1);
    return inside * inside * (3 - 2 * inside);
  };
  const [values, channels] = [cells.values.slice(), cells.shape[2] ?? 1];
  for (let cell = 0; cell < rows * columns; cell++) {
    const [column, row] = [cell % columns, Math.floor(cell / columns)];
    // The last channel is the opacity, or the membership that sets it.
    values[(cell + 1) * channels - 1] *= strength(heatmap.x0 + column * heatmap.dx, heatmap.y0 + row * heatmap.dy);
  }
  return traces.map((trace) => {
    if (trace === heatmap) return { ...trace, [trace.source ? "source" : "z"]: new NdArray(values, cells.shape) };
    if (trace.name !== "Heatmap") return trace;
    /** @type {(y: number, k: number) => number} */
    const unlessFaded = (y, k) => (strength(trace.x[k], y) > 0.2 ? y : NaN);
    return { ...trace, y: trace.y.map(unlessFaded) };
  });
}
