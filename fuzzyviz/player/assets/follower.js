// While a hand drags a slider, a point or a blob, ask Python for the picture that letting go would give.
// One request is under way at a time, always for the latest place of the hand.
// A moving hand may get rough frames, which skip the search for a start. The exact one follows once it rests.

import { Sliders } from "./sliders.js";
import { read } from "./unpack.js";

/** @import { Player } from "./player.js" */
/** @import { FrameRequest, LiveFrame, MoveReport, Show } from "./types.js" */

// Beside the folder of these files, so that it holds under any sub-path.
const ADDRESS = new URL("../frame", import.meta.url);
const RESTING_MS = 150;

export class Follower {
  /** @type {Show | undefined} The page's latest show. */
  #show;
  /** @type {(() => void) | null} Puts that show in the player, if it is not there yet. */
  #load = null;
  /** @type {MoveReport | null} */
  #move = null;
  #isDropped = false;
  /** Where the hand was in the last request that needs no repeating. */
  #answered = "";
  /** The same, if a rough frame answered it and the hand has rested there since. */
  #restingAt = "";
  #isAsking = false;
  /** Rises whenever the page's own show comes back, which makes any frame under way too late. */
  #turn = 0;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.sliders = new Sliders(() => this.update());
  }

  /**
   * The page has sent a show. It waits if the hand has moved on since, or the picture would jump back.
   * @param {Show} show
   * @param {() => void} load
   */
  offer(show, load) {
    if (this.#isDropped || !show.following) [this.#move, this.#isDropped] = [null, false];
    this.sliders.answer(show.following?.sliders ?? {});
    [this.#show, this.#load] = [show, load];
    this.update();
  }

  /** @param {MoveReport | null} move Null if the hand has let go of it, and it is to stay where it was. */
  hold(move) {
    [this.#move, this.#isDropped] = [move, false];
    this.update();
  }

  /** The frame of this move stays until the page has answered it. */
  drop() {
    this.#isDropped = true;
  }

  update() {
    const isSliding = this.sliders.areAway(this.player.isPreviewing);
    if (!isSliding && (!this.#move || this.#move.kind === "center")) this.#showThePage();
    if (!this.#move) this.player.showGhost(null);
    if (isSliding || this.#move) this.#ask();
    else this.#answered = "";
  }

  #showThePage() {
    const load = this.#load ?? (this.player.isPreviewing ? () => this.player.load(this.player.settled) : null);
    if (load || !this.#move) this.#turn++;
    this.#load = null;
    load?.();
  }

  async #ask() {
    const hand = { sliders: this.sliders.values, move: this.#move ?? undefined, step: this.player.wantedStep };
    const [place, turn, secret] = [JSON.stringify(hand), this.#turn, this.#show?.following?.secret];
    if (this.#isAsking || place === this.#answered || !secret) return;
    this.#isAsking = true;
    const { frame, pause, isBusy } = await fetchFrame({
      ...hand,
      secret,
      isFirst: !this.player.isPreviewing,
      mayBeRough: place !== this.#restingAt,
    });
    if (turn === this.#turn && !isBusy) [this.#answered, this.#restingAt] = [place, ""];
    if (frame?.isRough) setTimeout(() => this.#refine(place), RESTING_MS);
    const askAgain = () => {
      this.#isAsking = false;
      if (this.player.root.isConnected) this.update();
    };
    // Python starts on the next frame while this one is painted.
    if (pause) setTimeout(askAgain, pause);
    else askAgain();
    if (!frame || turn !== this.#turn) return;
    if (frame.ghost) this.player.showGhost(frame.ghost);
    else this.player.preview(frame);
  }

  /** @param {string} place */
  #refine(place) {
    if (place !== this.#answered || !this.player.root.isConnected) return;
    [this.#answered, this.#restingAt] = ["", place];
    this.update();
  }
}

/**
 * @param {FrameRequest} request
 * @returns {Promise<{ frame: LiveFrame | null, pause: number, isBusy: boolean }>}
 */
async function fetchFrame(request) {
  try {
    const response = await fetch(ADDRESS, { method: "POST", body: JSON.stringify(request) });
    const [{ status, headers }, content] = [response, await response.arrayBuffer()];
    const frame = status === 200 ? read(content) : null;
    return { frame, pause: Number(headers.get("Pause")), isBusy: headers.has("Busy") };
  } catch {
    return { frame: null, pause: 0, isBusy: false }; // Streamlit tells the visitor of a lost connection.
  }
}
