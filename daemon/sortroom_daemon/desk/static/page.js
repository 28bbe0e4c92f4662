// What every script needs: the page, the tab's memory and the API.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const recall = (key) => JSON.parse(sessionStorage.getItem(key));
export const remember = (key, value) => value ? sessionStorage.setItem(key, JSON.stringify(value)) : sessionStorage.removeItem(key);

async function request(address, options) {
  const reply = await fetch(address, options).catch(() => {
    throw new Error("Sortroom does not answer. Is it still running?");
  });
  const answer = await reply.json().catch(() => ({ change: reply.headers.get("X-Change") }));
  if (reply.ok) return answer;
  const fallback = reply.status === 413 ? "That is too large for the server." : "Sortroom does not answer. Try again.";
  throw Object.assign(new Error(answer.detail ?? fallback), { status: reply.status });
}

export const get = (address, query) => request(query ? `${address}?${new URLSearchParams(query)}` : address);

export function post(address, body = {}, seen = "") {
  const headers = { "X-CSRF-Token": $("meta[name=csrf]").content, "X-Seen": seen };
  if (body instanceof FormData) return request(address, { method: "POST", headers, body });
  return request(address, { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify(body) });
}
