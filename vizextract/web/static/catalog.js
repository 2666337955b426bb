// Finding, opening and finishing a catalog's charts.

import { getJson, request, sendJson } from "./api.js";
import { toast } from "./dom.js";
import { finished } from "./downloads.js";
import { addFile, discard, hasWork, keepFile, show } from "./files.js";
import { catalogFiles, isSaved, save } from "./saving.js";
import { change, state } from "./state.js";

const KEPT = 5; // saved charts that stay in the browser, with their history
let running = null; // the step that is under way

const withQuery = (more) => `catalog?${new URLSearchParams({ ...state.search, ...more })}`;

/** Lists the charts that are searched for, as far as they were listed before; or, with `more`, one page further. */
export async function refresh({ more = false } = {}) {
  const { search } = state;
  const last = state.queue?.search === search ? (state.queue.charts.at(-1)?.id ?? 0) : 0;
  let page = await getJson(withQuery({ after: more ? last : 0 }));
  const charts = [...(more ? state.queue.charts : []), ...page.charts];
  while (page.more && charts.at(-1).id < last) {
    page = await getJson(withQuery({ after: charts.at(-1).id }));
    charts.push(...page.charts);
  }
  if (state.search === search) change({ queue: { ...page, charts, search } });
}

export function searchFor(fields) {
  change({ search: { ...state.search, ...fields } });
  return refresh().catch((error) => toast(error.message));
}

async function open(id) {
  const { result, ...review } = await getJson(`catalog/${id}`);
  let file = catalogFiles().find((own) => own.review.key === review.key);
  if (!file) {
    const blob = await (await request(`catalog/${id}/file`)).blob();
    file = await addFile(blob, result.source, { result, review });
  }
  await show(file);
  const canGo = (own) => own !== file && isSaved(own) && !hasWork(own) && !own.review.changedElsewhere;
  for (const old of catalogFiles().filter(canGo).slice(0, -KEPT)) await discard(old);
}

/** Runs one step at a time, so that a double click cannot pass over a chart. */
async function alone(step) {
  if (running) return;
  running = step().catch((error) => toast(error.message));
  await running;
  running = null;
}

/** The listed charts. Those that are open here stay in the queue's list, and those that need a look stay in any. */
export function entries() {
  const { words, show } = state.search;
  const stays = (file) => (!words && show === "waiting") || file.unsaved || file.review.changedElsewhere;
  const listed = new Map(state.queue.charts.map((entry) => [entry.key, entry]));
  for (const file of catalogFiles().filter((own) => listed.has(own.review.key) || stays(own))) {
    listed.set(file.review.key, { ...file.sheets[0].chart, ...file.review, name: file.name, open: file });
  }
  return [...listed.values()].sort((a, b) => a.id - b.id);
}

/** Opens the first chart that can be shown, of those past `id`; then of those before. */
async function openNext(id) {
  await refresh();
  while (state.queue.more && !state.queue.charts.some((entry) => entry.id > id)) await refresh({ more: true });
  const { charts, waiting } = state.queue;
  for (const entry of [...charts.filter((one) => one.id > id), ...charts.filter((one) => one.id <= id)]) {
    try {
      return await open(entry.id);
    } catch (error) {
      toast(error.message);
    }
  }
  if (!waiting) toast("nothing is left to review", "note");
}

/** What a person has asked for by name waits its turn. */
async function inTurn(step) {
  while (running) await running;
  await alone(step);
}

export const visit = ({ id, open: file }) => inTurn(() => (file ? show(file) : open(id)));

export function stepInQueue(way) {
  const { id } = state.file.review;
  const earlier = entries().findLast((entry) => entry.id < id);
  if (way > 0) alone(() => openNext(id));
  else if (earlier) visit(earlier);
}

async function setDone(file, done) {
  const { id, key } = file.review;
  await sendJson(`catalog/${id}/done`, { key, done }, "PUT");
  file.review = { ...file.review, done, changedElsewhere: false };
  await keepFile(file);
}

export function finishAndGoOn() {
  const { file } = state;
  if (!catalogFiles().includes(file)) return;
  document.activeElement.blur();
  inTurn(async () => {
    if (state.file !== file) return; // a second press came while the first was being carried out
    await finished(file.sheets);
    await save(file);
    if (file.unsaved) return;
    await setDone(file, true);
    await openNext(file.review.id);
  });
}

export const putBack = (file) => inTurn(() => setDone(file, false).then(() => refresh()));

/** Adds charts to one of the catalog's files, and opens the first. */
export async function addToCatalog(file, charts) {
  const { ids } = await sendJson("catalog", { file, charts });
  await refresh();
  await open(ids[0]);
}

export function removeFromCatalog(file) {
  const { id, key, file: owner } = file.review;
  return inTurn(async () => {
    await file.sheets[0].settled();
    await save(file);
    if (file.unsaved) return;
    await request(`catalog/${id}?key=${key}`, { method: "DELETE" });
    const bringBack = () => inTurn(() => addToCatalog(owner, [file.sheets[0].chart]));
    await discard(file);
    await openNext(id);
    toast("the chart was removed from the catalog", "note", ["Bring it back", bringBack]);
  });
}

export const startQueue = () => alone(() => (state.file ? refresh() : openNext(0)));
