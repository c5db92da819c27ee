// A worker that fetches frames: one request at a time, always for the latest place of the hand.
// On a thread of its own it can ask again at once, so Python makes the next frame while the page paints this one.

/** @import { FrameRequest } from "./types.js" */
/** @typedef {{ request: FrameRequest, place: string, turn: number }} Order */
/** @typedef {{ order: Order, content: ArrayBuffer }} Delivery */

// Beside the folder of these files, so that it holds under any sub-path.
const ADDRESS = new URL("../frame", import.meta.url);

/** @type {Order | null} Null once it is answered, or the hand has gone. */
let wanted = null;
let isFetching = false;

self.onmessage = async (/** @type {MessageEvent<Order | null>} */ { data }) => {
  wanted = data;
  if (isFetching) return;
  isFetching = true;
  while (wanted) {
    const order = wanted;
    const { content, pause, isBusy } = await fetchFrame(order.request);
    if (content) postMessage({ order, content }, { transfer: [content] });
    if (wanted === order && !isBusy) wanted = null;
    if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
  }
  isFetching = false;
};

/** @param {FrameRequest} request */
async function fetchFrame(request) {
  try {
    const response = await fetch(ADDRESS, { method: "POST", body: JSON.stringify(request) });
    const [{ status, headers }, body] = [response, await response.arrayBuffer()];
    return { content: status === 200 ? body : null, pause: Number(headers.get("Pause")), isBusy: headers.has("Busy") };
  } catch {
    return { content: null, pause: 0, isBusy: false }; // Streamlit tells the visitor of a lost connection.
  }
}
