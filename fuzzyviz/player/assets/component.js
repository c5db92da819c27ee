// The way in from Streamlit, for a script whose data comes as packed bytes.

import { unpack } from "./unpack.js";

/** @typedef {(event: any, value: any) => void} Trigger */
/** @typedef {{ parentElement: HTMLElement, data: Uint8Array<ArrayBuffer>, setTriggerValue: Trigger }} Component */

/**
 * The function that Streamlit calls with new data. Data that is overtaken while it is unpacked is dropped.
 * @param {(holder: HTMLElement, content: any, trigger: Trigger) => unknown} present
 */
export function receiver(present) {
  /** @type {WeakMap<HTMLElement, Uint8Array>} */
  const latest = new WeakMap();
  // Not async: Streamlit would take a returned promise for a clean-up function.
  return (/** @type {Component} */ { parentElement: holder, data, setTriggerValue }) => {
    latest.set(holder, data);
    unpack(data).then((content) => latest.get(holder) === data && present(holder, content, setTriggerValue));
  };
}
