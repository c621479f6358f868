// The rows of a page. The chosen one is the one that has the focus.

/** @param {string} selector @param {ParentNode} [within] @returns {HTMLElement[]} */
export const all = (selector, within = document) =>
  [...within.querySelectorAll(selector)].filter((found) => found instanceof HTMLElement);

export const rows = () => all("main .row").filter((row) => row.checkVisibility());
export const chosen = () => rows().find((row) => row.contains(document.activeElement));

/** Whether most of a row can be read, above the bar that covers the foot of triage.
 * @param {HTMLElement} row */
export function isInView(row) {
  const { top, bottom, height } = row.getBoundingClientRect();
  const floor = Math.min(innerHeight, all(".save")[0]?.getBoundingClientRect().top || Infinity);
  return Math.min(bottom, floor) - Math.max(top, 0) >= 0.75 * Math.min(height, floor);
}

/** @param {HTMLElement | undefined} row */
export function choose(row) {
  row?.focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

/** Moves from the chosen row, or starts on the first in view. @param {number} by */
export function step(by) {
  const [list, from] = [rows(), chosen()];
  choose(from && isInView(from) ? list[list.indexOf(from) + by] : (list.find(isInView) ?? list[0]));
}

for (const type of ["focusin", "focusout"]) {
  addEventListener(type, ({ target }) => {
    if (target instanceof Element) target.closest(".row")?.classList.toggle("chosen", type === "focusin");
  });
}
