// A lesson in the app. Python holds the controls' values, and sends a show whenever they change.

import { Article } from "./article.js";
import { receiver } from "./component.js";
import { element } from "./dom.js";
import { loadStyles } from "./loading.js";
import { presentShow } from "./streamlit.js";

/** @import { ArticleData, LessonShow, Values, Wish } from "./article.js" */
/** @import { Holder } from "./streamlit.js" */
/** @import { Trigger } from "./component.js" */

/**
 * @typedef {object} Page The type of this name in ui/pages/lessons.py.
 * @property {ArticleData} article
 * @property {Values} values
 * @property {LessonShow | null} show
 * @property {string} problem
 * @property {string} aside
 * @property {{ action: string, label: string, about: string }[]} tools
 * @property {number} ticket
 */

await loadStyles("article.css");

// Milliseconds after which a wish counts as lost, as when the connection was.
const PATIENCE = 10_000;

class Lesson {
  /** @type {Trigger} */
  trigger = () => {};
  /** @type {{ ticket: number, step: number | null, done: () => void } | null} */
  #waiting = null;
  #topic = 0;
  #tools = "";

  /** @param {ArticleData} data */
  constructor(data) {
    // Python made this HTML, and escaped the author's text in it.
    this.root = element("article", { className: "fuzzyviz-lesson", innerHTML: data.html });
    this.article = new Article(this.root, data, { show: (wish) => this.#ask(wish), snaps: false });
    this.root.addEventListener("click", (event) => {
      const link = event.target instanceof Element && event.target.closest("a[data-lesson]");
      if (!(link instanceof HTMLElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      this.root.querySelector("details")?.removeAttribute("open");
      this.trigger("open", link.dataset.lesson);
    });
  }

  /** @param {Page} page */
  async take({ article: { controls }, values, show, problem, aside, tools, ticket }) {
    const [{ article }, waiting] = [this, this.#waiting];
    if (waiting && ticket !== waiting.ticket && Date.now() - waiting.ticket < PATIENCE) return;
    this.#waiting = null;
    article.set(values, controls);
    this.#showTools(tools, aside);
    /** @type {Holder} */
    const holder = article.part(".holder");
    holder.hidden = !show;
    if (!show) {
      holder.replaceWith(holder.cloneNode()); // The player ends itself once it is off the page.
      article.player = undefined;
      delete article.part(".experiment").dataset.ended;
      article.complain(problem);
      return waiting?.done();
    }
    article.arrange(show);
    // The follower must have seen where the sliders are now, before it gets the show for that.
    await Promise.resolve();
    const step = waiting?.step ?? null;
    if (step !== null) this.#topic++;
    // With a step, a link always says where the reader is, since a lesson need not open at its end.
    const opening = article.data.opening.step === "end" && step === null ? null : (step ?? article.openingStep);
    Object.assign(show, { topic: this.#topic, openingStep: opening, hint: "" });
    article.player = presentShow(holder, show, this.trigger, waiting?.done);
  }

  /** @param {Wish} wish */
  async #ask({ values, step, afresh, isHeld }) {
    if (isHeld) return; // The follower is asking for frames.
    const ticket = Math.max(Date.now(), (this.#waiting?.ticket ?? 0) + 1);
    await new Promise((resolve) => {
      this.#waiting = { ticket, step: step ?? this.#waiting?.step ?? null, done: () => resolve(null) };
      this.trigger("wish", { values, afresh, ticket });
    });
  }

  /**
   * @param {Page["tools"]} tools
   * @param {string} aside
   */
  #showTools(tools, aside) {
    if (this.#tools === JSON.stringify([tools, aside])) return;
    this.#tools = JSON.stringify([tools, aside]);
    const buttons = tools.map(({ action, label, about }) =>
      element("button", {
        type: "button",
        textContent: label,
        title: about,
        onclick: () => this.trigger("tool", action),
      }),
    );
    this.article.part(".tools").replaceChildren(...buttons, element("span", { textContent: aside }));
  }
}

/**
 * @param {HTMLElement & { lesson?: Lesson }} parent
 * @param {Page} page
 * @param {Trigger} trigger
 */
async function present(parent, page, trigger) {
  const before = parent.lesson?.article.data;
  if (!parent.lesson || before?.html !== page.article.html) {
    parent.lesson?.root.remove();
    parent.lesson = new Lesson(page.article);
    parent.append(parent.lesson.root);
    if (before?.name !== page.article.name) parent.closest("[data-testid=stMain]")?.scrollTo(0, 0);
  }
  parent.lesson.trigger = trigger;
  await parent.lesson.take(page);
}

export const update = receiver(present);
