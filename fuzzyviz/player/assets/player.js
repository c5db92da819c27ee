// The player: it shows the frames that Python made, and holds only what the viewer is looking at.

import { showArithmetic } from "./arithmetic.js";
import { element, find, REDUCED_MOTION, setHidden, setText } from "./dom.js";
import { backgroundOf } from "./export.js";
import { Panel } from "./panel.js";
import { Screen } from "./screen.js";
import { Toolbar } from "./toolbar.js";
import { Transport } from "./transport.js";

/** @import { Follower } from "./follower.js" */
/** @import { Plotly } from "./internals.js" */
/** @import { Ghost, LiveFrame, Pair, Reporter, Show } from "./types.js" */

// Milliseconds without a step, after which Plotly takes over from the canvas.
const REST_DELAY = 250;
// Milliseconds that a step's glide takes at most, and below which it would not be seen.
const [LONGEST_GLIDE, SHORTEST_GLIDE] = [200, 50];
// Milliseconds without a frame, after which the curves' ticks catch up with a hand.
const CURVES_DELAY = 180;

const MARKUP = `
  <div class="toolbar" role="group" aria-label="Layers and picture"></div>
  <div class="stage">
    <div class="panels"></div>
    <aside>
      <div class="screen curves" role="img" aria-label="Convergence curves"></div>
      <div class="screen matrix" role="img" aria-label="Membership matrix"></div>
      <div class="arithmetic" hidden><strong></strong> <span class="position"></span>
        <button type="button" class="close" aria-label="Close the arithmetic" title="Close the arithmetic">×</button>
        <table></table><p class="note"></p><div class="working"></div></div>
    </aside>
  </div>
  <div class="transport" role="group" aria-label="Playback"></div>
  <p class="footnote"></p>`;

const afterPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

export class Player {
  /** Undefined only until the first `load`, before which there is nothing to act on. */
  show = /** @type {Show} */ (/** @type {unknown} */ (undefined));
  step = 0;
  /** @type {[Pair, Pair] | null} The ranges of x and y. */
  zoom = null;
  /** @type {Set<string>} */
  hiddenLayers = new Set();
  /** @type {Panel[]} */
  panels = [];
  playNextRun = false;
  /** @type {Reporter} Tells Python of a gesture. Offline there is nobody to tell. */
  report = () => {};
  onRest = () => {};
  /** @type {Follower | null} Only the app has one. */
  follower = null;
  /** @type {{ show: Show, step: number, zoom: [Pair, Pair] | null } | null} What a preview stands in for. */
  #beforePreview = null;
  #steppedAt = -Infinity;
  #restTimer = 0;
  #changes = 0;
  /** @type {Promise<unknown>} */
  #lastRest = Promise.resolve();

  /**
   * @param {HTMLElement} holder
   * @param {Plotly} Plotly
   */
  constructor(holder, Plotly) {
    this.Plotly = Plotly;
    this.root = element("div", { className: "fuzzyviz-player", innerHTML: MARKUP, tabIndex: 0, role: "group" });
    this.root.ariaLabel = "Player. Left and right arrows step, Space plays, Home and End jump.";
    this.root.dataset.testid = "player";
    holder.append(this.root);
    this.toolbar = new Toolbar(this.part(".toolbar"), this);
    this.transport = new Transport(this.part(".transport"), this);
    this.sideScreens = [".curves", ".matrix"].map((name) => new Screen(this.part(name), this, false));
    this.part(".close").onclick = () => this.report("pick", { row: 0 });
    this.part(".stage").addEventListener("pointerdown", () => this.root.focus({ preventScroll: true }), true);
    this.resizes = new ResizeObserver(() => this.#screens.some((screen) => screen.needsAxes) && this.restSoon(0));
  }

  get atEnd() {
    return this.step >= this.show.steps - 1;
  }

  get isPreviewing() {
    return this.#beforePreview !== null;
  }

  /** The show that was loaded last. */
  get settled() {
    return this.#beforePreview?.show ?? this.show;
  }

  /** @returns {number | null} The step at which another fit of these points would open; null for its end. */
  get wantedStep() {
    const { show, step } = this.#beforePreview ?? this;
    return step < show.steps - 1 ? step : null;
  }

  get #screens() {
    return [...this.panels.map((panel) => panel.screen), ...this.sideScreens.slice(0, this.show?.side.length ?? 0)];
  }

  /** @param {string} selector */
  part(selector) {
    return find(this.root, selector);
  }

  /**
   * Take a new show. Without an opening step, the viewer keeps their place.
   * @param {Show} show
   * @param {number | null} [openingStep]
   */
  async load(show, openingStep) {
    const sceneOnScreen = this.show?.scene;
    Object.assign(this, this.#beforePreview);
    this.#beforePreview = null;
    /** @type {Show | undefined} */
    const before = this.show;
    const sameScene = before?.scene === show.scene && before.panels.length === show.panels.length;
    const restart = this.playNextRun && before?.run !== show.run;
    const kept = before && !this.atEnd && (sameScene || before.run === show.run) ? this.step : Infinity;
    this.step = Math.min(restart ? 0 : (openingStep ?? kept), show.steps - 1);
    this.show = show;
    this.playNextRun = false;
    delete this.root.dataset.resting;
    if (!sameScene) this.zoom = null;
    this.#arrange();

    if (sameScene && sceneOnScreen === show.scene) {
      for (const panel of this.panels) panel.screen.paint();
      await this.#announce();
    }
    await this.rest();
    if (restart) this.transport.play();
  }

  /**
   * Show one frame of what a hand is doing, until the next `load`.
   * @param {LiveFrame} frame
   */
  async preview({ show, isRough, step = 0, handles = this.settled.following?.handles ?? [] }) {
    this.#beforePreview ??= { show: this.show, step: this.step, zoom: this.zoom };
    const { show: settled, zoom } = this.#beforePreview;
    // A footnote of another length would move the plot under the hand.
    const kept = { footnote: settled.footnote, following: settled.following && { ...settled.following, handles } };
    [this.show, this.step] = [{ ...settled, ...show, ...kept }, step];
    this.zoom = this.show.scene === settled.scene ? zoom : null;
    this.restSoon();
    this.#arrange();

    // The curves' ticks change with every fit, and Plotly is too slow to draw them for each.
    const [curves] = this.sideScreens;
    curves.element.classList.toggle("behind", true);
    if (show?.side.length) curves.paint();
    this.#restTimer = setTimeout(() => this.#inTurn(() => curves.settle()), CURVES_DELAY);
    const screens = this.#screens.filter((screen) => screen !== curves);
    const outdated = screens.filter((screen) => screen.hasNewLayout);
    for (const screen of screens) if (!outdated.includes(screen)) screen.paint();
    if (outdated.length) {
      await this.#inTurn(() => this.isPreviewing && Promise.all(outdated.map((screen) => screen.layOut())));
    }
    await this.#announce(isRough);
  }

  /** @param {Ghost | null} ghost */
  showGhost(ghost) {
    const [panel] = this.panels;
    if (!panel || (!ghost && !panel.screen.ghost)) return;
    panel.screen.ghost = ghost?.plot ?? null;
    panel.screen.paint();
    if (ghost) setText(panel.part("ending"), ghost.words);
    else panel.describe();
    this.restSoon();
  }

  /** @param {number} step */
  go(step) {
    if (this.#beforePreview) {
      // A preview has only its own step, so Python is asked for the other.
      this.#beforePreview.step = Math.max(0, Math.min(step, this.settled.steps - 1));
      return this.follower?.update();
    }
    const wanted = Math.max(0, Math.min(step, this.show.steps - 1));
    if (wanted === this.step) return;
    const [from, now] = [this.step, performance.now()];
    // At the pace of the steps, so that each glide has ended when the next begins.
    const duration = REDUCED_MOTION.matches ? 0 : Math.min(LONGEST_GLIDE, 0.9 * (now - this.#steppedAt));
    [this.step, this.#steppedAt] = [wanted, now];
    this.#describe();
    for (const screen of this.#screens) {
      if (duration < SHORTEST_GLIDE) screen.paint();
      else screen.glideFrom(from, duration);
      if (screen.hasCrossedOver) this.#inTurn(() => screen.layOut());
    }
    this.#announce();
    this.restSoon();
  }

  restSoon(delay = REST_DELAY) {
    this.#changes++;
    clearTimeout(this.#restTimer);
    delete this.root.dataset.resting;
    if (this.isPreviewing) return;
    if (!this.transport.playing || delay === 0) this.#restTimer = setTimeout(() => this.rest(), delay);
  }

  rest() {
    const change = ++this.#changes;
    delete this.root.dataset.resting;
    return this.#inTurn(() => this.#settle(change));
  }

  /**
   * Plotly is asked for one drawing at a time.
   * @param {() => unknown} work
   */
  #inTurn(work) {
    this.#lastRest = this.#lastRest.then(work).catch(reportError);
    return this.#lastRest;
  }

  /**
   * One figure at a time, so that a key pressed meanwhile does not wait for them all.
   * @param {number} change
   */
  async #settle(change) {
    const overtaken = () => change !== this.#changes;
    for (const screen of this.#screens) {
      // A moving screen still needs Plotly for its axes.
      if (!this.root.isConnected || this.isPreviewing || (overtaken() && !screen.needsAxes)) continue;
      await screen.settle();
      await new Promise((resolve) => setTimeout(resolve));
    }
    await this.#announce();
    if (overtaken() || this.transport.playing) return;
    this.root.dataset.resting = "true";
    this.onRest();
  }

  /**
   * @param {string} name
   * @param {boolean} visible
   */
  showLayer(name, visible) {
    this.hiddenLayers[visible ? "delete" : "add"](name);
    this.restSoon(0);
  }

  /** @param {[Pair, Pair] | null} zoom */
  setZoom(zoom) {
    this.zoom = zoom;
    setHidden(this.toolbar.resetZoom, !zoom);
    this.restSoon(0);
  }

  fillScreen() {
    this.root.style.setProperty("--page-background", backgroundOf(this.root.parentElement ?? document.body));
    this.root.requestFullscreen().then(() => this.root.focus());
  }

  destroy() {
    this.transport.pause();
    clearTimeout(this.#restTimer);
    this.resizes.disconnect();
    for (const screen of this.#screens) this.Plotly.purge(screen.plot);
    this.root.remove();
  }

  #arrange() {
    const { show } = this;
    for (const gone of this.panels.splice(show.panels.length)) {
      this.resizes.unobserve(gone.screen.element);
      this.Plotly.purge(gone.screen.plot);
      gone.element.remove();
    }
    while (this.panels.length < show.panels.length) {
      const panel = new Panel(this, this.panels.length);
      this.panels.push(panel);
      this.part(".panels").append(panel.element);
    }
    for (const panel of this.panels) panel.load();
    for (const [index, animation] of show.side.entries()) this.sideScreens[index].animation = animation;
    for (const screen of this.#screens) this.resizes.observe(screen.element);

    this.follower?.markThePage();
    this.root.classList.toggle("several", show.panels.length > 1);
    this.root.classList.toggle("three", show.panels.length > 2);
    setHidden(this.part("aside"), show.panels.length > 1);
    this.part("aside").style.visibility = show.side.length ? "" : "hidden";
    for (const screen of this.sideScreens) setHidden(screen.element, Boolean(show.arithmetic));
    setHidden(this.part(".arithmetic"), !show.arithmetic);
    this.part("aside").classList.toggle("for-arithmetic", Boolean(show.arithmetic));
    setHidden(this.part(".close"), !show.gestures);
    setHidden(this.toolbar.resetZoom, !this.zoom);
    setText(this.part(".footnote"), [show.footnote, show.hint].filter(Boolean).join(" "));
    this.toolbar.load(show);
    this.transport.load(show);
    this.#describe();
  }

  #describe() {
    this.transport.describe();
    for (const panel of this.panels) panel.describe();
    if (this.show.arithmetic) showArithmetic(this.part(".arithmetic"), this.show.arithmetic, this.step);
  }

  /** Say which fit and step are on the screen, once they really are. */
  async #announce(rough = false) {
    const [{ run, steps, panels }, { step }] = [this.show, this];
    await afterPaint();
    const { m, c } = panels[0];
    Object.assign(this.root.dataset, { run, steps, step, rough, m: m ?? "", c: c ?? "" });
  }
}
