// Requests to the server. One that is told to wait, or finds no server, is sent again until it is answered.

import { change, state } from "./state.js";

const OFFLINE_PAUSE = 2; // seconds

// The catalog's token comes in the address. A cookie would be sent to every port of this computer, so it is not one.
const givenToken = new URLSearchParams(location.search).get("token");

/** Keeps a token for reloads and other tabs, and takes it out of the address. Where storage is off, it stays there. */
function storedToken(fresh) {
  try {
    if (fresh) {
      localStorage.setItem("token", fresh);
      history.replaceState(null, "", location.pathname);
    }
    return localStorage.getItem("token");
  } catch {
    return givenToken;
  }
}
storedToken(givenToken);

/** The server's own refusal, in its words. */
class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const pause = (seconds) => new Promise((done) => setTimeout(done, seconds * (750 + 500 * Math.random())));

async function attempt(path, plain) {
  const token = storedToken();
  const init = token ? { ...plain, headers: { ...plain.headers, Authorization: `Bearer ${token}` } } : plain;
  try {
    return await fetch(`api/${path}`, init);
  } catch (error) {
    if (init.signal?.aborted) throw error;
    const isUp = await fetch("api/about").then(Boolean, () => false);
    change({ offline: !isUp });
    return isUp ? fetch(`api/${path}`, init) : null;
  }
}

export async function request(path, { onwait, ...init } = {}) {
  for (;;) {
    const response = await attempt(path, init);
    if (response && state.offline) change({ offline: false });
    if (response?.ok) return response;
    if (response && response.status !== 503) {
      const answer = await response.json().catch(() => ({}));
      throw new Refusal(answer.error ?? `the server failed with status ${response.status}`, response.status);
    }
    onwait?.(true);
    await pause(Number(response?.headers.get("Retry-After")) || OFFLINE_PAUSE);
    onwait?.(false);
  }
}

export const getJson = async (path) => (await request(path)).json();

export async function sendJson(path, value, method = "POST") {
  const init = { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(value) };
  return (await request(path, init)).json();
}

/** Each part is text, or a [blob, name] pair. */
export function sendForm(path, parts, init = {}) {
  const body = new FormData();
  for (const [name, part] of Object.entries(parts)) if (part != null) body.append(name, ...[part].flat());
  return request(path, { method: "POST", body, ...init });
}

export const jsonPart = (value) => [new Blob([JSON.stringify(value)]), "result.json"];

export const correct = (chart, ...edits) => sendJson("correct", { chart, edits });
