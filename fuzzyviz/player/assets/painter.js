// Paint Plotly traces on a canvas, as Plotly would but within one frame. All styling comes from the traces.

import { contextOf, element } from "./dom.js";
import { Stamper } from "./stamps.js";
import { NdArray } from "./unpack.js";

/** @import { Geometry } from "./internals.js" */
/** @import { Attributes } from "./unpack.js" */
/** @typedef {(value: number) => number} ToPixel */
/** @typedef {(context: CanvasRenderingContext2D, trace: Attributes, toX: ToPixel, toY: ToPixel) => void} Paint */

// Making a canvas takes longer than filling one, so all pictures share this.
const scratch = contextOf(element("canvas"), { willReadFrequently: true });

/**
 * RGBA pixels as a canvas, which holds them until the next call.
 * @param {NdArray} pixels
 */
export function picture({ values, shape: [height, width] }) {
  resize(scratch.canvas, width, height);
  const pixels = new Uint8ClampedArray(values.buffer, values.byteOffset, values.length);
  scratch.putImageData(new ImageData(pixels, width, height), 0, 0);
  return scratch.canvas;
}

/** @type {(canvas: HTMLCanvasElement, width: number, height: number) => void} */
function resize(canvas, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
}

/**
 * A heatmap's cells, looked up in its own colour scale.
 * @param {Attributes} trace
 */
function heatmapPixels({ z, zmax, colorscale }) {
  const context = contextOf(new OffscreenCanvas(zmax + 1, 1), { willReadFrequently: true });
  context.fillStyle = context.createLinearGradient(0.5, 0, zmax + 0.5, 0);
  for (const [stop, color] of colorscale) context.fillStyle.addColorStop(stop, color);
  context.fillRect(0, 0, zmax + 1, 1);
  const colors = new Uint32Array(context.getImageData(0, 0, zmax + 1, 1).data.buffer);
  const cells = new Uint32Array(z.values).map((value) => colors[value]);
  return new NdArray(new Uint8Array(cells.buffer), [...z.shape, 4]);
}

/** @type {Paint} */
function paintCells(context, trace, toX, toY) {
  const [rows, columns] = (trace.source ?? trace.z).shape;
  if (!rows) return;
  const [left, top] = [toX(trace.x0 - trace.dx / 2), toY(trace.y0 - trace.dy / 2)];
  const right = toX(trace.x0 + trace.dx * (columns - 0.5));
  const bottom = toY(trace.y0 + trace.dy * (rows - 0.5));
  context.imageSmoothingEnabled = Boolean(trace.zsmooth);
  context.transform((right - left) / columns, 0, 0, (bottom - top) / rows, left, top);
  context.drawImage(picture(trace.source ?? heatmapPixels(trace)), 0, 0);
}

/** @type {Paint} */
function paintLine(context, { x, y, line, fillcolor }, toX, toY) {
  context.beginPath();
  for (let k = 0; k < x.length && k < y.length; k++) {
    if (Number.isNaN(y[k])) continue;
    if (k === 0 || Number.isNaN(y[k - 1])) context.moveTo(toX(x[k]), toY(y[k]));
    else context.lineTo(toX(x[k]), toY(y[k]));
  }
  if (fillcolor) Object.assign(context, { fillStyle: fillcolor }).fill();
  Object.assign(context, { strokeStyle: line.color, lineWidth: line.width, miterLimit: 2 });
  context.setLineDash(line.dash ? [3 * line.width, 3 * line.width] : []);
  context.stroke();
  context.setLineDash([]);
}

/** @type {Paint} */
function paintDiscs(context, { x, y, marker }, toX, toY) {
  for (let k = 0; k < x.length; k++) {
    context.beginPath();
    context.arc(toX(x[k]), toY(y[k]), marker.size / 2, 0, 2 * Math.PI);
    context.fillStyle = marker.color;
    context.fill();
    if (marker.line) {
      const { color, width } = marker.line;
      Object.assign(context, { strokeStyle: Array.isArray(color) ? color[k] : color, lineWidth: width });
      context.stroke();
    }
  }
}

/** @type {Paint} */
function paintText(context, { x, y, text, textfont, textposition, marker }, toX, toY) {
  const font = `${textfont.weight} ${textfont.size}px ${textfont.family}`;
  Object.assign(context, { font, fillStyle: textfont.color, textAlign: "center" });
  const drop = textposition === "top center" ? -marker.size / 1.6 - 1 - textfont.size / 4 : textfont.size / 4;
  for (let k = 0; k < x.length; k++) context.fillText(text[k], toX(x[k]), toY(y[k]) + drop);
}

export class Painter {
  #stamper = new Stamper();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.context = contextOf(canvas);
  }

  /**
   * Replace the canvas's content with these traces, on the axes of a figure that Plotly has laid out.
   * @param {Attributes[]} traces
   * @param {Geometry} geometry
   * @param {number} [ratio] Pixels of the canvas to one of the page.
   */
  paint(traces, geometry, ratio = window.devicePixelRatio) {
    const { context } = this;
    const [width, height] = [Math.round(geometry.width * ratio), Math.round(geometry.height * ratio)];
    resize(context.canvas, width, height);
    Object.assign(context.canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
    context.reset();
    context.scale(ratio, ratio);

    for (const trace of traces) {
      const [xaxis, yaxis] = [geometry.x, geometry.y(trace.yaxis)];
      if (!yaxis.length) continue;
      const [toX, toY] = [xaxis.toPixel, yaxis.toPixel];
      context.save();
      context.beginPath();
      context.rect(xaxis.offset, yaxis.offset, xaxis.length, yaxis.length);
      context.clip();
      context.globalAlpha = trace.opacity ?? 1;
      if (trace.type !== "scatter") paintCells(context, trace, toX, toY);
      else if (trace.marker?.color instanceof NdArray) this.#stamper.paint(context, trace, toX, toY);
      else {
        if (trace.line) paintLine(context, trace, toX, toY);
        if (trace.marker) paintDiscs(context, trace, toX, toY);
        const textfont = { family: geometry.fontFamily, ...trace.textfont };
        if (trace.mode.includes("text")) paintText(context, { ...trace, textfont }, toX, toY);
      }
      context.restore();
    }
  }
}
