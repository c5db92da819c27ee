// Save the plots as they stand, side by side, as one SVG or PNG file with headings and a legend.

import { contextOf, element, find } from "./dom.js";
import { Painter } from "./painter.js";

/** @import { Panel } from "./panel.js" */
/** @import { Player } from "./player.js" */

const PNG_SCALE = 2;
// A saved picture cannot reach the page's own font. These three have the same widths.
const FAMILY = "Arial, Helvetica, 'Liberation Sans', sans-serif";
const PAD = 12;

/**
 * @param {Element} node
 * @returns {string}
 */
export function backgroundOf(node) {
  const color = getComputedStyle(node).backgroundColor;
  if (color !== "rgba(0, 0, 0, 0)") return color;
  return node.parentElement ? backgroundOf(node.parentElement) : "white";
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children A string goes in as text, so a user's words are never markup.
 */
function svgElement(tag, attributes, children = []) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** Sets pieces of text one after another, and begins a new line where the next would not fit. */
class Lines {
  static #ruler = contextOf(new OffscreenCanvas(1, 1));

  /**
   * @param {Element} sheet
   * @param {{ left: number, top: number, width: number, size: number }} box
   */
  constructor(sheet, { left, top, width, size }) {
    this.sheet = sheet;
    this.box = { left, width, size };
    this.x = left;
    this.bottom = top + 1.4 * size;
  }

  /**
   * @param {string} text
   * @param {{ weight?: number, mark?: string, color?: string, gap?: number }} [look]
   */
  add(text, { weight = 400, mark = "", color = "", gap = 0.6 } = {}) {
    const { left, width, size } = this.box;
    Lines.#ruler.font = `${weight} ${size}px ${FAMILY}`;
    const length = Lines.#ruler.measureText(mark ? `${mark} ${text}` : text).width;
    if (length > width && text.includes(" ") && !mark) {
      for (const word of text.split(" ")) this.add(word, { weight, gap: 0.3 });
      return;
    }
    if (this.x > left && this.x + length > left + width) [this.x, this.bottom] = [left, this.bottom + 1.4 * size];
    const place = { x: this.x, y: this.bottom - 0.35 * size, "font-size": size, "font-weight": weight };
    const marks = mark ? [svgElement("tspan", { fill: color }, [mark]), " "] : [];
    const squeezed = length > width ? { textLength: width, lengthAdjust: "spacingAndGlyphs" } : null;
    this.sheet.append(svgElement("text", { ...place, ...squeezed }, [...marks, text]));
    this.x += length + gap * size;
  }
}

/**
 * A panel's method and score, its settings, and its step. Returns where they end.
 * @param {Element} sheet
 * @param {Panel} panel
 * @param {{ left: number, width: number, size: number }} column
 */
function writeHeading(sheet, panel, { left, width, size }) {
  const title = new Lines(sheet, { left, width, top: PAD / 2, size: 1.2 * size });
  title.add(panel.run.title, { weight: 700 });
  title.add(find(panel.part("score"), "b").textContent);
  let top = title.bottom;
  for (const text of [panel.run.settings, panel.part("ending").textContent || panel.part("name").textContent]) {
    const line = new Lines(sheet, { left, width, top, size });
    line.add(text ?? "");
    top = line.bottom;
  }
  return top;
}

/**
 * @param {Player} player
 * @param {boolean} paintsUnderlay Leave that to the caller: Plotly would take seconds over a cloud of points.
 */
async function compose({ Plotly, panels, root, show }, paintsUnderlay) {
  const { color, fontSize } = getComputedStyle(root);
  const size = 0.8 * parseFloat(fontSize);
  const sheet = svgElement("svg", { "font-family": FAMILY, fill: color });
  const { clientWidth: panelWidth, clientHeight: panelHeight } = panels[0].screen.element;
  const lefts = panels.map((_, place) => PAD + place * (panelWidth + PAD));
  const width = PAD + panels.length * (panelWidth + PAD);
  const top = Math.ceil(
    Math.max(...panels.map((panel, k) => writeHeading(sheet, panel, { left: lefts[k], width: panelWidth, size }))),
  );

  for (const [place, { screen }] of panels.entries()) {
    const { data, layout } = screen.figure(paintsUnderlay);
    layout.font.family = FAMILY;
    const options = { format: "svg", imageDataOnly: true, width: panelWidth, height: panelHeight };
    const plot = new DOMParser().parseFromString(await Plotly.toImage({ data, layout }, options), "image/svg+xml");
    sheet.append(svgElement("g", { transform: `translate(${lefts[place]} ${top})` }, [plot.documentElement]));
  }

  const legend = new Lines(sheet, { left: PAD, width: width - 2 * PAD, top: top + panelHeight + PAD / 2, size });
  for (const { name, mark, color } of show.legend) legend.add(name, { mark, color, gap: 1.2 });
  const height = Math.ceil(legend.bottom + PAD / 2);
  for (const [name, value] of Object.entries({ width, height, viewBox: `0 0 ${width} ${height}` })) {
    sheet.setAttribute(name, String(value));
  }
  return { sheet, lefts, top };
}

/** @param {Element} sheet */
const fileOf = (sheet) => new Blob([new XMLSerializer().serializeToString(sheet)], { type: "image/svg+xml" });

/** @param {Player} player */
async function asSvg(player) {
  const { sheet } = await compose(player, false);
  sheet.prepend(svgElement("rect", { width: "100%", height: "100%", fill: backgroundOf(player.root) }));
  return fileOf(sheet);
}

/** @param {Player} player */
async function asPng(player) {
  const { sheet, lefts, top } = await compose(player, true);
  const image = element("img", { src: URL.createObjectURL(fileOf(sheet)) });
  await image.decode();
  const canvas = element("canvas", { width: image.width * PNG_SCALE, height: image.height * PNG_SCALE });
  const context = contextOf(canvas, { willReadFrequently: true });
  context.fillStyle = backgroundOf(player.root);
  context.fillRect(0, 0, canvas.width, canvas.height);
  const painter = new Painter(element("canvas"));
  for (const [place, { screen }] of player.panels.entries()) {
    if (screen.geometry) painter.paint(screen.underlay(), screen.geometry, PNG_SCALE);
    context.drawImage(painter.context.canvas, lefts[place] * PNG_SCALE, top * PNG_SCALE);
  }
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return /** @type {Promise<Blob>} */ (new Promise((resolve) => canvas.toBlob((file) => file && resolve(file))));
}

/**
 * @param {Player} player
 * @param {"png" | "svg"} format
 */
export async function savePicture(player, format) {
  player.transport.pause();
  const href = URL.createObjectURL(await (format === "svg" ? asSvg : asPng)(player));
  element("a", { href, download: `fuzzyviz-step-${player.step}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
