// What is typed into a form with data-draft outlives its page, until that form is sent.

import { $$, recall, remember } from "./page.js";

const isBox = (field) => field.type === "checkbox";
const fieldsOf = (form) => $$("input[name]:not([type=file], [type=password], [name$='[]'])", form);
const key = (form) => `draft ${form.dataset.draft}`;
const first = new WeakMap();

const state = (field) => isBox(field) ? field.checked : field.value;
export const isChanged = (field) => state(field) !== first.get(field);
export const hasDraft = (form) => Boolean(form && recall(key(form)));

// The field `unsent` stays as it was typed.
export function dropDraft(form, unsent) {
  const typed = recall(key(form))?.[unsent];
  remember(key(form), typed && { [unsent]: typed });
}

for (const form of $$("form[data-draft]")) {
  const draft = recall(key(form)) ?? {};
  for (const field of fieldsOf(form)) {
    first.set(field, isBox(field) ? field.defaultChecked : field.defaultValue);
    if (field.name in draft) field[isBox(field) ? "checked" : "value"] = draft[field.name];
    if (isChanged(field)) field.closest("details")?.setAttribute("open", "");
  }
  form.addEventListener("input", () => {
    const changed = fieldsOf(form).filter(isChanged).map((field) => [field.name, state(field)]);
    remember(key(form), changed.length && Object.fromEntries(changed));
  });
}
