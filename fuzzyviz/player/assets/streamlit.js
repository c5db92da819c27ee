// The player inside a Streamlit page.

import { receiver } from "./component.js";
import { scrolling } from "./dom.js";
import { Follower } from "./follower.js";
import { introduce, wantsIntroduction } from "./introduction.js";
import { loadStyles, Plotly } from "./loading.js";
import { Player } from "./player.js";

/** @import { Reporter, Show } from "./types.js" */
/** @typedef {HTMLElement & { player?: Player }} Holder */

const WATCH_INTERVAL = 400;
const CHOICES = "[role=radiogroup], [data-testid=stButtonGroup], [data-testid=stButton]";
const OVERLAYS = "[data-testid=stPopoverBody], [role=dialog]";

/** @type {Map<string, number>} The step at which each run was left, so that it opens there on another page. */
const leftAt = new Map();
/** @type {number | undefined} */
let followedLink;

await Promise.all(["player.css", "live.css"].map(loadStyles));

/**
 * Python writes the rest of the link. The step is added here, so that stepping never waits for the server.
 * @param {Player} player
 */
function putStepInLink(player) {
  if (player.root.matches(".introducing")) return;
  const address = new URL(location.href);
  if (player.atEnd && player.show.openingStep == null) address.searchParams.delete("step");
  else address.searchParams.set("step", String(player.step));
  if (address.searchParams.get("step") !== new URL(location.href).searchParams.get("step")) {
    history.replaceState(history.state, "", address);
  }
}

/** @param {Holder} holder */
function mount(holder) {
  const player = new Player(holder, Plotly);
  const follower = new Follower(player);
  player.follower = follower;
  player.onRest = () => {
    leftAt.clear();
    if (!player.atEnd) leftAt.set(player.show.run, player.step);
    putStepInLink(player);
  };
  // After choosing something with the mouse, a lecturer expects the arrow keys to step again.
  const takeFocusBack = (/** @type {MouseEvent} */ { detail, target }) => {
    if (detail > 0 && target instanceof Element && target.closest(CHOICES) && !target.closest(OVERLAYS)) {
      setTimeout(() => player.root.focus({ preventScroll: true }));
    }
  };
  document.addEventListener("click", takeFocusBack, true);
  // Streamlit tells a component neither of a new theme, nor of a rewritten link, nor reliably of its removal.
  let ink = getComputedStyle(player.root).color;
  const watch = setInterval(() => {
    if (!player.root.isConnected) {
      clearInterval(watch);
      document.removeEventListener("click", takeFocusBack, true);
      follower.stop();
      delete holder.player;
      return player.destroy();
    }
    follower.update();
    if (player.root.dataset.resting || (player.transport.playing && !player.isPreviewing)) putStepInLink(player);
    if (ink !== getComputedStyle(player.root).color) player.restSoon(0);
    ink = getComputedStyle(player.root).color;
  }, WATCH_INTERVAL);
  if (document.activeElement === document.body) player.root.focus({ preventScroll: true });
  return player;
}

/**
 * @param {Show | undefined} before
 * @param {Show} show
 */
function openingStep(before, show) {
  const isNewLink = show.link?.number !== followedLink;
  followedLink = show.link?.number;
  const linked = isNewLink ? show.link?.step : null;
  if (!before) return linked ?? leftAt.get(show.run) ?? show.openingStep;
  if (isNewLink) return linked ?? show.openingStep ?? Infinity;
  return before.topic === show.topic ? null : (show.openingStep ?? Infinity);
}

/**
 * @param {Holder} holder
 * @param {Show} show
 * @param {Reporter} report
 * @param {() => void} [onLoaded]
 */
export function presentShow(holder, show, report, onLoaded) {
  holder.player ??= mount(holder);
  const { player } = holder;
  player.report = report;
  player.follower?.offer(show, () => load(player, show).then(onLoaded));
  return player;
}

/**
 * @param {Player} player
 * @param {Show} show
 */
async function load(player, show) {
  const before = player.settled;
  const [step, introducing] = [openingStep(before, show), !before && wantsIntroduction(show)];
  const loading = player.load(show, introducing ? 0 : step);
  if (introducing) introduce(player);
  await loading;
  const rose = (/** @type {"reveal" | "cue"} */ count) => (show[count] ?? 0) > (before?.[count] ?? Infinity);
  if (rose("reveal") || rose("cue")) player.part(".panels").scrollIntoView({ behavior: scrolling(), block: "nearest" });
  // On a narrow screen the arithmetic lies under the plot.
  if (show.arithmetic && show.arithmetic.title !== before?.arithmetic?.title && show.topic === undefined) {
    player.part(".arithmetic table").scrollIntoView({ behavior: scrolling(), block: "nearest" });
  }
  if (rose("cue")) {
    player.root.focus({ preventScroll: true });
    player.go(0);
    player.transport.play();
  }
}

export const update = receiver(presentShow);
