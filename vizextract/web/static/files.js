// The open files: reading them, showing one of their charts, and closing them.

import { jsonPart, sendForm } from "./api.js";
import { toast } from "./dom.js";
import { Sheet } from "./sheet.js";
import { change, state, watch } from "./state.js";
import { forget, keep, load, loadAll, newId } from "./store.js";

const AT_ONCE = 3; // uploads; a browser has six connections, and edits need some
const MOST_CLOSED = 10; // files without corrections that can be brought back; those with corrections always can
const NOTHING_OPEN = { sheet: null, view: null, picture: null, pending: [], drafts: {}, series: 0, doubt: null };

export const listChanged = () => change({ files: state.files });

export const keepFile = ({ id, name, result, error, review, removed, closed, forgotten }) =>
  forgotten || keep({ [`file:${id}`]: { id, name, result, error, review, removed, closed } });

export const filePart = async (file) => [await load(`of:${file.id}:blob`), file.name];

export const hasWork = (file) => file.allSheets.some((sheet) => sheet.isEdited || sheet.isHalfEdited);

function listSheets(file) {
  file.sheets = file.allSheets.filter(({ index }) => !file.removed.includes(index));
}

function setResult(file, result, records = []) {
  file.result = result;
  const recordOf = (n) => records.find(({ index }) => index === n);
  file.allSheets = result.charts.map((_, n) => new Sheet(file, n, recordOf(n)));
  listSheets(file);
}

async function read(file) {
  const onwait = (waiting) => {
    file.waiting = waiting;
    listChanged();
  };
  const { signal } = file.reading;
  try {
    setResult(file, await (await sendForm("read", { file: await filePart(file) }, { signal, onwait })).json());
  } catch (error) {
    if (!signal.aborted) file.error = error.message;
  }
  await keepFile(file);
  file.reading = null;
  if (state.file === file) show(file);
  readNext();
}

function readNext() {
  const room = AT_ONCE - state.files.filter((file) => file.reading).length;
  const unread = state.files.filter((file) => !file.result && !file.error && !file.reading);
  for (const file of unread.slice(0, room)) {
    file.reading = new AbortController();
    file.whenRead = read(file);
  }
  listChanged();
}

export async function tryAgain(file) {
  if (await load(`of:${file.id}:blob`)) file.error = null; // one that is too large was never kept
  readNext();
}

/** `known` may hold a result, where the file has been read already. */
export async function addFile(blob, name, known = {}) {
  const file = { id: newId(), name, sheets: [], allSheets: [], removed: [], ...known };
  if (known.result) setResult(file, known.result);
  const most = state.about.most_bytes;
  if (blob.size > most) file.error = `the file has more than ${most / 1e6} MB`;
  await Promise.all([file.error || keep({ [`of:${file.id}:blob`]: blob }), keepFile(file)]);
  state.files.push(file);
  readNext();
  return file;
}

export async function addFiles(blobs) {
  for (const blob of blobs) {
    const file = await addFile(blob, blob.name);
    if (blob === blobs[0]) show(file);
  }
}

const placeOfPicture = ({ page, layout }) => JSON.stringify([page, layout.region, layout.zoom]);

async function pictureOf(file, chart) {
  const place = placeOfPicture(chart);
  if (pictureOf.last?.file === file && pictureOf.last.place === place) return pictureOf.last.picture;
  const result = jsonPart({ ...file.result, charts: [{ ...chart, series: [], pairs: [], doubts: [], reasons: [] }] });
  const answer = await sendForm("picture", { file: await filePart(file), result });
  const picture = await createImageBitmap(await answer.blob());
  pictureOf.last = { file, place, picture };
  return picture;
}

/** Without a sheet, the file is shown as one that has no chart yet. */
export async function show(file, sheet = file?.sheets[0] ?? null) {
  document.activeElement?.blur();
  change({ ...NOTHING_OPEN, file, sheet, selected: new Set(), end: null, tool: { name: "move" } });
  sessionStorage.setItem("open", JSON.stringify([file?.id, sheet?.index]));
  if (!sheet) return;
  try {
    sheet.error = null;
    const picturePlace = placeOfPicture(sheet.chart);
    const checking = load(`of:${file.id}:check:${sheet.index}`);
    const [picture, check] = await Promise.all([pictureOf(file, sheet.chart), checking, sheet.open()]);
    sheet.check ??= check;
    const needsAxes = sheet.chart.status === "uncalibrated" || sheet.isHalfEdited;
    const tab = needsAxes ? "axes" : state.tab === "check" || sheet.check ? "check" : "data";
    const { view, pending, drafts } = sheet;
    if (state.sheet === sheet) change({ picture, picturePlace, view, pending, drafts, tab });
  } catch (error) {
    sheet.error = error.message;
    listChanged();
  }
}

// A catalog's chart that was indexed again may come in another picture.
watch(
  "view",
  () => state.view && placeOfPicture(state.view.chart) !== state.picturePlace && show(state.file, state.sheet),
);

/** The files that the list shows as files. A catalog's charts have a list of their own. */
export const ownFiles = () => state.files.filter((file) => !file.review || (file.isForeign && hasWork(file)));

export function step(way) {
  const sheets = ownFiles().flatMap((file) => file.sheets);
  const next = sheets[sheets.indexOf(state.sheet) + way];
  if (next) show(next.file, next);
}

function takeOffList(file) {
  const place = ownFiles().indexOf(file);
  file.reading?.abort();
  change({ files: state.files.filter((own) => own !== file), closed: state.closed.filter((own) => own !== file) });
  if (state.file === file) show(ownFiles()[place] ?? ownFiles().at(-1) ?? null);
}

/** Removes a file and its corrections from the browser for good. */
export async function discard(file) {
  file.forgotten = true;
  takeOffList(file);
  await forget(`file:${file.id}`, `of:${file.id}:`);
}

export async function close(file) {
  takeOffList(file);
  file.closed = Date.now();
  change({ closed: [file, ...state.closed] });
  toast(`closed ${file.name}`, "note", ["Bring it back", () => reopen(file)]);
  await keepFile(file);
  for (const old of state.closed.filter((own) => !hasWork(own)).slice(MOST_CLOSED)) await discard(old);
}

export async function reopen(file) {
  if (!file.closed || file.forgotten) return;
  file.closed = null;
  change({ files: [...state.files, file], closed: state.closed.filter((own) => own !== file) });
  await openEdited(file);
  show(file);
  readNext();
  await keepFile(file);
}

/** Leaves charts out of a file, by their places in its result. The others that were left out come back. */
export async function setRemoved(file, removed) {
  file.removed = removed;
  listSheets(file);
  if (state.file === file && !file.sheets.includes(state.sheet)) show(file);
  listChanged();
  await keepFile(file);
}

export async function appendCharts(file, charts) {
  const sheets = charts.map((chart) => new Sheet(file, file.result.charts.push(chart) - 1));
  file.allSheets.push(...sheets);
  listSheets(file);
  await keepFile(file);
  return sheets;
}

/** Edited charts are loaded at once, since lists and downloads show them as edited. */
function openEdited(file) {
  const edited = file.allSheets.filter((sheet) => sheet.at > 0 || sheet.pending.length || sheet.saved);
  return Promise.allSettled(edited.map((sheet) => sheet.open()));
}

/** Loads what was open when the page was last left. */
export async function restore() {
  for (const record of await loadAll("file:")) {
    const file = { ...record, sheets: [], allSheets: [] };
    if (file.result) setResult(file, file.result, await loadAll(`of:${file.id}:sheet:`));
    if (!file.closed) await openEdited(file);
    (file.closed ? state.closed : state.files).push(file);
  }
  state.closed.sort((a, b) => b.closed - a.closed);
}

export function showLastOpen() {
  const [id, index] = JSON.parse(sessionStorage.getItem("open") ?? "[]");
  const files = state.files.filter((file) => !file.isForeign || hasWork(file));
  const last = files.find((file) => file.id === id);
  show(
    last ?? files.at(-1) ?? null,
    last?.sheets.find((sheet) => sheet.index === index),
  );
  readNext();
}
