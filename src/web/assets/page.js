// Actions that keep your place. Every page also works without scripts.

import "./keys.js";
import { earlier, goTo, here, moveTo } from "./place.js";
import { all } from "./rows.js";
import { extendWalk, startWalk } from "./walk.js";

/** Fetches a page of ours, or throws the reason that it gives. @param {string} url @param {RequestInit} [init] */
async function load(url, init) {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The server is not answering. Is “heeded serve” still running?");
  });
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok) throw new Error(page.getElementById("problem")?.textContent ?? text);
  return { page, url: response.url };
}

/** Fetches what is to join a page. The notice of an action is left for the page that follows that.
 * @param {string} url */
const loadPart = (url) => load(url, { headers: { "Heeded-Part": "1" } });

/** @param {unknown} error */
function complaint(error) {
  const line = document.createElement("p");
  line.className = "bad";
  line.textContent = error instanceof Error ? error.message : String(error);
  return line;
}

/** Fetches the parts of `page` that are slow to work out. @param {Document} page */
function fill(page) {
  const parts = all("[data-fill]", page).map((slot) =>
    loadPart(slot.dataset.fill ?? "").then(
      ({ page: part }) => slot.replaceChildren(...all("#summary", part)),
      (error) => slot.replaceChildren(complaint(error)),
    ),
  );
  return Promise.all(parts);
}

/** Where the latest click was, and the one that led to the latest action, with when that ended. */
let [clicked, acted] = [{ x: NaN, y: NaN }, { x: NaN, y: NaN, at: 0 }];

/** Posts a form, and shows the page that follows. A refusal leaves what was typed in place.
 * @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function act(form, button) {
  const [[main], [notice]] = [all("main"), all("#notice")];
  if (main.ariaBusy) return;
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form, button)) body.append(name, String(value));
  main.ariaBusy = "true";
  try {
    const { page, url } = await load(form.action, { method: "POST", body });
    const isSame = url === location.href.split("#")[0];
    // The page is put in whole, or it would shrink for a moment and lose the scroll position.
    const filled = fill(page);
    if (isSame) await filled;
    const place = isSame ? here() : { y: 0, row: -1, open: {} };
    if (!isSame) moveTo(url);
    main.replaceChildren(...all("main", page)[0].childNodes);
    notice.replaceChildren(...all("#notice p", page));
    all(".side")[0].replaceWith(all(".side", page)[0]);
    document.title = page.title;
    if (!startWalk()) goTo(place);
    acted = { ...clicked, at: performance.now() };
  } catch (error) {
    notice.replaceChildren(complaint(error));
  } finally {
    main.ariaBusy = null;
  }
}

// The second half of a double click lands on whatever has moved under the pointer meanwhile.
addEventListener("click", (event) => {
  const { clientX: x, clientY: y, detail, target } = event;
  const isEcho = performance.now() - acted.at < 500 && Math.hypot(x - acted.x, y - acted.y) < 5;
  clicked = detail ? { x, y } : { x: NaN, y: NaN };
  const isControl = target instanceof Element && target.closest("form[method=post] :is(button, [type=radio])");
  if (detail && isControl && (detail > 1 || isEcho)) {
    event.preventDefault();
    event.stopPropagation();
    if (isEcho) all("#notice p")[0]?.append(" The second click was ignored.");
  }
}, { capture: true });

addEventListener("submit", (event) => {
  if (event.target instanceof HTMLFormElement && event.target.method === "post") {
    event.preventDefault();
    act(event.target, event.submitter);
  }
});

addEventListener("change", ({ target }) => {
  if (target instanceof Element && target.matches(".filters select, .filters [type=checkbox]")) {
    target.closest("form")?.requestSubmit();
  }
});

addEventListener("click", (event) => {
  const { target } = event;
  if (target instanceof Element && target.matches("#notice p")) target.remove();
  // In triage another page joins this one, so that every choice is saved in one commit.
  if (target instanceof HTMLAnchorElement && target.matches("[data-walk] .pager a")) {
    event.preventDefault();
    loadPart(target.href).then(
      ({ page }) => target.isConnected && extendWalk(page, target.rel),
      (error) => all("#notice")[0].replaceChildren(complaint(error)),
    );
  }
});

// A chart's figure follows the pointer through time.
addEventListener("pointerover", ({ target }) => {
  for (const chart of all(".chart")) {
    const [figure, when] = all("b, .when", chart);
    const point = target instanceof SVGElement && chart.contains(target) ? target.dataset : {};
    figure.dataset.now ??= figure.textContent ?? "";
    figure.textContent = point.count ?? figure.dataset.now;
    when.textContent = point.date ? `on ${point.date}` : "";
  }
});

// Whoever moves on before the slow parts arrive is not taken back.
let place = earlier();
for (const type of ["wheel", "keydown", "pointerdown"]) addEventListener(type, () => (place = null), { once: true });
startWalk();
await fill(document);
if (place) goTo(place);
