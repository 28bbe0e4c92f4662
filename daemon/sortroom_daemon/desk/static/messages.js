// What the desk says and asks, and its Undo. That takes back only this tab's own last change.

import { $, element, post, recall, remember } from "./page.js";

export function toast({ text, undo, bad }) {
  $("#toast").hidden = false;
  $("#toast").classList.toggle("bad", Boolean(bad));
  $("#toast span").textContent = text;
  $("#undo").hidden = !undo;
  offerUndo();
}

// Shows the message on the page that follows. Without an address, that is this one as it now stands.
export function go(address, message) {
  if (message && !message.bad) remember("undo", message.undo && message);
  if (!address && message && $("#figures")) {
    toast(message);
    return dispatchEvent(new Event("outdated"));
  }
  remember("toast", message);
  return address ? location.assign(address) : location.reload();
}

// Resolves to the answer that was chosen, or to nothing.
export function ask(question, answers, shown = "") {
  const dialog = $("#question");
  const buttons = [...answers, shown ? "Close" : "Cancel"].map((text, n) => element("button", { textContent: text, value: answers[n] ?? "", className: n ? "" : "primary" }));
  const copy = shown ? [element("input", { value: shown, readOnly: true, ariaLabel: "To copy", onfocus: (event) => event.target.select() })] : [];
  $("p", dialog).textContent = question;
  $(".actions", dialog).replaceChildren(...copy, ...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => { dialog.onclose = () => resolve(dialog.returnValue); });
}

function offerUndo() {
  const last = recall("undo");
  if ($("#undo-last")) Object.assign($("#undo-last"), { hidden: !last, title: last ? `Take back: ${last.text}` : "" });
}

async function undo() {
  const last = recall("undo");
  if (!last) return;
  remember("undo", null);
  try {
    const { documents: [first] } = await post(`/api/changes/${last.undo}/undo`);
    const address = { review: "/review/", filed: "/documents/" }[first?.status];
    go($("#entry, .tick, .desk") && address && address + first.id, { text: `Undone: ${last.text}` });
  } catch (error) {
    if (!error.status || error.status >= 500) remember("undo", last);
    toast({ text: error.message, bad: true });
  }
}

for (const button of [$("#undo"), $("#undo-last")]) button?.addEventListener("click", undo);
$("#dismiss").onclick = () => { $("#toast").hidden = true; };
offerUndo();
if (recall("toast")) toast(recall("toast"));
remember("toast", null);
