// A lesson on the static site. Its runs were computed beforehand: see course/site/.

import { Article } from "./article.js";
import { element, find } from "./dom.js";
import { Player } from "./player.js";
import { inflate, read } from "./unpack.js";

/** @import { ArticleData, LessonShow, Wish } from "./article.js" */
/** @typedef {{ article: ArticleData, runs: Record<string, string>, plotly: string }} Page */

// Runs kept in memory. The browser's cache has the others.
const MOST_KEPT = 24;
const MISSING = "A file of this lesson could not be loaded. Check the connection, or copy the whole folder again.";

/**
 * @param {string} src
 * @returns {Promise<HTMLScriptElement & { deflated?: string }>}
 */
function run(src) {
  const script = element("script", { src });
  return new Promise((resolve, onerror) => {
    document.head.append(Object.assign(script, { onload: () => resolve(script), onerror }));
  }).finally(() => script.remove());
}

/** @param {string} file */
async function bytesOf(file) {
  const { deflated = "" } = await run(file);
  return inflate(Uint8Array.from(atob(deflated), (character) => character.charCodeAt(0)));
}

export async function start() {
  /** @type {Page} */
  const page = JSON.parse(find(document.body, "#lesson").textContent ?? "");
  const { controls, opening } = page.article;
  const plotly = bytesOf(page.plotly).then((code) =>
    run(URL.createObjectURL(new Blob([code], { type: "text/javascript;charset=utf-8" }))),
  );
  /** @type {Map<string, Promise<Record<string, LessonShow>>>} By file, and then by the picked row. */
  const kept = new Map();
  let [asked, shown] = [0, 0];

  /** @param {Wish} wish */
  async function show({ values, step }) {
    const [turn, file] = [++asked, page.runs[controls.map(({ name }) => values[name]).join("&")]];
    const loading = kept.get(file) ?? bytesOf(file).then(read);
    if (kept.set(file, loading).size > MOST_KEPT) kept.delete([...kept.keys()][0]);
    const [shows] = await Promise.all([loading, plotly]).catch(() => [null]);
    if (!shows) {
      kept.delete(file);
      return article.complain(MISSING);
    }
    // Under a moving hand, a run that is already out of date is still better than an older one.
    if (turn < shown) return;
    shown = turn;
    const wanted = shows[values.row] ?? shows[opening.values.row];
    article.arrange(wanted);
    article.player ??= new Player(article.part(".holder"), /** @type {any} */ (window).Plotly);
    article.player.report = (gesture, report) => gesture === "pick" && article.pick(/** @type {any} */ (report).row);
    await article.player.load(wanted, step);
  }

  const article = new Article(find(document.body, ".fuzzyviz-lesson"), page.article, { show, snaps: true });
  article.set(opening.values);
  await show({ values: opening.values, step: article.openingStep, afresh: true, isHeld: false });
}
