// What the app's scripts fetch beside themselves: style sheets, and one copy of Plotly for the player and all charts.

import { element } from "./dom.js";

/** @param {HTMLElement} tag */
const loaded = (tag) => new Promise((onload, onerror) => document.head.append(Object.assign(tag, { onload, onerror })));

/** @param {string} name */
export function loadStyles(name) {
  return loaded(element("link", { rel: "stylesheet", href: new URL(name, import.meta.url).href }));
}

await loaded(element("script", { src: new URL("plotly.min.js", import.meta.url).href }));

/** @type {import("./internals.js").Plotly} */
export const Plotly = Reflect.get(window, "Plotly");
