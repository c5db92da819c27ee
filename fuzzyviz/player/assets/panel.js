// One run: its heading, its plot, and the caption of the current half-step.

import { element, find, setHidden, setText } from "./dom.js";
import { Gestures } from "./gestures.js";
import { Screen } from "./screen.js";

const MARKUP = `
  <header><strong class="title"></strong><span class="scores">
    <span class="reading shared"><b></b><small>points that no cluster<br>holds by 80% or more</small></span>
    <span class="reading score" title="The adjusted Rand index against the true labels"><b></b>
      <small>match with the true groups:<br>0 is chance, 1 is perfect</small></span>
  </span></header>
  <div class="screen" role="img"></div>
  <div class="caption">
    <div class="now"><div><strong class="name"></strong></div><span class="words"></span><div class="formulas"></div></div>
  </div>`;

/** Formulas are the package's own markup; no user's text is ever in them. */
const typeset = (/** @type {string[]} */ formulas) => formulas.map((innerHTML) => element("span", { innerHTML }));

export class Panel {
  /** @type {string | undefined} */
  #rule;
  #ending = element("span", { className: "ending" });
  #roomFor = "";

  /**
   * @param {import("./player.js").Player} viewer
   * @param {number} place Which of the show's panels this is.
   */
  constructor(viewer, place) {
    this.viewer = viewer;
    this.place = place;
    this.element = element("section", { className: "panel", innerHTML: MARKUP });
    this.screen = new Screen(this.part("screen"), viewer, true);
    this.gestures = new Gestures(this.screen, viewer);
  }

  get run() {
    return this.viewer.show.panels[this.place];
  }

  /** @param {string} name */
  part(name) {
    return find(this.element, `.${name}`);
  }

  load() {
    const { plot, title } = this.run;
    this.screen.animation = plot;
    this.screen.element.ariaLabel = `Plot of ${title}: points, centres, ellipses and memberships`;
    setText(this.part("title"), title);
    this.part("title").title = title;
    if (this.viewer.isPreviewing) return;
    this.part(this.viewer.show.panels.length > 1 ? "title" : "name").parentElement?.append(this.#ending);
    this.#keepRoomForCaptions();
    this.gestures.load();
  }

  /** Unseen copies make the box as high as the run's longest caption, so none is cut and the plot never jumps. */
  #keepRoomForCaptions() {
    const { steps, ending } = this.run;
    const { rules, panels } = this.viewer.show;
    const titles = new Map(steps.map(({ rule, title }) => [rule, title]));
    const key = `${[...titles.keys()]} ${steps[0].title} ${panels.length}`;
    if (key === this.#roomFor) return;
    this.#roomFor = key;
    const copies = [...titles].map(([rule, title]) => {
      const { formulas, words } = rule ? rules[rule] : { formulas: [], words: "" };
      const line = element("div", {}, [element("strong", { textContent: title })]);
      if (panels.length === 1 && rule === steps.at(-1)?.rule) line.append(element("span", { textContent: ending }));
      const parts = [line, element("span", { textContent: words }), element("div", {}, typeset(formulas))];
      return element("div", { className: "room" }, parts);
    });
    this.part("caption").replaceChildren(this.part("now"), ...copies);
  }

  describe() {
    const { steps, ending } = this.run;
    const { title, score, shared, rule } = steps[Math.min(this.viewer.step, steps.length - 1)];
    setText(this.#ending, this.viewer.step >= steps.length - 1 ? ending : "");
    for (const [name, text] of Object.entries({ score, shared })) {
      setHidden(this.part(name), !text);
      setText(find(this.part(name), "b"), text);
    }
    setText(this.part("name"), title);
    if (rule === this.#rule) return;
    this.#rule = rule;
    const { formulas, words } = rule ? this.viewer.show.rules[rule] : { formulas: [], words: "" };
    setText(this.part("words"), words);
    this.part("formulas").replaceChildren(...typeset(formulas));
  }
}
