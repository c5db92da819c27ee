// Small helpers for building the page. Text always goes in as text, never as markup.

export const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** @returns {ScrollBehavior} */
export const scrolling = () => (REDUCED_MOTION.matches ? "auto" : "smooth");

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, children = []) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/**
 * A part of the player's own markup, which is therefore always there.
 * @param {HTMLElement} holder
 * @param {string} selector
 */
export function find(holder, selector) {
  return /** @type {HTMLElement} */ (holder.querySelector(selector));
}

/**
 * Changes the text in place, and only if it differs. A new node would have the whole page's styles checked.
 * @param {Node} node
 */
export function setText(node, text = "") {
  const words = node.firstChild ?? node.appendChild(new Text());
  if (words.nodeValue !== text) words.nodeValue = text;
}

/**
 * Keep the children that are there, and add or remove some until there are this many.
 * @param {HTMLElement} holder
 * @param {number} count
 * @param {keyof HTMLElementTagNameMap} tag
 */
export function childrenOf(holder, count, tag) {
  while (holder.children.length > count) holder.lastElementChild?.remove();
  while (holder.children.length < count) holder.append(element(tag));
  return /** @type {HTMLElement[]} */ ([...holder.children]);
}

/**
 * A hidden control loses the focus, and the keys with it, so the player takes the focus first.
 * @param {HTMLElement} node
 * @param {boolean} hidden
 */
export function setHidden(node, hidden) {
  if (node.hidden === hidden) return;
  const player = node.closest(".fuzzyviz-player");
  if (hidden && node.contains(document.activeElement) && player instanceof HTMLElement) {
    player.focus({ preventScroll: true });
  }
  node.hidden = hidden;
}

/**
 * @param {HTMLCanvasElement | OffscreenCanvas} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function contextOf(canvas, settings) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", settings));
}

/**
 * @template {HTMLElement} Mark
 * @param {Mark} mark
 * @param {import("./types.js").Pair} pixel
 */
export function place(mark, [left, top]) {
  Object.assign(mark.style, { left: `${left}px`, top: `${top}px` });
  return mark;
}
