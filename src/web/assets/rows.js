// The rows of a page, of which the keyboard has chosen at most one.

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
export const all = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

export const rows = () => all("main .row").filter((row) => row.checkVisibility());
export const chosen = () => rows().findIndex((row) => row.classList.contains("chosen"));

/** @param {HTMLElement | undefined} row */
export function choose(row) {
  if (!row) return;
  for (const other of all(".chosen")) other.classList.remove("chosen");
  row.classList.add("chosen");
  row.focus({ preventScroll: true });
  row.scrollIntoView({ block: "nearest" });
}
