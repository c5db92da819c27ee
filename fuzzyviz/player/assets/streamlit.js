// The player inside a Streamlit page.

import { element } from "./dom.js";
import { Player } from "./player.js";
import { unpack } from "./unpack.js";

const WATCH_INTERVAL = 400;
const CHOICES = "[role=radiogroup], [data-testid=stButtonGroup], [data-testid=stButton]";
const OVERLAYS = "[data-testid=stPopoverBody], [role=dialog]";

// The step at which each run was left, so that it opens there on another page.
const leftAt = new Map();
let followedLink = null;

function loaded(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
}

// Streamlit sets window.Plotly to a copy of its own, so ours is taken and then put out of its way.
const theirs = window.Plotly;
const [Plotly] = await Promise.all([
  loaded("script", { src: new URL("plotly.min.js", import.meta.url) }).then(() => {
    const ours = window.Plotly;
    window.Plotly = theirs;
    return ours;
  }),
  loaded("link", { rel: "stylesheet", href: new URL("player.css", import.meta.url) }),
]);

/** Python writes the rest of the link. The step is added here, so that stepping never waits for the server. */
function putStepInLink(player) {
  const address = new URL(location.href);
  if (player.atEnd && player.show.openingStep == null) address.searchParams.delete("step");
  else address.searchParams.set("step", player.step);
  if (address.searchParams.get("step") !== new URL(location.href).searchParams.get("step")) {
    history.replaceState(history.state, "", address);
  }
}

function mount(holder) {
  const player = new Player(holder, Plotly);
  player.onRest = () => {
    leftAt.clear();
    if (!player.atEnd) leftAt.set(player.show.run, player.step);
    putStepInLink(player);
  };
  // After choosing something with the mouse, a lecturer expects the arrow keys to step again.
  const takeFocusBack = ({ detail, target }) => {
    if (detail > 0 && target.closest?.(CHOICES) && !target.closest(OVERLAYS)) {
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
      delete holder.player;
      return player.destroy();
    }
    if (player.root.dataset.resting || player.transport.playing) putStepInLink(player);
    if (ink !== getComputedStyle(player.root).color) player.restSoon(0);
    ink = getComputedStyle(player.root).color;
  }, WATCH_INTERVAL);
  if (document.activeElement === document.body) player.root.focus({ preventScroll: true });
  return player;
}

function openingStep(before, show) {
  const isNewLink = show.link.number !== followedLink;
  followedLink = show.link.number;
  const linked = isNewLink ? show.link.step : null;
  if (!before) return linked ?? leftAt.get(show.run) ?? show.openingStep;
  if (isNewLink) return linked ?? show.openingStep ?? Infinity;
  return before.topic === show.topic ? null : (show.openingStep ?? Infinity);
}

async function present({ parentElement, data, setTriggerValue }) {
  parentElement.latestData = data;
  const show = await unpack(data);
  if (parentElement.latestData !== data) return;
  const player = (parentElement.player ??= mount(parentElement));
  const before = player.show;
  player.report = setTriggerValue;
  await player.load(show, openingStep(before, show));
  const rose = (count) => show[count] > before?.[count];
  if (rose("reveal") || rose("cue")) player.root.scrollIntoView({ behavior: "smooth", block: "end" });
  if (rose("cue")) {
    player.root.focus({ preventScroll: true });
    player.go(0);
    player.transport.play();
  }
}

/** Streamlit would take a returned promise for a clean-up function. */
export function update(component) {
  present(component);
}
