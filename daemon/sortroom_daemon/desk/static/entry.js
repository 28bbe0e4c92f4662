// A clerk's form for a scan: it fills in a known sender's department, and shows what will be learned.

import { isChanged } from "./drafts.js";
import { $, $$, get } from "./page.js";

const SETTLE_MILLISECONDS = 400; // after the box has last moved

const inputsOf = (form) => Object.fromEntries($$("input", form).map((input) => [input.name, input]));

export function assistEntry(form, viewer) {
  const { sender, department } = inputsOf(form);
  const known = () => $$("#senders option").find((option) => option.value.toLowerCase() === sender.value.trim().toLowerCase());
  let isTyped = isChanged(department);
  department.addEventListener("input", () => { isTyped = true; });
  sender.addEventListener("input", () => {
    if (!isTyped) department.value = known()?.dataset.department ?? department.defaultValue;
  });
  for (const button of $$("[data-guess]", form)) {
    button.onclick = () => {
      [sender.value, isTyped] = [button.dataset.guess, false];
      sender.dispatchEvent(new Event("input", { bubbles: true }));
      button.blur();
    };
  }
  if (viewer) previewLesson(form, $("#lesson"), viewer);
}

function previewLesson(form, panel, viewer) {
  const { box, page, sender, department } = inputsOf(form);
  const [picture, text] = [$(".sample", panel), $("[aria-live]", panel)];
  let timer, latest;

  async function look() {
    const query = latest = box.value ? { box: box.value, page: page.value } : {};
    const lesson = await get(`/documents/${viewer.canvas.dataset.document}/lesson`, query).catch((error) => ({ refusal: error.message }));
    if (query !== latest) return;
    picture.hidden = !lesson.logo;
    if (lesson.logo) $("img", picture).src = `${viewer.base}/${lesson.page}/logo?box=${lesson.logo.join()}`;
    const items = [...(lesson.logo ? ["this logo"] : []), ...lesson.phrases ?? []];
    const rival = lesson.rival ? ` The logo is already known as that of ${lesson.rival}.` : "";
    text.textContent = lesson.refusal ? `Nothing can be learned. ${lesson.refusal}` : `It will learn ${new Intl.ListFormat("en-GB").format(items) || "its words"}.${rival}`;
    if (!sender.value && !isChanged(sender) && sender !== document.activeElement && department.required && !department.value) sender.value = lesson.name ?? "";
  }

  function reveal() {
    if (panel.hidden) look();
    panel.hidden = false;
  }

  viewer.onchoose = () => {
    box.value = viewer.chosen?.box.map((value) => value.toFixed(4)).join() ?? "";
    page.value = viewer.chosen?.page ?? "";
    $("#unmark").hidden = !box.value;
    panel.hidden = false;
    form.dispatchEvent(new Event("input"));
    clearTimeout(timer);
    timer = setTimeout(look, SETTLE_MILLISECONDS);
  };
  $("#unmark").onclick = () => {
    viewer.chosen = null;
    viewer.draw();
    viewer.onchoose();
  };
  for (const field of [sender, department]) field.addEventListener("input", reveal);
  if (box.value) viewer.chosen = { page: Number(page.value), box: box.value.split(",").map(Number) };
  $("#unmark").hidden = !box.value;
  panel.hidden &&= ![box, sender, department].some(isChanged);
  if (!panel.hidden) look();
}
