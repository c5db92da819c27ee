// The browser's side of state/tab.py: it corrects the address, and keeps a visitor's work across a reload.

/**
 * @typedef {object} Kept What the tab stores. No other tab can read it, and it goes when the tab is closed.
 * @property {string} [visit] The secret under which the server holds this tab's upload.
 * @property {boolean} [hasUpload]
 * @property {unknown} [drawing]
 *
 * @typedef {Kept & {query: string, goTo: string | null, answered: boolean, waiting: boolean}} State
 */

const STORAGE_KEY = `fuzzyviz ${new URL(".", location.href).pathname}`;

/** @returns {Kept} */
function load() {
  try {
    return JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "{}");
  } catch {
    return {}; // A browser may refuse all storage.
  }
}

/** @param {Kept} kept */
function save({ visit, hasUpload, drawing }) {
  try {
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify({ visit, hasUpload, drawing }));
  } catch {
    // Without storage, the work lasts as long as the connection.
  }
}

/** @param {string} query */
function correctAddress(query) {
  const [wanted, address] = [new URLSearchParams(query), new URL(location.href)];
  const step = address.searchParams.get("step"); // The player writes this one.
  if (step !== null) wanted.set("step", step);
  if (`${wanted}` === `${address.searchParams}`) return;
  address.search = `${wanted}`.replaceAll("%7E", "~");
  history.replaceState(history.state, "", address);
}

/**
 * Streamlit's own way of changing the page leaves two entries in the history.
 * @param {string} address
 */
function goTo(address) {
  history.pushState({}, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
}

let onReconnect = () => {};

// A server that has forgotten this visit knows none of its widgets, and would ignore the next click.
new MutationObserver((changes) => {
  const states = changes.map(({ target }) => /** @type {HTMLElement} */ (target).dataset.testConnectionState);
  if (states.includes("CONNECTED")) onReconnect();
}).observe(document.body, { subtree: true, attributeFilter: ["data-test-connection-state"] });

/** @param {{data: State, setTriggerValue: (name: string, value: unknown) => void}} component */
export default function update({ data, setTriggerValue }) {
  onReconnect = () => setTriggerValue("reconnected", true);
  const kept = load();
  const isFromEarlierVisit = kept.visit !== data.visit && Boolean(kept.hasUpload || kept.drawing);
  if (!data.answered && (isFromEarlierVisit || data.waiting)) setTriggerValue("kept", kept);
  else save(data);

  if (!data.goTo) correctAddress(data.query);
  else if (new URL(data.goTo, location.href).pathname !== location.pathname) goTo(data.goTo);
}
