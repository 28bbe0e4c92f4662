// Sends every form whose action is in the API. The button that was pressed can override the form's data.

import { dropDraft, hasDraft, isChanged } from "./drafts.js";
import { ask, go, toast } from "./messages.js";
import { OUTCOMES } from "./outcomes.js";
import { $, $$, get, post } from "./page.js";

const ticked = (name) => $$(`[data-tick=${name}]:checked`);

// `values.KEY` is a correction, sent only if it has been changed. `NAME[]` is one of a list.
function asJson(form, button) {
  const body = { values: {} };
  for (const field of [...$$("input[name]", form), ...(button.name ? [button] : [])]) {
    const { name, value, type, checked } = field;
    if (name.startsWith("values.")) {
      if (isChanged(field)) body.values[name.slice("values.".length)] = value;
    } else if (name.endsWith("[]")) {
      (body[name.slice(0, -2)] ??= []).push(...(type === "checkbox" && !checked ? [] : [value]));
    } else {
      body[name] = type === "checkbox" ? checked : value;
    }
  }
  if (body.key || body.value) body.values[body.key] = body.value;
  if (!body.page) delete body.page;
  if (form.dataset.ticked) body[form.dataset.ticked] = ticked(form.dataset.ticked).map((box) => box.value);
  return body;
}

// A slip of the finger must not found a department. Resolves to whether to go on.
async function settleDepartment(field) {
  const typed = field.value.trim();
  const { known, nearest } = await get("/api/departments", { like: typed });
  if (known) return true;
  const [use, create] = [`Use ${nearest}`, `Create ${typed}`];
  const answer = await ask(`There is no department “${typed}”.${nearest ? ` Did you mean “${nearest}”?` : ""}`, nearest ? [use, create] : [create]);
  if (answer === use) field.value = nearest;
  return Boolean(answer);
}

async function mayGoOn(form, button, data) {
  const department = button.name !== "department" && !("known" in data) && $("input[name=department]", form);
  if (data.ticked && !("orAll" in data) && !ticked(data.ticked).length) throw new Error("Tick some first.");
  if (department && department.value.trim() && !await settleDepartment(department)) return false;
  if ("replaces" in data && hasDraft($("#entry"))) data.confirm = "What you have typed about this scan is not saved, and will be lost.";
  return !data.confirm || ask(data.confirm, [button.textContent.trim()]);
}

async function send(form, button) {
  const data = { ...form.dataset, ...button.dataset };
  if (!await mayGoOn(form, button, data)) return false;
  const seen = [data.seen, ...(data.ticked ? ticked(data.ticked) : []).map((box) => box.dataset.seen)].filter(Boolean).join();
  const body = form.enctype === "multipart/form-data" ? new FormData(form) : asJson(form, button);
  const answer = await post(button.getAttribute("formaction") ?? form.getAttribute("action"), body, seen);
  dropDraft(form, button.name);
  const message = data.say ? { text: data.say, undo: answer.change } : await OUTCOMES[data.done](answer);
  go(message?.next ?? data.next, message);
  return !$("#figures");
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.getAttribute("action")?.startsWith("/api/")) return;
  event.preventDefault();
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  const isLeaving = await send(form, event.submitter ?? $("button", form)).catch((error) => {
    const message = { text: error.message, bad: true };
    if (error.status === 409) go(null, message);
    else toast(message);
  });
  if (!isLeaving) form.ariaBusy = "false";
});

document.addEventListener("change", ({ target }) => {
  if (target.dataset.all) for (const box of $$(`[data-tick=${target.dataset.all}]`)) box.checked = target.checked;
  offerChanges();
});

function offerChanges() {
  for (const form of $$("form[data-ticked=ids]")) form.hidden = !ticked("ids").length;
}

offerChanges();
