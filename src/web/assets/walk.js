// Triage: a choice moves on to the next card that still needs one.

import { all, choose, rows } from "./rows.js";

const inputs = (/** @type {ParentNode} */ within) =>
  all("[data-walk] input", within).filter((input) => input instanceof HTMLInputElement);

const choices = () =>
  inputs(document).filter((input) => !input.disabled && input.value && (input.checked || input.type === "text"));

/** Returns whether the page is a walk. */
export function startWalk() {
  const [first] = all("[data-walk] .row");
  choose(first);
  return first !== undefined;
}

/** Adds the cards of the next or the previous page. @param {Document} page @param {string} rel */
export function extendWalk(page, rel) {
  const known = new Set(rows().map((card) => card.dataset.about));
  const cards = all("[data-walk] .row", page).filter((card) => !known.has(card.dataset.about));
  all("[data-walk] .cards")[0][rel === "next" ? "append" : "prepend"](...cards);
  const [[link], [further]] = [document, page].map((one) => all(`.pager [rel=${rel}]`, one));
  link?.replaceWith(further ?? "");
  all(".pager .meta")[0].textContent = `${rows().length} shown`;
  tally();
  choose(cards[0]);
}

/** A card is moot once an earlier choice has retired one of its rules. */
function tally() {
  const retired = new Set();
  for (const card of all("[data-walk] .row")) {
    /** @type {string[]} */
    const about = JSON.parse(card.dataset.about ?? "[]");
    const isMoot = card.classList.toggle("moot", about.some((id) => retired.has(id)));
    for (const input of inputs(card)) {
      input.disabled = isMoot;
      if (input.checked && !isMoot) retired.add(input.dataset.retires);
    }
  }
  all(".save output")[0].textContent = choices().length ? `${choices().length} chosen` : "";
}

/** @param {Event} event */
function moveOn({ target }) {
  const card = target instanceof HTMLInputElement && target.closest("[data-walk] .row");
  if (!(card instanceof HTMLElement)) return;
  tally();
  const later = rows().slice(rows().indexOf(card) + 1);
  const next = later.find((one) => !one.classList.contains("moot"));
  choose(next ?? card);
  if (!next) all(".pager [rel=next]")[0]?.click();
}

addEventListener("click", (event) => {
  if (event.target instanceof HTMLInputElement && event.target.type === "radio") moveOn(event);
});

addEventListener("input", ({ target }) => {
  if (target instanceof Element && target.matches(".reword input")) tally();
});

// Enter makes one choice, or ends one rewording. Left alone, it would save the whole walk.
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (key === "Enter" && target instanceof HTMLInputElement && target.matches("[data-walk] input")) {
    event.preventDefault();
    if (target.type === "radio") target.click();
    else moveOn(event);
  }
});

addEventListener("beforeunload", (event) => {
  if (choices().length) event.preventDefault();
});
