// One point's distances and memberships. Python has worked out and formatted every number.

import { element, find } from "./dom.js";

/** @import { Arithmetic, Quantity } from "./types.js" */

/**
 * @param {HTMLElement} holder
 * @param {Arithmetic} arithmetic
 * @param {number} step
 */
export function showArithmetic(holder, { title, position, clusters, tables, steps }, step) {
  const { table, note, weighs } = steps[step];
  const { columns, rows: cellRows, working } = tables[table];
  /** @type {(tag: "th" | "b", index: number) => HTMLElement} */
  const nameOf = (tag, index) => {
    const name = element(tag, { textContent: clusters[index]?.name ?? "total" });
    name.style.color = clusters[index]?.color ?? "";
    return name;
  };
  const head = element("tr", {}, [element("td"), ...columns.map((innerHTML) => element("th", { innerHTML }))]);
  const rows = cellRows.map((cells, index) =>
    element("tr", {}, [nameOf("th", index), ...cells.map((textContent) => element("td", { textContent }))]),
  );
  const lines = (working?.clusters ?? []).flatMap((quantities, index) =>
    quantities.length ? [nameOf("b", index), element("div", {}, quantities.map(equation))] : [],
  );
  find(holder, "strong").textContent = title;
  find(holder, ".position").textContent = position;
  find(holder, "table").className = weighs ? "clusters" : "";
  find(holder, "table").replaceChildren(head, ...rows);
  find(holder, ".note").textContent = note;
  find(holder, ".working").replaceChildren(element("p", { innerHTML: working?.formula ?? "" }), ...lines);
}

/** @param {Quantity} quantity */
function equation({ name, rows }) {
  const cells = rows.flat().map((textContent) => element("span", { textContent }));
  const value = element("span", { className: cells.length > 1 ? "bracketed" : "" }, cells);
  value.style.gridTemplateColumns = `repeat(${rows[0].length}, auto)`;
  return element("span", {}, [element("var", { innerHTML: `${name} =` }), value]);
}
