// A queue of uploads, with a result for each file. The list outlives the page, so none goes missing unnamed.

import { toast } from "./messages.js";
import { $, element, get, post, recall, remember } from "./page.js";

const POLL_MILLISECONDS = 700;
const POLLED_AT_ONCE = 20;
const LITTER = /^(\.ds_store|thumbs\.db|desktop\.ini|\._.*)$/i;
const UNSENT = ["queued", "sending"];
const LABELS = { queued: "to send", inbox: "being read", refused: "not uploaded", split: "unpacked or split" };

const entries = recall("uploads") ?? [];
const cutOff = entries.filter((entry) => UNSENT.includes(entry.status));
for (const entry of cutOff) {
  const fate = entry.status === "sending" ? "It may not have arrived. " : "";
  Object.assign(entry, { status: "refused", reason: `The page was left. ${fate}Drop it again.` });
}
remember("uploads", entries);

export function reportUnsent() {
  const names = cutOff.slice(0, 5).map((entry) => entry.name).join(", ");
  if (cutOff.length) toast({ text: `Not uploaded: ${names}${cutOff.length > 5 ? " and more" : ""}. The overview lists them.`, bad: true });
}

async function* filesIn(entry) {
  const call = (work) => new Promise(work);
  try {
    if (entry.isFile) return yield [entry.fullPath.slice(1), await call((...both) => entry.file(...both))];
    const reader = entry.createReader();
    for (let batch; (batch = await call((...both) => reader.readEntries(...both))).length;) {
      for (const inner of batch) yield* filesIn(inner);
    }
  } catch {
    yield [entry.fullPath.slice(1), null];
  }
}

function row({ name, status, reason, department, id }) {
  const item = element("li");
  const tone = { refused: "failed", skipped: "split" }[status] ?? status;
  const badge = element("span", { className: `badge ${tone}`, textContent: department ?? LABELS[status] ?? status });
  item.append(id ? element("a", { href: `/documents/${id}`, textContent: name }) : name, " ", badge, " ", element("small", { textContent: reason ?? "" }));
  return item;
}

export function acceptUploads(zone, panel) {
  const [input, megabytes] = [$("input", zone), Number(zone.dataset.megabytes)];
  let queue = Promise.resolve();
  let drawing = null;

  function update(entry, news) {
    Object.assign(entry, news);
    drawing ??= setTimeout(() => {
      drawing = null;
      remember("uploads", entries);
      panel.hidden = !entries.length;
      $("ol", panel).replaceChildren(...entries.map(row));
    }, 50);
  }

  async function send(entry, file, inbox) {
    update(entry, { status: "sending" });
    const body = new FormData();
    body.append("file", file);
    body.append("inbox", inbox);
    await post("/api/scans", body).then(
      ({ result }) => update(entry, { status: "inbox", result }),
      (error) => update(entry, { status: "refused", reason: error.message }),
    );
  }

  function add(name, file) {
    const entry = { name, status: "queued" };
    const inbox = $("select", zone)?.value ?? "";
    entries.push(entry);
    if (!file) return update(entry, { status: "refused", reason: "The browser cannot read it." });
    if (LITTER.test(file.name)) return update(entry, { status: "skipped", reason: "It is a file manager’s own." });
    if (file.size > megabytes * 1e6) return update(entry, { status: "refused", reason: `It is over ${megabytes} MB.` });
    queue = queue.then(() => send(entry, file, inbox));
    return update(entry, {});
  }

  async function poll() {
    for (const entry of entries.filter((each) => each.status === "inbox").slice(0, POLLED_AT_ONCE)) {
      await get(entry.result).then((news) => news.id && update(entry, news), () => {});
    }
    setTimeout(poll, POLL_MILLISECONDS);
  }

  input.onchange = () => {
    for (const file of input.files) add(file.name, file);
    input.value = "";
  };
  document.ondragover = (event) => { event.preventDefault(); zone.classList.add("over"); };
  document.ondragleave = () => zone.classList.remove("over");
  document.ondrop = async (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    const dropped = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
    for (const [entry, file] of dropped) {
      if (entry?.isDirectory) for await (const found of filesIn(entry)) add(...found);
      else if (file) add(file.name, file);
    }
  };
  $("button", panel).onclick = () => {
    entries.splice(0, entries.length, ...entries.filter((entry) => UNSENT.includes(entry.status)));
    update({}, {});
  };
  addEventListener("beforeunload", (event) => {
    remember("uploads", entries);
    if (entries.some((entry) => UNSENT.includes(entry.status))) event.preventDefault();
  });
  update({}, {});
  poll();
}
