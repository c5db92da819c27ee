// The switches for the layers, and the buttons that act on the whole picture.

import { element } from "./dom.js";
import { savePicture } from "./export.js";

const LAYERS = {
  Points: "The data. Colour shows all of a point's memberships; its symbol, the strongest",
  Centres: "The numbered centres of the clusters",
  Trails: "The way each centre has come",
  Ellipses: "The shape that each cluster's distance sees, two standard deviations out",
  Heatmap: "The membership that a point would have anywhere in the plane",
  Curves: "The membership that a point would have anywhere on the line",
};

export class Toolbar {
  constructor(holder, player) {
    const button = (textContent, title, onclick) => element("button", { type: "button", textContent, title, onclick });
    this.switches = Object.entries(LAYERS).map(([name, title]) => {
      const onchange = ({ target }) => player.showLayer(name, target.checked);
      const box = element("input", { type: "checkbox", checked: true, onchange });
      return [name, element("label", { title }, [box, name])];
    });
    this.resetZoom = button("Reset zoom", "Show all the data again (or double-click the plot)", () => player.setZoom(null));
    this.resetZoom.hidden = true;
    const fillScreen = () => (document.fullscreenElement ? document.exitFullscreen() : player.fillScreen());
    const fullScreen = button("Full screen", "Fill the screen with the player (Esc leaves)", fillScreen);
    fullScreen.hidden = !document.fullscreenEnabled;
    player.root.onfullscreenchange = () => (fullScreen.textContent = document.fullscreenElement ? "Leave full screen" : "Full screen");
    holder.append(
      ...this.switches.map(([, label]) => label),
      element("span", { className: "gap" }),
      this.resetZoom,
      button("PNG", "Save this picture as PNG", () => savePicture(player, "png")),
      button("SVG", "Save this picture as SVG", () => savePicture(player, "svg")),
      fullScreen,
    );
  }

  load({ panels }) {
    const layers = panels[0].plot.data.map((trace) => trace.name);
    for (const [name, label] of this.switches) label.hidden = !layers.includes(name);
  }
}
