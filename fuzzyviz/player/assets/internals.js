// The only file that reads Plotly's private fields. Plotly has no public way to ask where it has put an axis.

/** @import { Pair } from "./types.js" */
/** @import { Attributes } from "./unpack.js" */

/**
 * The public calls that the player makes.
 * @typedef {object} Plotly
 * @property {(plot: Plot, data: Attributes[], layout: Attributes, config?: object) => Promise<unknown>} react
 * @property {(plot: Plot) => void} purge
 * @property {(figure: object, options: object) => Promise<string>} toImage
 * @property {{ hover: (plot: Plot, points: object[]) => void, unhover: (plot: Plot) => void }} Fx
 */

/**
 * An element that Plotly has drawn in.
 * @typedef {HTMLElement & {
 *   data: Attributes[], layout: Attributes, on: (event: string, listener: (details: Attributes) => void) => void,
 *   _fullLayout?: Attributes,
 * }} Plot
 */

/**
 * An axis as it stands. Pixels count from the figure's top left corner.
 * @typedef {object} Axis
 * @property {Pair} range
 * @property {number} offset
 * @property {number} length
 * @property {(value: number) => number} toPixel
 * @property {(pixel: number) => number} fromPixel
 */

/**
 * @typedef {object} Geometry
 * @property {number} width
 * @property {number} height
 * @property {string} fontFamily
 * @property {string} dragmode
 * @property {(id?: string) => Axis} y Takes a trace's `yaxis`, such as "y2".
 * @property {Axis} x
 */

/**
 * How Plotly has laid a figure out, even in the middle of a pan; null before it has.
 * @param {Plot} plot
 * @param {Attributes} [newer] A layout whose ranges take the place of those that Plotly has drawn.
 * @returns {Geometry | null}
 */
export function geometryOf({ _fullLayout: layout }, newer) {
  if (!layout?.xaxis) return null;
  const { width, height, dragmode } = layout;
  const axis = (/** @type {string} */ name) => axisFrom(layout[name], name !== "xaxis", newer?.[name]?.range);
  const y = (id = "y") => axis(id.replace("y", "yaxis"));
  return { width, height, dragmode, fontFamily: layout.font.family, x: axis("xaxis"), y };
}

/**
 * @param {Attributes | undefined} axis An axis that no trace used at the last layout is missing, and gets no length.
 * @param {boolean} upward
 * @param {Pair} range
 * @returns {Axis}
 */
function axisFrom(axis, upward, [low, high] = axis?.range ?? [0, 1]) {
  const { _offset: offset = 0, _length: length = 0, type } = axis ?? {};
  const start = offset + (upward ? length : 0);
  const scale = (upward ? -length : length) / (high - low);
  const isLog = type === "log";
  return {
    range: [low, high],
    offset,
    length,
    toPixel: (value) => start + ((isLog ? Math.log10(value) : value) - low) * scale,
    fromPixel: (pixel) => (isLog ? 10 ** (low + (pixel - start) / scale) : low + (pixel - start) / scale),
  };
}

/**
 * Whether an event is between the axes, and not on their ticks or the zoom buttons.
 * @param {Event} event
 */
export function isOnPlotArea({ target }) {
  return target instanceof Element && target.closest(".nsewdrag") !== null;
}
