// Keeps the person's place across an action, a reload, and Back and Forward.

import { all, chosen, rows } from "./rows.js";

/** @typedef {{ y: number, row: number, open: Record<string, boolean> }} Place */

const folds = () => all("details[data-name]").filter((fold) => fold instanceof HTMLDetailsElement);

/** @returns {Place} */
export function here() {
  const open = Object.fromEntries(folds().map((fold) => [fold.dataset.name, fold.open]));
  return { y: scrollY, row: rows().findIndex((row) => row === chosen()), open };
}

/** @param {Place} place */
export function goTo({ y, row, open }) {
  for (const fold of folds()) fold.open = open[fold.dataset.name ?? ""] ?? fold.open;
  if (row >= 0) (rows()[row] ?? rows().at(-1))?.focus({ preventScroll: true });
  scrollTo(0, y);
}

let shown = location.pathname + location.search;
const save = () => sessionStorage.setItem(shown, JSON.stringify(here()));

/** Makes `url` the address of the page that is about to be put in. @param {string} url */
export function moveTo(url) {
  save();
  history.pushState(null, "", url);
  shown = location.pathname + location.search;
}

/** Where the person was, if they have come back. The browser cannot know: parts arrive late.
 * @returns {Place | null} */
export function earlier() {
  const [visit] = performance.getEntriesByType("navigation");
  const isBack = visit instanceof PerformanceNavigationTiming && visit.type !== "navigate";
  return isBack ? JSON.parse(sessionStorage.getItem(shown) ?? "null") : null;
}

addEventListener("pagehide", save);

// Back and Forward show the ledger as it is now, never a page that the browser has kept.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
addEventListener("popstate", () => shown !== location.pathname + location.search && location.reload());
