// What a user does on the plot: pick a point, move a centre, draw. Each is reported to Python, which answers.

import { element } from "./dom.js";

const CLICK_SLOP = 4;
const REACH = 14;
const NUDGES = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

export class Gestures {
  #held = null;
  #grabbedAt = null;
  #strokes = [];

  constructor(screen, player) {
    Object.assign(this, { screen, player });
    this.ghost = element("div", { className: "ghost", hidden: true });
    this.ink = element("div", { className: "ink" });
    screen.element.append(this.ink, this.ghost);
    screen.element.addEventListener("pointerdown", (event) => this.#onPress(event), true);
    screen.element.addEventListener("pointermove", (event) => this.#onHover(event));
    // Plotly starts a zoom on touchstart, which a cancelled pointerdown does not prevent.
    screen.element.addEventListener("touchstart", (event) => this.#busy && event.stopPropagation(), { capture: true, passive: true });
    player.root.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get #can() {
    return this.player.show.gestures ?? {};
  }

  get #busy() {
    return this.#held !== null || this.#can.draw;
  }

  /** A new show has come: forget the marks that stood in for it. */
  load() {
    this.#strokes = this.#strokes.filter(({ id }) => id > this.#can.lastStroke);
    if (!this.#strokes.length) this.ink.replaceChildren();
    this.ghost.hidden = this.#held === null;
    this.screen.element.classList.toggle("drawing", Boolean(this.#can.draw));
  }

  #pixel(event) {
    const { left, top } = this.screen.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  #centerAt(pixel) {
    return this.#can.drag ? this.screen.nearest("Centres", pixel, REACH) : -1;
  }

  #onHover(event) {
    if (!this.screen.layout || event.buttons) return;
    const pixel = this.#pixel(event);
    this.screen.element.classList.toggle("over-center", this.#centerAt(pixel) >= 0);
    this.screen.hoverInCloud(pixel);
  }

  #onPress(event) {
    if (event.button !== 0 || !event.target.closest(".nsewdrag")) return;
    this.player.root.focus({ preventScroll: true });
    const path = [this.#pixel(event)];
    const center = this.#centerAt(path[0]);
    const drawing = center < 0 && this.#can.draw;
    if (center >= 0 || drawing) event.preventDefault();
    if (center >= 0) this.#hold(center, path[0]);

    const listening = new AbortController();
    const on = (name, handler) => window.addEventListener(name, handler, { signal: listening.signal });
    on("pointermove", (move) => {
      const [pixel, last] = [this.#pixel(move), path.at(-1)];
      if (Math.hypot(pixel[0] - last[0], pixel[1] - last[1]) < CLICK_SLOP) return;
      path.push(pixel);
      if (center >= 0) this.#hold(center, pixel);
      if (drawing) this.ink.append(place(element("div"), pixel));
    });
    on("pointercancel", () => (listening.abort(), this.#letGo()));
    on("pointerup", () => {
      listening.abort();
      if (center >= 0 && path.length > 1) return this.#drop();
      this.#letGo();
      if (this.#can.draw) this.#sendStroke(path);
      else if (path.length === 1 && this.#can.pick) this.#pick(path[0]);
    });
  }

  /** A digit takes hold of that centre, Shift with an arrow moves it, Enter restarts from there. */
  #onKey(event) {
    const centers = this.#can.drag && this.screen.layer("Centres");
    const index = Number(event.key) - 1;
    if (centers && index >= 0 && index < centers.x.length && !event.ctrlKey && !event.metaKey && !event.altKey) {
      this.#hold(index, this.screen.pixelAt([centers.x[index], centers.y[index]]));
    } else if (this.#held && event.shiftKey && event.key in NUDGES) {
      this.#hold(this.#held.center, this.#held.pixel.map((value, axis) => value + NUDGES[event.key][axis]));
    } else if (this.#held && event.key === "Enter") this.#drop();
    else if (this.#held && event.key === "Escape") this.#letGo();
    else return;
    event.preventDefault();
  }

  #hold(center, pixel) {
    this.player.transport.pause();
    if (this.#held?.center !== center) this.#grabbedAt = pixel;
    this.#held = { center, pixel };
    Object.assign(place(this.ghost, pixel), { hidden: false, textContent: center + 1 });
  }

  #letGo() {
    this.#held = null;
    this.ghost.hidden = true;
  }

  #drop() {
    const { center, pixel } = this.#held;
    if (pixel === this.#grabbedAt) return this.#letGo();
    this.#held = null;
    this.player.playNextRun = true;
    this.player.report("drag", { center, position: this.screen.positionAt(pixel), step: this.player.step });
  }

  #pick(pixel) {
    const index = this.screen.nearest("Points", pixel, REACH);
    if (index >= 0) this.player.report("pick", { row: this.screen.layer("Points").text[index] });
  }

  /** Strokes are sent again until Python has seen them, since a quick hand can outrun the server. */
  #sendStroke(path) {
    this.#strokes.push({ id: Date.now(), path: path.map((pixel) => this.screen.positionAt(pixel)) });
    this.player.report("draw", { strokes: this.#strokes });
  }
}

function place(mark, [left, top]) {
  Object.assign(mark.style, { left: `${left}px`, top: `${top}px` });
  return mark;
}
