// A lesson's controls: a slider or a row of buttons for each setting that it offers.

import { element } from "./dom.js";

/**
 * @typedef {object} ControlData The type of this name in course/article.py.
 * @property {string} name
 * @property {string} label
 * @property {string} about
 * @property {[string, string][]} options
 * @property {number | null} step
 */
/** @typedef {(name: string, value: string, how: "pressed" | "held" | "dropped") => void} OnTurn */

// Milliseconds that a slider which moves by itself takes in all.
const SLIDE_TIME = 1800;

export class Buttons {
  /**
   * @param {ControlData} control
   * @param {OnTurn} onTurn
   */
  constructor({ name, label, about, options }, onTurn) {
    this.buttons = options.map(([value, textContent]) =>
      element("button", { type: "button", textContent, value, onclick: () => onTurn(name, value, "pressed") }),
    );
    this.element = element("fieldset", { className: "knob", title: about, name }, [
      element("legend", { textContent: label }),
      element("div", { className: "options" }, this.buttons),
    ]);
  }

  /** @param {string} value */
  show(value) {
    for (const button of this.buttons) button.ariaPressed = String(button.value === value);
  }
}

export class Slider {
  #value = 0;

  /**
   * @param {ControlData} control
   * @param {OnTurn} onTurn
   * @param {boolean} snaps There are runs only for the control's own values.
   */
  constructor({ name, label, about, options, step }, onTurn, snaps) {
    this.stops = options.map(([value]) => Number(value));
    this.tell = (/** @type {"held" | "dropped"} */ how) => onTurn(name, String(this.#value), how);
    const [min, max] = [options[0][0], options[options.length - 1][0]];
    const input = element("input", { type: "range", role: "slider", min, max, step: String(step), ariaLabel: label });
    input.dataset.field = `lesson_${name}`;
    this.input = input;
    this.output = element("b");
    const ticks = this.stops.map((stop) => {
      const tick = element("i");
      tick.style.left = `${(100 * (stop - Number(min))) / (Number(max) - Number(min))}%`;
      return tick;
    });
    this.element = element("fieldset", { className: "knob slider", title: about, name }, [
      element("legend", {}, [label, this.output]),
      element("div", { className: "track" }, [element("span", {}, snaps ? ticks : []), input]),
    ]);

    input.onpointerdown = () => {
      // One that is caught as it moves by itself has no place to come back to.
      const [taken, press] = [this.isHeld ? null : this.#value, new AbortController()];
      input.dataset.dragging = "hand";
      const letGo = () => {
        press.abort();
        delete input.dataset.dragging;
        if (this.#value !== taken) this.tell("dropped");
      };
      // The hand may let go anywhere.
      for (const name of ["pointerup", "pointercancel"]) addEventListener(name, letGo, { signal: press.signal });
    };
    input.oninput = () => {
      const [before, wanted] = [this.#value, input.valueAsNumber];
      // A key must reach the next stop, however far that is.
      const reachable = this.stops.filter((stop) => this.isHeld || (stop - before) * (wanted - before) > 0);
      const [nearest = before] = reachable.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted));
      this.#set(snaps ? nearest : wanted);
      if (this.#value !== before) this.tell(this.isHeld ? "held" : "dropped");
    };
  }

  get isHeld() {
    return "dragging" in this.input.dataset;
  }

  /** @param {string} value */
  show(value) {
    if (!this.isHeld) this.#set(Number(value));
  }

  /**
   * Move through the stops as a hand would.
   * @param {number} goal
   * @param {() => boolean} isWanted
   */
  async slideTo(goal, isWanted) {
    const from = this.#value;
    const way = this.stops.filter((stop) => (stop - from) * (goal - stop) > 0).concat(goal);
    way.sort((a, b) => (a - b) * (goal - from));
    this.input.dataset.dragging = "itself";
    for (const stop of way) {
      if (!isWanted() || this.input.dataset.dragging !== "itself") break;
      this.#set(stop);
      this.tell("held");
      await new Promise((resolve) => setTimeout(resolve, SLIDE_TIME / way.length));
    }
    const wasLeftAlone = this.input.dataset.dragging === "itself";
    if (wasLeftAlone) delete this.input.dataset.dragging;
    return wasLeftAlone;
  }

  /** @param {number} value */
  #set(value) {
    this.#value = value;
    this.input.value = this.input.ariaValueText = this.output.textContent = String(value);
  }
}
