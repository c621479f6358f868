// A key presses the control that carries it in `data-key`: the chosen row's, or else the page's.

import { all, choose, chosen, rows } from "./rows.js";

let isAfterG = false;

/** @param {string} key @param {HTMLElement | undefined} row */
function controlFor(key, row) {
  const controls = all("[data-key]").filter((one) => one.dataset.key === key && one.checkVisibility());
  return controls.find((one) => row?.contains(one)) ?? controls.find((one) => !one.closest(".row"));
}

/** How many rows `key` moves. In a walk `k` means keep, so only the arrows go back there.
 * @param {string} key */
function stride(key) {
  const [down, up] = all("[data-walk]").length ? [["j", "ArrowDown"], "ArrowUp"] : [["j"], "k"];
  return Number(down.includes(key)) - Number(key === up);
}

/** Returns whether the key meant anything. @param {KeyboardEvent} event */
function press({ key, repeat, target }) {
  const [row] = all(".row.chosen");
  if (stride(key) && !isAfterG) {
    choose(rows()[Math.max(0, chosen() + stride(key))]);
    return true;
  }
  // A key that is held down may move, and must not decide a whole list.
  if (repeat) return false;
  let control = controlFor(key, row);
  if (isAfterG) control = all("[data-go]").find((link) => link.dataset.go === key);
  else if (key === "/") control = all("input[type=search]").at(-1);
  else if (key === "Enter" && target === row) control = all("a.title", row)[0];
  else if (key === "Escape") all("#notice")[0].replaceChildren();
  isAfterG = key === "g" && !control && !isAfterG;
  if (control?.matches("input:not([type=radio])")) control.focus();
  else control?.click();
  return control !== undefined;
}

addEventListener("keydown", (event) => {
  const { target, key, ctrlKey, metaKey, altKey } = event;
  if (!(target instanceof HTMLElement)) return;
  if (target.matches("input:not([type=checkbox], [type=radio]), textarea, select")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && (ctrlKey || metaKey)) target.closest("form")?.requestSubmit();
  } else if (key === " " && target.matches("button, summary")) {
    return;
  } else if (!(ctrlKey || metaKey || altKey) && press(event)) {
    event.preventDefault();
  }
});
