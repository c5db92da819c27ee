// Small helpers for building the page. Text always goes in as text, never as markup.

export function element(tag, properties = {}, children = []) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Skips text that is already there, which would cost a layout on every step. */
export function setText(node, text = "") {
  if (node.textContent !== text) node.textContent = text;
}
