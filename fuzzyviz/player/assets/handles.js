// The handles of generated blobs: one at each end of a blob, where Python says that they are.

import { element, place } from "./dom.js";

/** @import { Thing } from "./grip.js" */
/** @import { Geometry } from "./internals.js" */
/** @import { BlobHandles, Pair } from "./types.js" */

const KINDS = /** @type {const} */ (["blob", "tip"]);
const NAMES = { blob: "Move blob", tip: "Turn and stretch blob" };
const ICONS = {
  blob: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  tip: "M19 12a7 7 0 1 1-3-5.7M17 2.5V7h-4.5",
};
// Pixels by which a handle stays inside the axes.
const INSET = 11;
// Pixels that two handles keep between their middles.
const APART = 26;

export class Handles {
  element = element("div", { className: "handles" });
  /** @type {Map<Element, Thing>} */
  #things = new Map();

  /** @param {EventTarget | null} target */
  thingOf(target) {
    return (target instanceof Element && this.#things.get(target)) || null;
  }

  /**
   * @param {BlobHandles[]} blobs
   * @param {Geometry | null} geometry
   * @param {boolean} isZoomed A handle beyond the axes is then hidden, and otherwise kept at their edge.
   */
  show(blobs, geometry, isZoomed) {
    if (!geometry) return;
    if (this.element.children.length !== blobs.length) {
      this.#things.clear();
      this.element.replaceChildren(...blobs.map((_, index) => newPair(index)));
    }
    const axes = [geometry.x, geometry.y()];
    /** @type {Pair[]} */
    const taken = [];
    for (const [index, blob] of blobs.entries()) {
      const [line, ...buttons] = /** @type {HTMLElement[]} */ ([...this.element.children[index].children]);
      const [from, to] = KINDS.map((kind, end) => {
        const pixel = /** @type {Pair} */ (axes.map((axis, k) => axis.toPixel(blob[kind][k])));
        const inside = /** @type {Pair} */ (
          axes.map(({ offset, length }, k) => Math.max(offset + INSET, Math.min(pixel[k], offset + length - INSET)))
        );
        const otherEnd = axes.map((axis, k) => axis.toPixel(blob[KINDS[1 - end]][k]));
        const clear = clearOf(taken, inside, otherEnd);
        taken.push(clear);
        place(buttons[end], clear).hidden = isZoomed && `${inside}` !== `${pixel}`;
        this.#things.set(buttons[end], { kind, index, pixel });
        return clear;
      });
      const [across, down] = [to[0] - from[0], to[1] - from[1]];
      const length = { width: `${Math.hypot(across, down)}px`, rotate: `${Math.atan2(down, across)}rad` };
      Object.assign(place(line, from).style, length);
      line.hidden = buttons.some((button) => button.hidden);
    }
  }
}

/**
 * A handle that would touch another slides along its blob, at most to the middle.
 * @param {Pair[]} taken
 * @param {Pair} pixel
 * @param {number[]} otherEnd
 */
function clearOf(taken, pixel, otherEnd) {
  const tries = [0, 0.1, 0.2, 0.3, 0.4, 0.5].map(
    (share) => /** @type {Pair} */ (pixel.map((value, k) => value + share * (otherEnd[k] - value))),
  );
  return tries.find(([x, y]) => taken.every(([left, top]) => Math.hypot(x - left, y - top) >= APART)) ?? pixel;
}

/** @param {number} index */
function newPair(index) {
  const buttons = KINDS.map((kind) => {
    const name = `${NAMES[kind]} ${index + 1}`;
    const innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[kind]}"/></svg>`;
    const title = `${name}: drag, or use Shift with the arrows and then Enter`;
    return element("button", { type: "button", ariaLabel: name, title, innerHTML });
  });
  return element("div", {}, [element("span"), ...buttons]);
}
