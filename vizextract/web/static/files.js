// The open files: reading them, and showing one of their charts.

import { jsonPart, sendForm } from "./api.js";
import { toast } from "./dom.js";
import { Sheet } from "./sheet.js";
import { change, state, useTool } from "./state.js";
import { forget, keep, load, loadAll, newId } from "./store.js";

const AT_ONCE = 3; // uploads; a browser has six connections, and edits need some
const NOTHING_OPEN = { sheet: null, view: null, picture: null, pending: [], drafts: {}, series: 0 };
const listChanged = () => change({ files: state.files });
export const keepFile = ({ id, name, result, review, removed, closed }) =>
  closed || keep({ [`file:${id}`]: { id, name, result, review, removed } });

export const filePart = async (file) => [await load(`of:${file.id}:blob`), file.name];

function setResult(file, result, records = []) {
  file.result = result;
  const recordOf = (n) => records.find(({ index }) => index === n);
  const sheets = result.charts.map((_, n) => new Sheet(file, n, recordOf(n)));
  file.sheets = sheets.filter(({ index }) => !file.removed.includes(index));
}

async function read(file) {
  const onwait = (waiting) => {
    file.waiting = waiting;
    listChanged();
  };
  try {
    const answer = await sendForm("read", { file: await filePart(file) }, { signal: file.reading.signal, onwait });
    setResult(file, await answer.json());
    await keepFile(file);
  } catch (error) {
    file.error = error.message;
    await forget(`file:${file.id}`, `of:${file.id}:`);
  }
  file.reading = null;
  if (state.file === file) show(file);
  readNext();
}

function readNext() {
  const room = AT_ONCE - state.files.filter((file) => file.reading).length;
  for (const file of state.files.filter((own) => !own.result && !own.error && !own.reading).slice(0, room)) {
    file.reading = new AbortController();
    read(file);
  }
  listChanged();
}

/** `known` may hold a result, where the file has been read already. */
export async function addFile(blob, name, known = {}) {
  const file = { id: newId(), name, sheets: [], removed: [], ...known };
  if (known.result) setResult(file, known.result);
  const most = state.about.most_bytes;
  if (blob.size > most) file.error = `the file has more than ${most / 1e6} MB`;
  else await Promise.all([keep({ [`of:${file.id}:blob`]: blob }), keepFile(file)]);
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

async function pictureOf(file, chart) {
  const place = JSON.stringify([chart.page, chart.layout.region, chart.layout.zoom]);
  if (pictureOf.last?.file === file && pictureOf.last.place === place) return pictureOf.last.picture;
  const result = jsonPart({ ...file.result, charts: [{ ...chart, series: [], pairs: [] }] });
  const answer = await sendForm("picture", { file: await filePart(file), result });
  const picture = await createImageBitmap(await answer.blob());
  pictureOf.last = { file, place, picture };
  return picture;
}

/** Without a sheet, the file is shown as one that has no chart yet. */
export async function show(file, sheet = file?.sheets[0] ?? null) {
  document.activeElement?.blur();
  change({ ...NOTHING_OPEN, file, sheet, selected: new Set(), tool: { name: "move" } });
  sessionStorage.setItem("open", JSON.stringify([file?.id, sheet?.index]));
  if (!sheet) return;
  try {
    sheet.error = null;
    const [picture] = await Promise.all([pictureOf(file, sheet.chart), sheet.open()]);
    const tab = state.tab === "check" ? "check" : sheet.chart.status === "uncalibrated" ? "axes" : "data";
    if (state.sheet === sheet) change({ picture, view: sheet.view, pending: sheet.pending, tab });
  } catch (error) {
    sheet.error = error.message;
    listChanged();
  }
}

export function step(way) {
  const sheets = state.files.flatMap((file) => file.sheets);
  const next = sheets[sheets.indexOf(state.sheet) + way];
  if (next) show(next.file, next);
}

export async function close(file) {
  const place = state.files.indexOf(file);
  file.closed = true;
  file.reading?.abort();
  change({ files: state.files.filter((own) => own !== file) });
  if (state.file === file) show(state.files[place] ?? state.files.at(-1) ?? null);
  await forget(`file:${file.id}`, `of:${file.id}:`);
}

export async function removeChart(sheet) {
  const { file } = sheet;
  file.removed.push(sheet.index);
  file.sheets = file.sheets.filter((own) => own !== sheet);
  if (state.sheet === sheet) show(file);
  listChanged();
  await keepFile(file);
}

/** Asks the server for further charts of a file, and shows the first. */
async function addCharts(file, path, parts) {
  const from = state.sheet;
  try {
    const answer = await (await sendForm(path, { file: await filePart(file), ...parts })).json();
    const sheets = (answer.charts ?? [answer]).map((chart) => new Sheet(file, file.result.charts.push(chart) - 1));
    if (!sheets.length) throw new Error(answer.error ?? "no chart was found there");
    file.sheets.push(...sheets);
    await keepFile(file);
    toast(null);
    state.file === file && state.sheet === from ? show(file, sheets[0]) : listChanged();
  } catch (error) {
    toast(error.message);
  }
}

export const digitiseByHand = (file, page) => addCharts(file, "blank", { page });

/** Reads the box between two pixels of the open picture on its own. */
export function readPart(start, end) {
  const { page, layout } = state.sheet.chart;
  const corners = [Math.min, Math.max].flatMap((pick) => [0, 1].map((n) => pick(start[n], end[n])));
  const region = corners.map((side, n) => Math.max(side / layout.zoom + layout.region[n % 2], 0)).join();
  useTool("move");
  toast("reading that part…", "note");
  addCharts(state.file, "read", { pages: page, region });
}

/** Opens again what was open when the page was last left. */
export async function restore() {
  for (const record of await loadAll("file:")) {
    const file = { ...record, sheets: [] };
    if (file.result) setResult(file, file.result, await loadAll(`of:${file.id}:sheet:`));
    await Promise.allSettled(file.sheets.filter((sheet) => sheet.steps.length).map((sheet) => sheet.open()));
    state.files.push(file);
  }
  const [id, index] = JSON.parse(sessionStorage.getItem("open") ?? "[]");
  const last = state.files.find((file) => file.id === id);
  show(
    last ?? state.files.at(-1) ?? null,
    last?.sheets.find((sheet) => sheet.index === index),
  );
  readNext();
}
