// Play, pause, step and scrub, by mouse and by keyboard.

import { childrenOf, element, setText } from "./dom.js";

/** @import { Show } from "./types.js" */

const SPEEDS = [1, 2, 4, 8, 15, 30, 60, 120];
const USUAL_SPEED = 4;
const ICONS = {
  first: "M6 5h2v14H6zm13 0v14l-10-7z",
  back: "M15.5 4.5l1.8 1.8L11.6 12l5.7 5.7-1.8 1.8L8 12z",
  play: "M8 5v14l11-7z",
  pause: "M7 5h4v14H7zm6 0h4v14h-4z",
  forward: "M8.5 4.5L6.7 6.3l5.7 5.7-5.7 5.7 1.8 1.8L16 12z",
  last: "M16 5h2v14h-2zM5 5v14l10-7z",
};

/**
 * @param {HTMLButtonElement} button
 * @param {keyof typeof ICONS} icon
 * @param {string} label
 * @param {string} key
 */
function dress(button, icon, label, key) {
  Object.assign(button, { ariaLabel: label, title: `${label} (${key})` });
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  return button;
}

export class Transport {
  /** @type {number | null} */
  #frame = null;

  /**
   * @param {HTMLElement} holder
   * @param {import("./player.js").Player} player
   */
  constructor(holder, player) {
    this.player = player;
    const go = (/** @type {() => number} */ step) => () => {
      this.pause();
      player.go(step());
    };
    /** @type {Record<string, () => void>} */
    this.keys = {
      Home: go(() => 0),
      ArrowLeft: go(() => player.step - 1),
      " ": () => (this.playing ? this.pause() : this.play()),
      ArrowRight: go(() => player.step + 1),
      End: go(() => Infinity),
    };
    const button = (/** @type {string} */ key) => element("button", { type: "button", onclick: this.keys[key] });
    this.toggle = dress(Object.assign(button(" "), { className: "play" }), "play", "Play", "Space");
    this.scrubber = element("input", {
      type: "range",
      min: "0",
      ariaLabel: "Half-step",
      title: "Drag to any half-step",
    });
    this.scrubber.oninput = go(() => this.scrubber.valueAsNumber);
    this.lanes = element("div", { className: "lanes" });
    this.counter = element("span", { className: "counter", title: "Each iteration is two half-steps" });
    this.speed = element(
      "select",
      { ariaLabel: "Speed", title: "Half-steps per second" },
      SPEEDS.map((speed) => new Option(`${speed} / s`, String(speed), false, speed === USUAL_SPEED)),
    );
    holder.append(
      dress(button("Home"), "first", "Go to the start", "Home"),
      dress(button("ArrowLeft"), "back", "Step back", "←"),
      this.toggle,
      dress(button("ArrowRight"), "forward", "Step forward", "→"),
      dress(button("End"), "last", "Go to the end", "End"),
      element("div", { className: "timeline" }, [this.lanes, this.scrubber]),
      this.counter,
      this.speed,
    );
    player.root.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get playing() {
    return this.#frame !== null;
  }

  /** @param {Show} show */
  load({ panels, steps }) {
    this.scrubber.max = String(steps - 1);
    for (const [place, lane] of childrenOf(this.lanes, panels.length, "div").entries()) {
      const { phases } = panels[place];
      for (const [index, bar] of childrenOf(lane, phases.length, "span").entries()) {
        const { words, warmUp, length } = phases[index];
        for (const [k, word] of childrenOf(bar, words.length, "i").entries()) setText(word, words[k]);
        bar.title = words.join(" ");
        bar.classList.toggle("warm-up", warmUp);
        bar.style.width = `${(100 * length) / (steps - 1)}%`;
      }
    }
  }

  describe() {
    const { step, show } = this.player;
    this.scrubber.value = String(step);
    setText(this.counter, `${step} / ${show.steps - 1}`);
  }

  play() {
    const { player } = this;
    if (player.atEnd) player.go(0);
    let due = performance.now() + 1000 / Number(this.speed.value);
    const tick = (/** @type {number} */ now) => {
      const interval = 1000 / Number(this.speed.value);
      // A little slack, or a speed equal to the screen's rate would miss every other frame.
      if (now >= due - 4) {
        due = Math.max(due + interval, now);
        player.go(player.step + 1);
      }
      if (player.atEnd || !player.root.isConnected) this.pause();
      else this.#frame = requestAnimationFrame(tick);
    };
    this.#frame ??= requestAnimationFrame(tick);
    dress(this.toggle, "pause", "Pause", "Space");
  }

  pause() {
    if (this.#frame === null) return;
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    dress(this.toggle, "play", "Play", "Space");
    this.player.restSoon();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const target = /** @type {Element} */ (event.target);
    const action = this.keys[event.key];
    const isTheControlsOwn = target === this.speed || (event.key === " " && target.matches(".toolbar *, .close"));
    if (!action || isTheControlsOwn || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    action();
  }
}
