// Paint thousands of points straight into pixels. A canvas path for each would take many frames.

import { contextOf } from "./dom.js";

const SUBPIXELS = 3;

// Plotly's marker symbols by number, as the corners of a shape with radius 1.
const T = 2 / Math.sqrt(3);
// biome-ignore format: a corner to a line would hide the shape
const PLUS = [[1.2, 0.4], [0.4, 0.4], [0.4, 1.2], [-0.4, 1.2], [-0.4, 0.4], [-1.2, 0.4]];
const CROSS = [...PLUS, ...PLUS.map(([x, y]) => [-x, -y])];
const STAR = Array.from({ length: 10 }, (_, k) => {
  const [radius, angle] = [k % 2 ? 0.535 : 1.4, (k * Math.PI) / 5];
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
});
/** @type {Record<number, number[][]>} */
// biome-ignore format: a shape to a line
const CORNERS = {
  1: [[1, 1], [-1, 1], [-1, -1], [1, -1]],
  2: [[1.3, 0], [0, 1.3], [-1.3, 0], [0, -1.3]],
  3: CROSS,
  4: CROSS.map(([x, y]) => [(x - y) * Math.SQRT1_2, (x + y) * Math.SQRT1_2]),
  5: [[-T, 0.5], [T, 0.5], [0, -1]],
  6: [[-T, -0.5], [T, -0.5], [0, 1]],
  17: STAR,
};

/**
 * How much of each pixel in a small square a symbol covers, for each position within a pixel.
 * @param {number} symbol
 * @param {number} radius
 * @param {number} side
 */
function makeStamps(symbol, radius, side) {
  const context = contextOf(new OffscreenCanvas(side, side), { willReadFrequently: true });
  return Array.from({ length: SUBPIXELS ** 2 }, (_, shift) => {
    const x = side / 2 + ((shift % SUBPIXELS) + 0.5) / SUBPIXELS;
    const y = side / 2 + (Math.floor(shift / SUBPIXELS) + 0.5) / SUBPIXELS;
    context.reset();
    if (symbol in CORNERS) for (const [u, v] of CORNERS[symbol]) context.lineTo(x + u * radius, y + v * radius);
    else context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fill();
    const { data } = context.getImageData(0, 0, side, side);
    const covered = [];
    for (let pixel = 0; pixel < side * side; pixel++) {
      if (data[4 * pixel + 3] > 8) covered.push(pixel % side, Math.floor(pixel / side), data[4 * pixel + 3]);
    }
    return Int32Array.from(covered);
  });
}

export class Stamper {
  /** @type {Int32Array[][]} By symbol, then by position within a pixel. */
  #stamps = [];
  #radius = 0;
  #image = new ImageData(1, 1);
  #sheet = new OffscreenCanvas(1, 1);

  /**
   * Paint a trace whose `marker.color` is an array of RGB rows and whose `marker.symbol` is an array.
   * @type {import("./painter.js").Paint}
   */
  paint(context, { x, y, marker }, toX, toY) {
    const ratio = context.getTransform().a;
    const radius = (marker.size / 2) * ratio;
    const side = 2 * Math.ceil(1.3 * radius + 1);
    // A border as wide as a stamp saves checking every pixel against the edges.
    const [width, height] = [context.canvas.width + 2 * side, context.canvas.height + 2 * side];
    if (radius !== this.#radius) [this.#stamps, this.#radius] = [[], radius];
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#sheet, { width, height });
    }
    const pixels = new Uint32Array(this.#image.data.buffer).fill(0);
    const colors = marker.color.values;

    for (let k = 0; k < x.length; k++) {
      const [left, top] = [toX(x[k]) * ratio + side / 2, toY(y[k]) * ratio + side / 2];
      if (!(left >= 0 && top >= 0 && left < width - side && top < height - side)) continue;
      this.#stamps[marker.symbol[k]] ??= makeStamps(marker.symbol[k], radius, side);
      const stamps = this.#stamps[marker.symbol[k]];
      const stamp = stamps[(((top % 1) * SUBPIXELS) | 0) * SUBPIXELS + (((left % 1) * SUBPIXELS) | 0)];
      const corner = (top | 0) * width + (left | 0);
      const color = colors[3 * k] | (colors[3 * k + 1] << 8) | (colors[3 * k + 2] << 16);
      for (let i = 0; i < stamp.length; i += 3) {
        const at = corner + stamp[i] + stamp[i + 1] * width;
        const [cover, below] = [stamp[i + 2], pixels[at] >>> 24];
        // Where markers overlap, the one that covers more of the pixel gives the colour.
        const shown = 2 * cover >= below ? color : pixels[at] & 0xffffff;
        pixels[at] = shown | ((cover + below - (((cover * below) / 255) | 0)) << 24);
      }
    }
    contextOf(this.#sheet).putImageData(this.#image, 0, 0);
    context.drawImage(this.#sheet, -side / ratio, -side / ratio, width / ratio, height / ratio);
  }
}
