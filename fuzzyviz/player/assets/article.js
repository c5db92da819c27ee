// A lesson's article: its question, its phrases and its controls, around a player. A host supplies the runs.

import { element, find, REDUCED_MOTION, scrolling, setText } from "./dom.js";
import { Buttons, Slider } from "./knobs.js";

/** @import { ControlData } from "./knobs.js" */
/** @import { Player } from "./player.js" */
/** @import { Show } from "./types.js" */
/** @typedef {Record<string, string>} Values */
/** @typedef {{ values: Values, step: number | "end" | null }} Cue Without a step, it plays the run. */
/** @typedef {{ readings: [string, string][], remarks: string[], idle: string[], slots: string[], hasArithmetic: boolean, centersFrom: number }} Notes */
/** @typedef {Show & { notes: Notes }} LessonShow */

/**
 * @typedef {object} ArticleData The type of this name in course/article.py.
 * @property {string} name
 * @property {string} html
 * @property {Record<string, string>} addresses
 * @property {ControlData[]} controls
 * @property {Cue} opening
 * @property {Cue} evidence
 * @property {Cue[]} cues
 * @property {number} right
 * @property {string} answerKey
 */

/**
 * @typedef {object} Wish
 * @property {Values} values
 * @property {number | null} step Null keeps the reader's place.
 * @property {boolean} afresh Whatever else the reader has changed goes back to the lesson's.
 * @property {boolean} isHeld A slider is still moving.
 */

/**
 * @typedef {object} Host
 * @property {(wish: Wish) => Promise<unknown>} show Settles once that run is in the player.
 * @property {boolean} snaps It has runs only for the controls' own values.
 */

// Seconds within which a run should have played.
const PLAY_TIME = 7;
/** @type {Record<string, string>} */
const FIGURES = {
  curves: "Convergence curves",
  matrix: "Membership matrix",
  chart: "Curves over the slider's values",
  pictures: "The picture, its segments, and a membership map for each cluster",
};

/** @type {Map<string, string>} For a browser that refuses all storage. */
const unstored = new Map();

/** A finger on a plot scrolls the article. Plotly would take it for a zoom. */
const leaveToThePage = (/** @type {Event} */ event) => event.stopPropagation();

export class Article {
  /** @type {Values} */
  values = {};
  /** @type {Player | undefined} */
  player;
  /** @type {Map<string, { made: string, knob: Buttons | Slider }>} */
  #knobs = new Map();
  /** Rises with each thing that the reader asks for, which ends the one before. */
  #turn = 0;
  #asked = 0;
  /** @type {Notes | undefined} */
  #notes;

  /**
   * @param {HTMLElement} root Holds the article's HTML.
   * @param {ArticleData} data
   * @param {Host} host
   */
  constructor(root, data, host) {
    this.root = root;
    this.data = data;
    this.host = host;
    this.guesses = [...this.part(".guesses").querySelectorAll("button")];
    for (const link of root.querySelectorAll("a")) {
      const { lesson, cue } = link.dataset;
      if (lesson) link.href = data.addresses[lesson];
      if (!cue) continue;
      link.onclick = () => this.follow(data.cues[Number(cue)], link);
      link.onkeydown = (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        link.click();
      };
    }
    for (const [index, button] of this.guesses.entries()) button.onclick = () => this.#answer(index);
    this.part(".again").onclick = () => {
      this.#guess = null;
      this.follow(data.opening);
    };
    // After choosing something with the mouse, a lecturer expects the arrow keys to step.
    root.addEventListener("click", ({ detail, target }) => {
      const isChoice = target instanceof Element && target.closest(".options, .guesses, .phrase");
      if (detail > 0 && isChoice) this.player?.root.focus({ preventScroll: true });
    });
    const contents = /** @type {HTMLDetailsElement} */ (this.part(".course details"));
    root.addEventListener("pointerdown", ({ target }) => {
      contents.open &&= target instanceof Node && contents.contains(target);
    });
    contents.onkeydown = ({ key }) => {
      contents.open &&= key !== "Escape";
    };
    // The player says in these attributes what it has painted.
    const attributeFilter = ["data-run", "data-step"];
    new MutationObserver(() => this.#describe()).observe(root, { subtree: true, attributeFilter });
    this.#showGuess();
  }

  /** @returns {number} A reader who has answered comes back to the end of the run. */
  get openingStep() {
    const { step } = this.data.opening;
    return step === "end" || this.#guess !== null ? Infinity : (step ?? 0);
  }

  /** @returns {string | null} */
  get #guess() {
    try {
      return sessionStorage.getItem(this.data.answerKey);
    } catch {
      return unstored.get(this.data.answerKey) ?? null;
    }
  }

  /** @param {string | null} guess */
  set #guess(guess) {
    const key = this.data.answerKey;
    try {
      if (guess === null) sessionStorage.removeItem(key);
      else sessionStorage.setItem(key, guess);
    } catch {
      if (guess === null) unstored.delete(key);
      else unstored.set(key, guess);
    }
    this.#showGuess();
  }

  /** @param {string} selector */
  part(selector) {
    return find(this.root, selector);
  }

  /**
   * Put the controls at these values.
   * @param {Values} values
   */
  set(values, controls = this.data.controls) {
    [this.values, this.data.controls] = [values, controls];
    const before = this.#knobs;
    this.#knobs = new Map(
      controls.map((control) => {
        const [kept, { options, step }] = [before.get(control.name), control];
        const made = JSON.stringify(step ? [options[0], options.at(-1)] : options);
        const Knob = step ? Slider : Buttons;
        const make = () => ({ made, knob: new Knob(control, (...turn) => this.#onTurn(...turn), this.host.snaps) });
        return [control.name, kept?.made === made ? kept : make()];
      }),
    );
    const [holder, all] = [this.part(".knobs"), [...this.#knobs.values()].map(({ knob }) => knob.element)];
    if (all.length !== holder.children.length || all.some((each) => !each.isConnected)) holder.replaceChildren(...all);
    // A cue knows nothing of a control that a link has added.
    for (const [name, { knob }] of this.#knobs) if (name in values) knob.show(values[name]);
    const shown = this.root.querySelector(".phrase.shown");
    const cue = shown instanceof HTMLElement && this.data.cues[Number(shown.dataset.cue)];
    if (cue && Object.keys(cue.values).some((name) => values[name] !== cue.values[name])) this.#markPhrase();
  }

  /**
   * Make room for the parts that this show has, before the player measures it.
   * @param {LessonShow} show
   */
  arrange({ notes, hint, arithmetic }) {
    const [first, second] = notes.slots;
    const sums = arithmetic ? "shown" : notes.hasArithmetic ? "closed" : "none";
    Object.assign(this.part(".experiment").dataset, { first, second, sums });
    setText(this.part(".hint"), hint);
    this.complain("");
  }

  /** @param {string} sentence */
  complain(sentence) {
    Object.assign(this.part(".problem"), { textContent: sentence, hidden: !sentence });
  }

  /**
   * @param {Cue} cue
   * @param {HTMLElement} [phrase]
   */
  async follow({ values, step }, phrase) {
    const turn = ++this.#turn;
    this.player?.transport.pause();
    this.#markPhrase(phrase);
    if (phrase) this.#bringIntoView(phrase);
    await this.#ask({ values, step: step === "end" ? Infinity : (step ?? 0), afresh: true, isHeld: false });
    if (turn === this.#turn && step === null) this.#play();
  }

  /** @param {number} row */
  pick(row) {
    this.#ask({ values: { ...this.values, row: String(row) }, step: null, afresh: false, isHeld: false });
  }

  /** @param {Wish} wish */
  async #ask(wish) {
    const [figure, asked] = [this.part(".experiment"), ++this.#asked];
    this.set(wish.values);
    figure.ariaBusy = "true";
    await this.host.show(wish);
    if (asked === this.#asked) figure.ariaBusy = "false";
  }

  /** @param {number} index */
  async #answer(index) {
    if (this.#guess !== null) return;
    this.#guess = String(index);
    this.part(this.#isStacked ? ".verdict" : ".question").scrollIntoView({ behavior: scrolling(), block: "start" });
    const [{ evidence }, turn] = [this.data, ++this.#turn];
    const [name, ...others] = Object.keys(evidence.values).filter((key) => evidence.values[key] !== this.values[key]);
    const knob = this.#knobs.get(name)?.knob;
    if (knob instanceof Slider && !others.length && evidence.step === "end" && !REDUCED_MOTION.matches) {
      const isWanted = () => turn === this.#turn && this.root.isConnected;
      const wasLeftAlone = await knob.slideTo(Number(evidence.values[name]), isWanted);
      if (!wasLeftAlone || !isWanted()) return knob.show(this.values[name]);
    }
    await this.follow(evidence);
  }

  /** @type {import("./knobs.js").OnTurn} */
  async #onTurn(name, value, how) {
    const turn = how === "held" ? this.#turn : ++this.#turn;
    const { player } = this;
    // Before the guess, a change must not give the end of the run away.
    const shows = this.#guess !== null || this.data.opening.step === "end";
    const plays = shows && how === "pressed" && this.data.opening.step !== "end";
    const wasPlaying = player?.transport.playing;
    player?.transport.pause();
    if (how !== "pressed" && (wasPlaying || (shows && !player?.wantedStep))) player?.go(Infinity);
    const step = plays ? 0 : shows && how === "pressed" ? Infinity : null;
    await this.#ask({ values: { ...this.values, [name]: value }, step, afresh: false, isHeld: how === "held" });
    if (plays && turn === this.#turn) this.#play();
  }

  #play() {
    if (!this.player || this.player.atEnd) return;
    const { transport, show } = this.player;
    const speeds = [...transport.speed.options].map(({ value }) => Number(value));
    transport.speed.value = String(
      speeds.find((speed) => speed >= Math.max(4, show.steps / PLAY_TIME)) ?? speeds.at(-1),
    );
    transport.play();
  }

  get #isStacked() {
    return getComputedStyle(this.part(".experiment")).position !== "sticky";
  }

  /**
   * Where the figure is not beside the text, go to it, and offer the way back.
   * @param {HTMLElement} phrase
   */
  #bringIntoView(phrase) {
    if (!this.#isStacked) return;
    const [behavior, back] = [scrolling(), this.part(".back")];
    const isBelow = this.part(".conclusion").contains(phrase);
    Object.assign(back, { hidden: false, textContent: `Back to the text ${isBelow ? "↓" : "↑"}` });
    back.onclick = () => {
      back.hidden = true;
      phrase.scrollIntoView({ behavior, block: "center" });
      phrase.focus({ preventScroll: true });
    };
    this.part(".experiment").scrollIntoView({ behavior, block: "start" });
  }

  /** @param {HTMLElement} [phrase] The one whose run is shown. */
  #markPhrase(phrase) {
    for (const each of this.root.querySelectorAll(".phrase")) each.classList.toggle("shown", each === phrase);
  }

  #showGuess() {
    const [guess, { right }] = [this.#guess, this.data];
    this.root.dataset.guess = guess === null ? "waiting" : Number(guess) === right ? "right" : "wrong";
    this.part(".answer").hidden = guess === null;
    for (const [index, button] of this.guesses.entries()) {
      button.ariaPressed = String(String(index) === guess);
      button.ariaDisabled = String(guess !== null);
      button.classList.toggle("right", guess !== null && index === right);
    }
  }

  /** The readings and remarks are of the end of the run, and a caption may wait for the centres. */
  #describe() {
    if (!this.player?.show) return;
    const { notes } = /** @type {LessonShow} */ (this.player.show);
    const [ended, centers] = [this.player.atEnd, this.player.step >= notes.centersFrom];
    Object.assign(this.part(".experiment").dataset, { ended, centers });
    if (notes === this.#notes) return;
    this.#notes = notes;
    const reading = (/** @type {string[]} */ [label, value]) =>
      element("div", {}, [element("dt", { textContent: label }), element("dd", { textContent: value })]);
    this.part(".readings").replaceChildren(...notes.readings.map(reading));
    this.part(".remarks").replaceChildren(...notes.remarks.map((textContent) => element("li", { textContent })));
    for (const [name, { knob }] of this.#knobs) knob.element.disabled = notes.idle.includes(name);
    for (const [slot, screen] of this.player.sideScreens.entries()) {
      screen.element.ariaLabel = FIGURES[notes.slots[slot]] ?? "";
    }
    for (const plot of this.root.querySelectorAll(".screen > div:first-of-type")) {
      plot.addEventListener("touchstart", leaveToThePage, { capture: true, passive: true });
    }
  }
}
