// While a hand drags a slider, a point or a blob, ask Python for the picture that letting go would give.
// A moving hand may get rough frames, which skip the search for a start. The exact one follows once it rests.

import { Sliders } from "./sliders.js";
import { read } from "./unpack.js";

/** @import { Delivery, Order } from "./courier.js" */
/** @import { Player } from "./player.js" */
/** @import { LiveFrame, MoveReport, Show } from "./types.js" */

const RESTING_MS = 150;

export class Follower {
  /** @type {Show | undefined} The page's latest show. */
  #show;
  /** @type {(() => void) | null} Puts that show in the player, if it is not there yet. */
  #load = null;
  /** @type {MoveReport | null} */
  #move = null;
  #isDropped = false;
  #courier = new Worker(new URL("courier.js", import.meta.url), { type: "module" });
  /** @type {Order | null} The latest that the courier was given. */
  #order = null;
  #refining = 0;
  /** Rises whenever the page's own show comes back, which makes any frame under way too late. */
  #turn = 0;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    this.sliders = new Sliders(() => this.update());
    this.#courier.onmessage = ({ data }) => this.#receive(data);
  }

  stop() {
    this.sliders.stop();
    this.#courier.terminate();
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
    else if (this.#order) this.#send(null);
  }

  /** The words under the player are of the fit from before the drag, so ui/assets/style.css fades them. */
  markThePage() {
    const { root, isPreviewing } = this.player;
    root.closest("[data-testid=stLayoutWrapper]")?.toggleAttribute("data-previewing", isPreviewing);
  }

  #showThePage() {
    const load = this.#load ?? (this.player.isPreviewing ? () => this.player.load(this.player.settled) : null);
    if (load || !this.#move) this.#turn++;
    this.#load = null;
    load?.();
  }

  #ask() {
    const hand = { sliders: this.sliders.values, move: this.#move ?? undefined, step: this.player.wantedStep };
    const [place, secret] = [JSON.stringify(hand), this.#show?.following?.secret];
    if (!secret || (place === this.#order?.place && this.#turn === this.#order.turn)) return;
    const request = { ...hand, secret, isFirst: !this.player.isPreviewing, mayBeRough: true };
    this.#send({ request, place, turn: this.#turn });
  }

  /** @param {Order | null} order */
  #send(order) {
    this.#order = order;
    this.#courier.postMessage(order);
  }

  /** @param {Delivery} delivery */
  #receive({ order, content }) {
    if (order.turn !== this.#turn) return;
    /** @type {LiveFrame} */
    const frame = read(content);
    clearTimeout(this.#refining);
    if (frame.isRough) this.#refining = setTimeout(() => this.#refine(order), RESTING_MS);
    if (frame.ghost) this.player.showGhost(frame.ghost);
    else this.player.preview(frame);
  }

  /** @param {Order} order */
  #refine(order) {
    if (order.place !== this.#order?.place) return;
    this.#send({ ...order, request: { ...order.request, isFirst: false, mayBeRough: false } });
  }
}
