"use strict";

const $ = (selector) => document.querySelector(selector);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// A message outlives the page that caused it, together with the change that "Undo" would act on.
function toast({ text, undo, bad }) {
  $("#toast").hidden = false;
  $("#toast").classList.toggle("bad", Boolean(bad));
  $("#toast span").textContent = text;
  $("#undo").hidden = !undo;
  $("#undo").onclick = () => attempt($("#undo"), async () => {
    const { summary, documents: [record] } = await post(`/api/changes/${undo}/undo`);
    go(record?.status === "review" ? `/review/${record.id}` : null, record ? OUTCOMES.undone(record) : { text: `Undid ${summary}.` });
  });
}

function go(address, message) {
  sessionStorage.setItem("toast", JSON.stringify(message));
  address ? location.assign(address) : location.reload();
}

async function post(address, body = {}) {
  const headers = { "X-CSRF-Token": $("meta[name=csrf]").content };
  if (!(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const reply = await fetch(address, { method: "POST", headers, body }).catch(() => {
    throw new Error("Sortroom does not answer. Is it still running?");
  });
  const answer = await reply.json().catch(() => ({}));
  if (!reply.ok) throw new Error(answer.detail ?? `Sortroom answered ${reply.status}.`);
  return answer;
}

async function attempt(control, work) {
  control.disabled = true;
  try {
    await work();
  } catch (error) {
    toast({ text: error.message, bad: true });
    control.disabled = false;
  }
}

const place = (record) => record.department ?? record.status;
const novelty = (answer) => answer.new_department ? " That is a new department." : "";
const OUTCOMES = {
  moved: (record) => ({ text: `Filed ${record.original_name} in ${record.department}.${novelty(record)}`, undo: record.change }),
  dated: (record) => ({ text: `The date is now ${record.document_date}.`, undo: record.change }),
  undone: (record) => ({ text: `Undone. ${record.original_name} is in ${place(record)}.` }),
  retried: (record) => record.status === "failed"
    ? { text: `It failed again: ${record.reason}.`, bad: true }
    : { text: `${record.original_name} is now in ${place(record)}.` },
  taught: (lesson) => ({
    text: `Taught ${lesson.sender}, and filed ${plural(lesson.filed.length, "waiting scan")} in ${lesson.department}.`
      + novelty(lesson)
      + (lesson.still_checking ? ` Still checking ${lesson.still_checking} more.` : "")
      + (lesson.rival ? ` This logo also matches ${lesson.rival}, so such scans will wait for review.` : ""),
    undo: lesson.change,
  }),
};

for (const form of document.querySelectorAll("form[action^='/api/']")) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { done, say, next, confirm: question } = form.dataset;
    if (question && !confirm(question)) return;
    attempt(form.querySelector("button"), async () => {
      const fields = new FormData(form);
      const answer = await post(form.action, form.enctype === "multipart/form-data" ? fields : Object.fromEntries(fields));
      go(next, done ? OUTCOMES[done](answer) : { text: say });
    });
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") return document.activeElement.blur();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const shown = [...document.querySelectorAll("[data-key]")].filter((each) => each.checkVisibility());
  const target = shown.findLast((each) => each.dataset.key === event.key.toLowerCase());
  if (!target) return;
  event.preventDefault();
  target.matches("a, button") ? target.click() : target.focus();
});

function chooseBox(canvas) {
  const clamp = (value, most) => Math.min(Math.max(value, 0), most);
  const current = () => $("#box").value ? $("#box").value.split(",").map(Number) : [0.05, 0.03, 0.3, 0.1];
  const choose = (box) => {
    $("#box").value = box.map((value) => value.toFixed(4)).join(",");
    ["x", "y", "width", "height"].forEach((name, i) => $("#chosen").setAttribute(name, `${100 * box[i]}%`));
  };
  const at = (event) => {
    const frame = canvas.getBoundingClientRect();
    return [clamp((event.clientX - frame.left) / frame.width, 1), clamp((event.clientY - frame.top) / frame.height, 1)];
  };
  const SMALLEST = 0.01;
  const STEP = 0.005;
  let start = null;
  canvas.dataset.key = "b";
  canvas.onpointerdown = (event) => {
    start = at(event);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!start) return;
    const [x, y] = at(event);
    const size = [Math.abs(x - start[0]), Math.abs(y - start[1])];
    if (Math.min(...size) > SMALLEST) choose([Math.min(x, start[0]), Math.min(y, start[1]), ...size]);
  };
  canvas.onpointercancel = () => { start = null; };
  canvas.onpointerup = (event) => {
    if (start && String(start) !== String(at(event))) $("[data-key=t]").focus({ preventScroll: true });
    start = null;
  };
  canvas.onkeydown = (event) => {
    const [axis, sign] = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [1, -1], ArrowDown: [1, 1] }[event.key] ?? [];
    if (!sign) return;
    event.preventDefault();
    const box = current();
    if (event.shiftKey) box[axis + 2] = Math.max(clamp(box[axis + 2] + sign * STEP, 1 - box[axis]), SMALLEST);
    else box[axis] = clamp(box[axis] + sign * STEP, 1 - box[axis + 2]);
    choose(box);
  };
}

function acceptUploads(zone) {
  const input = zone.querySelector("input");
  const upload = (files) => attempt(input, async () => {
    for (const [index, file] of files.entries()) {
      toast({ text: `Uploading ${index + 1} of ${files.length}…` });
      const body = new FormData();
      body.append("file", file);
      await post("/api/scans", body).catch((error) => {
        throw new Error(`${file.name}: ${error.message} Uploaded before it: ${index} of ${files.length}.`);
      });
    }
    go(null, { text: `${plural(files.length, "scan")} added to the inbox.` });
  });
  input.onchange = () => upload([...input.files]);
  document.ondragover = (event) => { event.preventDefault(); zone.classList.add("over"); };
  document.ondragleave = () => zone.classList.remove("over");
  document.ondrop = (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (event.dataTransfer.files.length) upload([...event.dataTransfer.files]);
  };
}

// The overview follows the daemon. Only the figures are replaced, so that focus and uploads go on.
async function followFigures() {
  const reply = document.hidden ? null : await fetch("/").catch(() => null);
  if (reply?.ok) {
    const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
    for (const part of [".figures", ".columns", ".top nav"]) {
      if (!$(part).contains(document.activeElement)) $(part).replaceWith(fresh.querySelector(part));
    }
  }
  setTimeout(followFigures, $(".figures[data-refresh]") ? 1500 : 10000);
}

if ($("#canvas")) chooseBox($("#canvas"));
if ($("#drop")) acceptUploads($("#drop"));
if ($(".figures")) setTimeout(followFigures, 1500);
$("#dismiss").onclick = () => { $("#toast").hidden = true; };
if (sessionStorage.getItem("toast")) toast(JSON.parse(sessionStorage.getItem("toast")));
sessionStorage.removeItem("toast");
