// Streamlit's sliders report only when they are let go. This reads them from the page as they move.

// The class that Streamlit makes of a key from ui/controls/tied.py.
const FIELD = /\bst-key-(?:twin-)?(\w+)--\d/;
// Milliseconds after a slider's last move, from which a show counts as the answer whatever its values.
const PATIENCE = 1500;

/** @param {Element} input */
const isHeld = (input) => input.closest("[data-dragging]") !== null;

/** @type {(shown: string | null, value: string | number) => boolean} */
const isSame = (shown, value) => shown === value || Math.abs(Number(shown) - Number(value)) <= 1e-9 * Number(value);

export class Sliders {
  /** @type {Record<string, number | string>} The fields that are followed, with the page's values. */
  #settled = {};
  /** @type {Map<string, { input: HTMLInputElement, home: string | number, movedAt: number }>} By field. */
  #moved = new Map();
  #watcher;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#watcher = new MutationObserver((changes) => {
      for (const change of changes) this.#note(change);
      if (this.#moved.size) onChange();
    });
    const attributeFilter = ["aria-valuetext", "data-dragging"];
    this.#watcher.observe(document.body, { subtree: true, attributeFilter, attributeOldValue: true });
  }

  /** Those that the visitor has moved, each as it shows its value. */
  get values() {
    return Object.fromEntries([...this.#moved].map(([field, { input }]) => [field, input.ariaValueText ?? ""]));
  }

  /** @param {Record<string, number | string>} settled The values that the page's new show was made for. */
  answer(settled) {
    for (const [field, slider] of this.#moved) {
      const isOverdue = !isHeld(slider.input) && performance.now() - slider.movedAt > PATIENCE;
      if (isOverdue || !(field in settled)) this.#moved.delete(field);
      else if (settled[field] !== this.#settled[field]) slider.home = settled[field];
    }
    this.#settled = settled;
  }

  /**
   * Whether any slider is away from its place in the page's show. One that is back there is forgotten.
   * @param {boolean} orHeld Count a slider that is only passing through that place.
   */
  areAway(orHeld) {
    for (const [field, { input, home }] of this.#moved) {
      const isHome = isSame(input.ariaValueText, home) && !(orHeld && isHeld(input));
      // When Python sets a field, a new slider takes the old one's place.
      if (isHome || !input.isConnected) this.#moved.delete(field);
    }
    return this.#moved.size > 0;
  }

  stop() {
    this.#watcher.disconnect();
  }

  /** @param {MutationRecord} change */
  #note({ target: input, oldValue }) {
    if (!(input instanceof HTMLInputElement) || oldValue === null || oldValue === input.ariaValueText) return;
    const field = input.dataset.field ?? input.closest("[class*=st-key-]")?.className.match(FIELD)?.[1] ?? "";
    if (!(field in this.#settled) || !(isHeld(input) || input === document.activeElement)) return;
    this.#moved.set(field, { input, home: this.#moved.get(field)?.home ?? oldValue, movedAt: performance.now() });
  }
}
