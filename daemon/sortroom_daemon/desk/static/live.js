// The overview follows the daemon. Only the parts with data-live are replaced, so that uploads go on.

import { $, $$ } from "./page.js";

const MILLISECONDS = 2000;
const PATIENCE = 10000;

async function refresh() {
  const reply = await fetch("/", { signal: AbortSignal.timeout(PATIENCE) }).catch(() => null);
  if (reply?.status === 401 || reply?.redirected) return location.reload();
  const text = reply?.ok && await reply.text().catch(() => null);
  $("#offline").hidden = Boolean(text);
  if (!text) return;
  const fresh = new DOMParser().parseFromString(text, "text/html");
  for (const part of $$("[data-live]")) {
    const now = fresh.getElementById(part.id);
    if (now.textContent !== part.textContent) part.replaceWith(now);
  }
}

export async function followDaemon() {
  addEventListener("outdated", refresh);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, MILLISECONDS));
    if (!document.hidden) await refresh();
  }
}
