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

/** @param {URL | Location} url */
const address = ({ pathname, search }) => pathname + search;

const [visit] = performance.getEntriesByType("navigation");

/** The address of what the page shows. Back or Forward may have left it before this script ran. */
let shown = address(new URL(visit.name));
const save = () => sessionStorage.setItem(shown, JSON.stringify(here()));

/** Makes `url` the address of the page that is about to be put in. @param {string} url */
export function moveTo(url) {
  save();
  history.pushState(null, "", url);
  shown = address(location);
}

/** Where the person was, if they have come back. The browser cannot know: parts arrive late.
 * @returns {Place | null} */
export function earlier() {
  const isBack = visit instanceof PerformanceNavigationTiming && visit.type !== "navigate";
  return isBack ? JSON.parse(sessionStorage.getItem(shown) ?? "null") : null;
}

addEventListener("pagehide", save);

// Back and Forward show the ledger as it is now, never a page that the browser has kept.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
const follow = () => shown !== address(location) && location.reload();
addEventListener("popstate", follow);
follow();
