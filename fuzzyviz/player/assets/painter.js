// Paint Plotly traces on a canvas, as Plotly would but within one frame. All styling comes from the traces.

import { Stamper } from "./stamps.js";
import { Table } from "./unpack.js";

/** From an axis's values to pixels within the figure. It follows the axis while the user pans. */
export function toPixels(axis) {
  const [low, high] = axis.range;
  const upward = axis._id.startsWith("y");
  const start = axis._offset + (upward ? axis._length : 0);
  const scale = (upward ? -axis._length : axis._length) / (high - low);
  return axis.type === "log" ? (value) => start + (Math.log10(value) - low) * scale : (value) => start + (value - low) * scale;
}

export function fromPixels(axis, pixel) {
  const [low, high] = axis.range;
  const [lowPixel, highPixel] = axis.range.map(toPixels(axis));
  return low + ((pixel - lowPixel) / (highPixel - lowPixel)) * (high - low);
}

/** A table of RGBA pixels as a canvas. */
export function picture({ values, shape: [height, width] }) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pixels = new Uint8ClampedArray(values.buffer, values.byteOffset, values.length);
  canvas.getContext("2d", { willReadFrequently: true }).putImageData(new ImageData(pixels, width, height), 0, 0);
  return canvas;
}

/** A heatmap's cells, looked up in its own colour scale. */
function heatmapPixels({ z, zmax, colorscale }) {
  const context = new OffscreenCanvas(zmax + 1, 1).getContext("2d", { willReadFrequently: true });
  context.fillStyle = context.createLinearGradient(0.5, 0, zmax + 0.5, 0);
  for (const [stop, color] of colorscale) context.fillStyle.addColorStop(stop, color);
  context.fillRect(0, 0, zmax + 1, 1);
  const colors = new Uint32Array(context.getImageData(0, 0, zmax + 1, 1).data.buffer);
  const cells = new Uint32Array(z.values).map((value) => colors[value]);
  return { values: new Uint8Array(cells.buffer), shape: z.shape };
}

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

function paintLine(context, { x, y, line }, toX, toY) {
  context.beginPath();
  for (let k = 0; k < x.length && k < y.length; k++) {
    if (Number.isNaN(y[k])) continue;
    if (k === 0 || Number.isNaN(y[k - 1])) context.moveTo(toX(x[k]), toY(y[k]));
    else context.lineTo(toX(x[k]), toY(y[k]));
  }
  Object.assign(context, { strokeStyle: line.color, lineWidth: line.width, miterLimit: 2 });
  context.stroke();
}

function paintDiscs(context, { x, y, marker, mode, text, textfont }, toX, toY, family) {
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
  if (!mode.includes("text")) return;
  const font = `${textfont.weight} ${textfont.size}px ${family}`;
  Object.assign(context, { font, fillStyle: textfont.color, textAlign: "center" });
  x.forEach((_, k) => context.fillText(text[k], toX(x[k]), toY(y[k]) + textfont.size / 4));
}

export class Painter {
  #stamper = new Stamper();

  constructor(canvas) {
    this.context = canvas.getContext("2d");
  }

  /** Replace the canvas's content with these traces, on the axes of a figure that Plotly has laid out. */
  paint(traces, layout) {
    const { context } = this;
    const ratio = window.devicePixelRatio;
    const [width, height] = [Math.round(layout.width * ratio), Math.round(layout.height * ratio)];
    if (context.canvas.width !== width || context.canvas.height !== height) {
      Object.assign(context.canvas, { width, height });
    }
    Object.assign(context.canvas.style, { width: `${width / ratio}px`, height: `${height / ratio}px` });
    context.reset();
    context.scale(ratio, ratio);

    for (const trace of traces) {
      const [xaxis, yaxis] = [layout.xaxis, layout[(trace.yaxis ?? "y").replace("y", "yaxis")]];
      if (!yaxis?._length) continue;
      const [toX, toY] = [toPixels(xaxis), toPixels(yaxis)];
      context.save();
      context.beginPath();
      context.rect(xaxis._offset, yaxis._offset, xaxis._length, yaxis._length);
      context.clip();
      if (trace.type !== "scatter") paintCells(context, trace, toX, toY);
      else if (trace.marker?.color instanceof Table) this.#stamper.paint(context, trace, toX, toY);
      else {
        if (trace.line) paintLine(context, trace, toX, toY);
        if (trace.marker) paintDiscs(context, trace, toX, toY, layout.font.family);
      }
      context.restore();
    }
  }
}
