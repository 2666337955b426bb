// The browser's own database, so that a reload loses nothing. What it cannot hold is kept until the page closes.

import { toast } from "./dom.js";

const VERSION = 1;
const unsaved = new Map();
const otherTabs = new BroadcastChannel("vizextract");
let outdated = false;

/** Whether another tab has changed the store since this one read it. */
export const isOutdated = () => outdated;

otherTabs.onmessage = () => {
  outdated = true;
};
for (const event of ["focus", "pointerover"]) addEventListener(event, () => outdated && location.reload());
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());

const opened = new Promise((resolve, reject) => {
  const opening = indexedDB.open("vizextract", VERSION);
  opening.onupgradeneeded = () => opening.result.createObjectStore("things");
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function transact(mode, use) {
  const transaction = (await opened).transaction("things", mode);
  const asked = use(transaction.objectStore("things"));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(asked?.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

const under = (prefix) => IDBKeyRange.bound(prefix, `${prefix}\uffff`);

export const newId = () => `${Date.now().toString(36)}-${crypto.randomUUID().slice(0, 8)}`;

export async function load(key) {
  return unsaved.get(key) ?? transact("readonly", (things) => things.get(key)).catch(() => undefined);
}

export const loadAll = (prefix) => transact("readonly", (things) => things.getAll(under(prefix))).catch(() => []);

/** Writes all of `entries` or none; an undefined value deletes its key. */
export async function keep(entries, { quietly = false } = {}) {
  const pairs = Object.entries(entries);
  try {
    await transact("readwrite", (things) => {
      for (const [key, value] of pairs) value === undefined ? things.delete(key) : things.put(value, key);
    });
    for (const [key] of pairs) unsaved.delete(key);
    if (!quietly) otherTabs.postMessage("changed");
  } catch {
    for (const [key, value] of pairs) unsaved.set(key, value);
    toast("the browser's storage is full or off, so download your work before you close or reload this page");
  }
}

export async function forget(...prefixes) {
  for (const key of unsaved.keys()) if (prefixes.some((prefix) => key.startsWith(prefix))) unsaved.delete(key);
  await transact("readwrite", (things) => prefixes.forEach((prefix) => things.delete(under(prefix)))).catch(() => {});
  otherTabs.postMessage("changed");
}
