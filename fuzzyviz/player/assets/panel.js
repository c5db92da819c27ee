// One run: its heading, its plot, and the caption of the current half-step.

import { element, setText } from "./dom.js";
import { Screen } from "./screen.js";

const MARKUP = `
  <header><strong class="title"></strong><span class="ending"></span>
    <span class="score" title="Adjusted Rand index against the true labels: 1 is perfect, 0 is chance"></span></header>
  <div class="screen" role="img"></div>
  <div class="caption"><strong class="name"></strong><span class="words"></span><div class="formulas"></div></div>`;

export class Panel {
  #rule = null;

  constructor(viewer) {
    this.viewer = viewer;
    this.element = element("section", { className: "panel", innerHTML: MARKUP });
    this.part = (name) => this.element.querySelector(`.${name}`);
    this.screen = new Screen(this.part("screen"), viewer, true);
  }

  load(run) {
    this.run = run;
    this.screen.animation = run.plot;
    this.screen.element.ariaLabel = `Plot of ${run.title}: points, centres, ellipses and memberships`;
    setText(this.part("title"), run.title);
  }

  describe() {
    const { steps, ending } = this.run;
    const ended = this.viewer.step >= steps.length - 1;
    const step = ended ? steps.at(-1) : steps[this.viewer.step];
    setText(this.part("ending"), ended ? ending : "");
    setText(this.part("score"), step.score);
    setText(this.part("name"), step.title);
    this.part("name").title = step.title;
    if (step.rule === this.#rule) return;
    this.#rule = step.rule;
    const { formulas = [], words } = this.viewer.show.rules[step.rule] ?? {};
    setText(this.part("words"), words);
    // Formulas are the package's own markup; no user's text is ever in them.
    this.part("formulas").replaceChildren(...formulas.map((innerHTML) => element("span", { innerHTML })));
  }
}
