// The table of one point's distances and memberships. Python has worked out and formatted every cell.

import { element } from "./dom.js";

export function showArithmetic(holder, { title, columns, clusters, notes, tables, steps }, step) {
  const { table, note } = steps[step];
  const head = element("tr", {}, [element("td"), ...columns.map((innerHTML) => element("th", { innerHTML }))]);
  const rows = tables[table].map((cells, index) => {
    const name = element("th", { textContent: clusters[index]?.name ?? "total" });
    name.style.color = clusters[index]?.color ?? "";
    return element("tr", {}, [name, ...cells.map((textContent) => element("td", { textContent }))]);
  });
  holder.querySelector("strong").textContent = title;
  holder.querySelector("table").className = note;
  holder.querySelector("table").replaceChildren(head, ...rows);
  holder.querySelector("p").textContent = notes[note];
}
