// Actions that keep your place. Every page also works without scripts.

import "./keys.js";
import { all, choose, chosen, rows } from "./rows.js";
import { startWalk } from "./walk.js";

/** Fetches a page of ours, or throws the reason that it gives. @param {string} url @param {RequestInit} [init] */
async function load(url, init) {
  const response = await fetch(url, init).catch(() => {
    throw new Error("The server is not answering. Is `heeded serve` still running?");
  });
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!response.ok) throw new Error(page.getElementById("problem")?.textContent ?? text);
  return { page, url: response.url };
}

/** @param {unknown} error */
function complaint(error) {
  const line = document.createElement("p");
  line.className = "bad";
  line.textContent = error instanceof Error ? error.message : String(error);
  return line;
}

/** Posts a form, and shows the page that follows. A refusal leaves what was typed in place.
 * @param {HTMLFormElement} form @param {HTMLElement | null} button */
async function act(form, button) {
  const [main] = all("main");
  const [notice] = all("#notice");
  if (main.ariaBusy) return;
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form, button)) body.append(name, String(value));
  const place = chosen();
  main.ariaBusy = "true";
  try {
    const { page, url } = await load(form.action, { method: "POST", body });
    main.replaceChildren(...all("main", page)[0].childNodes);
    notice.replaceChildren(...all("#notice p", page));
    all("nav")[0].replaceWith(all("nav", page)[0]);
    document.title = page.title;
    if (url === location.href.split("#")[0]) {
      if (place >= 0) choose(rows()[place] ?? rows().at(-1));
    } else {
      history.pushState(null, "", url);
      addEventListener("popstate", () => location.reload());
      scrollTo(0, 0);
    }
    arrive();
  } catch (error) {
    notice.replaceChildren(complaint(error));
  } finally {
    main.ariaBusy = null;
  }
}

/** Starts a walk where the page asks for one, and fills in the parts that are slow to work out. */
function arrive() {
  startWalk();
  for (const slot of all("[data-fill]")) {
    load(slot.dataset.fill ?? "").then(
      ({ page }) => slot.replaceChildren(...all("#summary", page)),
      (error) => slot.replaceChildren(complaint(error)),
    );
  }
}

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

addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.matches("#notice p")) target.remove();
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

arrive();
