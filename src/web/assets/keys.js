// A key presses the control that carries it in `data-key`: the chosen row's, or else the page's.
// The keys that move mean the same on every page, and never press anything that writes.

import { all, choose, chosen, isInView, step } from "./rows.js";

let isAfterG = false;

/** How many rows `key` moves. An arrow on a radio button would otherwise pick the next one.
 * @param {string} key */
function stride(key) {
  const arrows = all("[data-walk]").length ? { ArrowDown: 1, ArrowUp: -1, ArrowLeft: 0, ArrowRight: 0 } : {};
  return /** @type {Record<string, number | undefined>} */ ({ j: 1, k: -1, ...arrows })[key];
}

/** @param {string} key @param {EventTarget | null} target */
function controlFor(key, target) {
  const row = chosen();
  if (key === "/") return all("input[type=search]").at(-1);
  if (key === "Enter") return target === row ? all("a.title", row)[0] : undefined;
  const controls = all("[data-key]").filter((one) => one.dataset.key === key && one.checkVisibility());
  return controls.find((one) => row?.contains(one)) ?? controls.find((one) => !one.closest(".row"));
}

/** Returns whether the key meant anything. @param {KeyboardEvent} event */
function press({ key, repeat, target }) {
  const [goes, by] = [isAfterG, stride(key)];
  isAfterG = key === "g";
  if (goes) all("[data-go]").find((link) => link.dataset.go === key)?.click();
  else if (by !== undefined) step(by);
  if (goes || isAfterG || by !== undefined) return true;
  if (key === "Escape") all("#notice")[0].replaceChildren();
  const [control, row] = [controlFor(key, target), chosen()];
  // A key that is held down may move, and must not decide a whole list.
  if (!control || repeat) return control !== undefined;
  if (row?.contains(control) && !isInView(row)) choose(row);
  else if (control.matches("input:not([type=radio])")) control.focus();
  else control.click();
  return true;
}

addEventListener("keydown", (event) => {
  const { target, key, ctrlKey, metaKey, altKey } = event;
  if (!(target instanceof HTMLElement)) return;
  if (target.matches("input:not([type=checkbox], [type=radio]), textarea, select")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && (ctrlKey || metaKey)) target.closest("form")?.requestSubmit();
  } else if ([" ", "Enter"].includes(key) && target.matches("button, summary, input")) {
    const row = chosen();
    if (!row || isInView(row)) return;
    event.preventDefault();
    choose(row);
  } else if (!(ctrlKey || metaKey || altKey) && press(event)) {
    event.preventDefault();
  }
});
