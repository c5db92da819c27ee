// What lies between two steps, for show only: centres travel, ellipses turn and colours fade.

import { NdArray } from "./unpack.js";

/** @import { Attributes, Numbers } from "./unpack.js" */

// A few corners are enough to tell how two outlines pair up.
const CORNERS_APART = 8;

/**
 * Prepare a glide between two steps of one figure.
 * @param {Attributes[]} from
 * @param {Attributes[]} to
 * @returns {(share: number) => Attributes[]} The traces, this share of the way there.
 */
export function glide(from, to) {
  const starts = to.map((end, index) => from[index] && { ...from[index], ...startOfPath(from[index], end) });
  return (share) => to.map((end, index) => (starts[index] ? between(starts[index], end, share) : end));
}

/**
 * @param {Attributes} start
 * @param {Attributes} end
 * @param {number} share
 */
function between(start, end, share) {
  const trace = { ...end };
  for (const name of ["x", "y", "z", "source"]) if (name in end) trace[name] = mix(start[name], end[name], share);
  if (end.marker) trace.marker = { ...end.marker, color: mix(start.marker.color, end.marker.color, share) };
  return trace;
}

/**
 * Arrays of one size are mixed. Anything else is at its end at once.
 * @param {any} start
 * @param {any} end
 * @param {number} share
 * @returns {any}
 */
function mix(start, end, share) {
  if (end instanceof NdArray) return new NdArray(mix(start?.values, end.values, share), end.shape);
  if (start === end || !ArrayBuffer.isView(end) || start?.length !== /** @type {Numbers} */ (end).length) return end;
  const mixed = /** @type {Numbers} */ (end).slice();
  for (let k = 0; k < mixed.length; k++) mixed[k] += (start[k] - mixed[k]) * (1 - share);
  return mixed;
}

/**
 * Where each corner of a path sets out from.
 * @param {Attributes} start
 * @param {Attributes} end
 */
function startOfPath(start, end) {
  // Contours come and go, and their corners have nothing to do with the earlier ones.
  if (end.name === "Heatmap" || !start.x?.length) return { x: end.x, y: end.y };
  if (end.name !== "Trails" && end.name !== "Ellipses") return {};
  const corners = Array.from(end.x, (_, k) => k);
  /** @type {(order: number[]) => Attributes} */
  const taking = (order) => ({ x: order.map((k) => start.x[k]), y: order.map((k) => start.y[k]) });
  if (end.name === "Trails") return taking(corners.map((k) => Math.min(k, start.x.length - 1)));
  if (start.x.length !== corners.length) return {};

  // An outline may begin anywhere and run either way round. Unless they are paired, it would fold over.
  const sides = corners.length - 1;
  let best = { first: 0, way: 1, travel: Infinity };
  for (const first of corners) {
    for (const way of [1, sides - 1]) {
      let travel = 0;
      for (let k = 0; k < sides; k += CORNERS_APART) {
        const from = (first + way * k) % sides;
        travel += (start.x[from] - end.x[k]) ** 2 + (start.y[from] - end.y[k]) ** 2;
      }
      if (travel < best.travel) best = { first, way, travel };
    }
  }
  return taking(corners.map((k) => (best.first + best.way * k) % sides));
}
