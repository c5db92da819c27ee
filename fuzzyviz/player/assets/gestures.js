// What a user does on the plot: pick a point, drag something, draw. Each is reported to Python, which answers.

import { element, place } from "./dom.js";
import { Grip } from "./grip.js";
import { Handles } from "./handles.js";
import { isOnPlotArea } from "./internals.js";
import { DOUBLE_CLICK_DELAY } from "./screen.js";

/** @import { Thing } from "./grip.js" */
/** @import { Player } from "./player.js" */
/** @import { Screen } from "./screen.js" */
/** @import { Pair, Stroke } from "./types.js" */

const CLICK_SLOP = 4;
// A press on a point's marker, or within these pixels of its middle, takes hold of it. Any other begins a zoom.
const POINT_REACH = { mouse: 4, touch: 10 };
/** @type {Record<string, Pair>} */
const NUDGES = { ArrowLeft: [-10, 0], ArrowRight: [10, 0], ArrowUp: [0, -10], ArrowDown: [0, 10] };

export class Gestures {
  /** @type {Stroke[]} */
  #strokes = [];
  /** Ends the listening for the rest of a press. */
  #press = new AbortController();
  #isPressingThing = false;
  /** @type {{ pixel: Pair, timer: number } | null} A click that may yet become a double click. */
  #click = null;
  #picture = "";

  /**
   * @param {Screen} screen
   * @param {Player} player
   */
  constructor(screen, player) {
    this.screen = screen;
    this.player = player;
    this.grip = new Grip(screen, player);
    this.handles = new Handles();
    this.ink = element("div", { className: "ink" });
    screen.onDrawn = () => this.handles.show(player.show.following?.handles ?? [], screen.geometry, !!player.zoom);
    const area = screen.element;
    area.append(this.ink, this.handles.element, this.grip.mark);
    area.addEventListener("pointerdown", (event) => this.#onPress(event), true);
    area.addEventListener("pointermove", (event) => this.#onHover(event));
    area.addEventListener(
      "pointerleave",
      (event) => event.buttons || event.pointerType === "touch" || screen.hover(null),
    );
    // Plotly chooses among overlapping points by a rule of its own. Tooltips and clicks must share one.
    area.addEventListener("mousemove", (event) => event.buttons || event.stopPropagation(), true);
    // Plotly starts a zoom on touchstart, and the browser a scroll. A cancelled pointerdown prevents neither.
    area.addEventListener("touchstart", (event) => this.#onTouch(event), { capture: true, passive: false });
    player.root.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get #can() {
    return this.player.show.gestures ?? {};
  }

  /** A new show has come: forget the marks that stood in for it, and gestures begun on another picture. */
  load() {
    const { run, scene } = this.player.show;
    const { move, draw, lastStroke = Infinity } = this.#can;
    const picture = [run, scene, move].join();
    if (picture !== this.#picture) {
      if (this.grip.held) this.#cancel();
      this.#forgetClick();
    }
    this.#picture = picture;
    this.#strokes = this.#strokes.filter(({ id }) => id > lastStroke);
    if (!this.#strokes.length) this.ink.replaceChildren();
    this.grip.mark.hidden = this.grip.held === null;
    this.screen.element.classList.toggle("drawing", Boolean(draw));
  }

  /**
   * @param {PointerEvent} event
   * @returns {Pair}
   */
  #pixel(event) {
    const { left, top } = this.screen.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /**
   * What a press here would take hold of.
   * @param {PointerEvent} event
   * @returns {Thing | null}
   */
  #thingAt(event) {
    if (!isOnPlotArea(event)) return this.handles.thingOf(event.target);
    const [{ screen }, pixel] = [this, this.#pixel(event)];
    const center = this.#center(screen.markerAt(pixel, "Centres")?.index ?? -1);
    if (center) return center;
    const point = this.#point(screen.markerAt(pixel, "Points")?.index ?? -1);
    const radius = screen.layer("Points")?.marker.size / 2;
    const reach = Math.max(radius, POINT_REACH[event.pointerType === "touch" ? "touch" : "mouse"]);
    return point && distance(point.pixel, pixel) <= reach && !screen.isCrowdedAt(pixel) ? point : null;
  }

  /**
   * @param {number} index
   * @returns {Thing | null}
   */
  #center(index) {
    const pixel = index >= 0 && this.#can.move?.includes("center") && this.screen.pixelOf({ layer: "Centres", index });
    return pixel ? { kind: "center", index, pixel } : null;
  }

  /**
   * @param {number} index Among the drawn points.
   * @returns {Thing | null}
   */
  #point(index) {
    const pixel = index >= 0 && this.#can.move?.includes("point") && this.screen.pixelOf({ layer: "Points", index });
    return pixel ? { kind: "point", index: this.screen.layer("Points")?.text[index], pixel } : null;
  }

  /** @param {PointerEvent} event */
  #onHover(event) {
    if (event.buttons) return;
    this.screen.element.classList.toggle("over-thing", this.#thingAt(event) !== null);
    this.screen.hover(isOnPlotArea(event) ? this.#pixel(event) : null);
  }

  /** @param {TouchEvent} event */
  #onTouch(event) {
    if (!this.#isPressingThing && !this.#can.draw) return;
    event.stopPropagation();
    if (this.#isPressingThing && event.cancelable) event.preventDefault();
  }

  /** @param {PointerEvent} event */
  #onPress(event) {
    const thing = this.#thingAt(event);
    if (event.button !== 0 || !(thing || isOnPlotArea(event))) return;
    this.#cancel();
    this.player.root.focus({ preventScroll: true });
    const path = [this.#pixel(event)];
    const isSecondClick = this.#click !== null && distance(this.#click.pixel, path[0]) < 2 * CLICK_SLOP;
    this.#forgetClick();
    this.screen.hover(path[0]);
    const drawing = !thing && this.#can.draw;
    if (thing || drawing) event.preventDefault();
    this.#isPressingThing = thing !== null;
    if (thing?.kind === "center") this.grip.take(thing);

    this.#press = new AbortController();
    /** @type {(name: `pointer${"move" | "cancel" | "up"}`, handler: (event: PointerEvent) => void) => void} */
    const on = (name, handler) => window.addEventListener(name, handler, { signal: this.#press.signal });
    on("pointermove", (move) => {
      const pixel = this.#pixel(move);
      if (distance(pixel, path[path.length - 1]) < (thing && path.length > 1 ? 0 : CLICK_SLOP)) return;
      path.push(pixel);
      this.screen.hover(null);
      if (drawing) this.ink.append(place(element("div"), pixel));
      if (!thing) return;
      if (!this.grip.held) this.grip.take(thing);
      this.screen.element.classList.add("holding");
      // A centre goes under the pointer. Anything else keeps its distance, and so does not jump.
      const [left, top] = thing.kind === "center" ? path[0] : thing.pixel;
      this.grip.moveTo([left + pixel[0] - path[0][0], top + pixel[1] - path[0][1]]);
    });
    on("pointercancel", () => this.#cancel());
    on("pointerup", () => {
      this.#endPress();
      this.grip.drop();
      if (thing && path.length > 1) return;
      if (this.#can.draw) this.#sendStroke(path);
      else if (path.length === 1 && !isSecondClick) this.#pick(path[0]);
      else if (thing) this.player.setZoom(null); // Plotly has not seen this double click.
    });
  }

  #endPress() {
    this.#press.abort();
    this.#isPressingThing = false;
    this.screen.element.classList.remove("holding");
  }

  #cancel() {
    this.#endPress();
    this.grip.letGo();
  }

  /**
   * A digit takes hold of that centre, and 0 of the picked point. Shift with an arrow moves what is held, or
   * the handle that has the focus. Enter drops it there.
   * @param {KeyboardEvent} event
   */
  #onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { grip } = this;
    const nudge = event.shiftKey && NUDGES[event.key];
    const thing = nudge && !grip.held ? this.handles.thingOf(event.target) : this.#thingOfKey(event.key);
    if (thing) grip.take(thing);
    if (grip.held && nudge) grip.moveTo([grip.held.pixel[0] + nudge[0], grip.held.pixel[1] + nudge[1]]);
    else if (grip.held && event.key === "Enter") {
      this.#endPress();
      grip.drop();
    } else if (grip.held && event.key === "Escape") this.#cancel();
    else if (!thing) return;
    event.preventDefault();
  }

  /** @param {string} key */
  #thingOfKey(key) {
    if (key !== "0") return this.#center(Number(key) - 1);
    return this.#point(this.screen.layer("Points")?.text?.indexOf(this.player.show.following?.row) ?? -1);
  }

  /**
   * The report waits until the click cannot be the first half of a double click, which resets the zoom.
   * @param {Pair} pixel
   */
  #pick(pixel) {
    const marker = this.screen.markerAt(pixel);
    const row = this.#can.pick && marker?.layer === "Points" && this.screen.layer("Points")?.text[marker.index];
    const timer = setTimeout(() => {
      this.#click = null;
      if (row) this.player.report("pick", { row });
    }, DOUBLE_CLICK_DELAY);
    this.#click = { pixel, timer };
  }

  #forgetClick() {
    clearTimeout(this.#click?.timer);
    this.#click = null;
  }

  /**
   * Strokes are sent again until Python has seen them, since a quick hand can outrun the server.
   * @param {Pair[]} path
   */
  #sendStroke(path) {
    this.#strokes.push({ id: Date.now(), path: path.map((pixel) => this.screen.positionAt(pixel)) });
    this.player.report("draw", { strokes: this.#strokes });
  }
}

/** @type {(one: Pair, other: Pair) => number} */
const distance = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);
