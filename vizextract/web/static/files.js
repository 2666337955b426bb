// The open files: reading them, showing one of their charts, and downloading what was made of them.

import { jsonPart, sendForm } from "./api.js";
import { toast } from "./dom.js";
import { Sheet } from "./sheet.js";
import { change, state } from "./state.js";
import { forget, keep, load, loadAll, newId } from "./store.js";

const AT_ONCE = 3; // uploads; a browser has six connections, and edits need some
const NEED_THE_FILE = ["html", "tar"];
const NOTHING_OPEN = { sheet: null, view: null, picture: null, pending: [], drafts: {}, series: 0 };
const listChanged = () => change({ files: state.files });
export const keepFile = ({ id, name, result, review }) => keep({ [`file:${id}`]: { id, name, result, review } });

export const filePart = async (file) => [await load(`of:${file.id}:blob`), file.name];

export const resultOf = (file, sheets = file.sheets) => ({ ...file.result, charts: sheets.map(({ chart }) => chart) });

function setResult(file, result, records = []) {
  file.result = result;
  file.sheets = result.charts.map((_, n) => new Sheet(file, n, records.find(({ index }) => index === n)));
}

async function read(file) {
  const onwait = (waiting) => {
    file.waiting = waiting;
    listChanged();
  };
  try {
    const answer = await sendForm("read", { file: await filePart(file) }, { signal: file.reading.signal, onwait });
    setResult(file, await answer.json());
    if (!file.closed) await keepFile(file);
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
  const file = { id: newId(), name, sheets: [], ...known };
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
  const result = jsonPart({ ...file.result, charts: [{ ...chart, series: [] }] });
  const answer = await sendForm("picture", { file: await filePart(file), result });
  const picture = await createImageBitmap(await answer.blob());
  pictureOf.last = { file, place, picture };
  return picture;
}

export async function show(file, index = 0) {
  const sheet = file?.sheets[index] ?? null;
  document.activeElement?.blur();
  change({ ...NOTHING_OPEN, file, sheet, selected: new Set(), tool: { name: "move" } });
  sessionStorage.setItem("open", JSON.stringify([file?.id, index]));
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
  if (next) show(next.file, next.index);
}

export async function close(file) {
  const place = state.files.indexOf(file);
  file.closed = true;
  file.reading?.abort();
  change({ files: state.files.filter((own) => own !== file) });
  if (state.file === file) show(state.files[place] ?? state.files.at(-1) ?? null);
  await forget(`file:${file.id}`, `of:${file.id}:`);
}

export async function digitiseByHand(file, page) {
  try {
    const chart = await (await sendForm("blank", { file: await filePart(file), page })).json();
    file.result.charts.push(chart);
    file.sheets.push(new Sheet(file, file.sheets.length));
    await keepFile(file);
    show(file, file.sheets.length - 1);
  } catch (error) {
    toast(error.message);
  }
}

export async function offer(answer, file, ending) {
  const href = URL.createObjectURL(await answer.blob());
  const download = `${file.name.replace(/\.\w+$/, "")}.${ending}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download(format, file, sheets) {
  try {
    await Promise.all(sheets.map((sheet) => sheet.settled()));
    if (Object.keys(state.drafts).length) throw new Error("an axis is half edited; finish it, or discard the change");
    const source = NEED_THE_FILE.includes(format) ? await filePart(file) : null;
    const answer = await sendForm(`export/${format}`, { result: jsonPart(resultOf(file, sheets)), file: source });
    await offer(answer, file, format);
  } catch (error) {
    toast(error.message);
  }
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
  show(last ?? state.files.at(-1) ?? null, last ? index : 0);
  readNext();
}
