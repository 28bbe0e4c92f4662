// Outside a field, a key works the control that has it as its data-key.

import { $, $$ } from "./page.js";

document.addEventListener("keydown", (event) => {
  if ($("dialog[open]")) return;
  if (event.key === "Escape") return document.activeElement.blur();
  const isTaken = event.target.matches(event.key === "Enter" ? "input, select, a, button, summary" : "input:not([type=checkbox]), select");
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || isTaken) return;
  const target = $$("[data-key]").find((each) => each.dataset.key === event.key.toLowerCase() && each.checkVisibility());
  if (!target) return;
  event.preventDefault();
  if (target.matches("a, button")) return target.click();
  target.focus();
  target.select?.();
});
