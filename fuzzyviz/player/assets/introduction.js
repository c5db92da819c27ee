// The first screen plays its run once, and then points at the play button.

import { REDUCED_MOTION } from "./dom.js";

/** @import { Player } from "./player.js" */

// Half-steps per second, up to each step: a run changes most at first.
const PACE = [
  { until: 8, speed: "4" },
  { until: 24, speed: "8" },
  { until: 54, speed: "15" },
  { until: Infinity, speed: "60" },
];

let hasPlayed = false;

/** @param {import("./types.js").Show} show */
export function wantsIntroduction(show) {
  return Boolean(show.introduce) && !hasPlayed && !REDUCED_MOTION.matches;
}

/**
 * Ends as soon as the viewer pauses, steps or chooses a speed. A change of setting goes to its result.
 * @param {Player} player At step 0.
 */
export function introduce(player) {
  const { transport, root } = player;
  const [run, usualSpeed] = [player.show.run, transport.speed.value];
  let speed = usualSpeed;
  hasPlayed = true;
  root.classList.add("introducing");
  transport.play();
  player.restSoon();

  const follow = () => {
    if (player.show.run !== run && transport.playing) {
      transport.pause();
      player.go(Infinity);
    }
    const isOurSpeed = transport.speed.value === speed;
    if (transport.playing && isOurSpeed) {
      speed = transport.speed.value = PACE.find(({ until }) => player.step < until)?.speed ?? speed;
      requestAnimationFrame(follow);
      return;
    }
    if (isOurSpeed) transport.speed.value = usualSpeed;
    root.classList.remove("introducing");
    root.classList.toggle("inviting", player.atEnd && player.show.run === run);
  };
  follow();
}
