// Keeps a catalog's open charts in step with it: each edit is saved at once, and other people's edits are taken in.

import { getJson, sendJson } from "./api.js";
import { keepFile, listChanged } from "./files.js";
import { state, watch } from "./state.js";
import { isOutdated, keep, load } from "./store.js";

const CONFLICT = 409; // the status of a save that comes too late, and of edits that cannot be combined
const POLL = 3000; // milliseconds between two looks for other people's edits

export const catalogFiles = () => state.files.filter((file) => file.review && !file.isForeign);

export const isSaved = ({ saving, unsaved, sheets: [sheet] }) =>
  !saving && !unsaved && !sheet.isEdited && !sheet.pending.length;

export const isClash = (file) => file.unsaved?.status === CONFLICT;

/** The chart that this page and the catalog last agreed on. */
async function baseOf({ id, result, sheets: [sheet] }) {
  return (await load(`of:${id}:base`)) ?? (sheet.saved && (await sheet.viewAt(sheet.saved))?.chart) ?? result.charts[0];
}

async function agreeOn(file, chart, facts) {
  file.review = { ...file.review, ...facts };
  await Promise.all([keep({ [`of:${file.id}:base`]: chart }), keepFile(file)]);
}

/** Where both have changed the same thing, `prefer` says whose change stands. Without it, that throws. */
async function pull(file, prefer) {
  const [sheet] = file.sheets;
  const { result, ...facts } = await getJson(`catalog/${file.review.id}`);
  if (facts.key !== file.review.key) throw new Error("this chart is not from the catalog that is being served");
  await sheet.open();
  const [before, step, [theirs]] = [sheet.chart, sheet.steps[sheet.at], result.charts];
  const error = await sheet.submit({ combine: { base: await baseOf(file), theirs, prefer } });
  if (error) throw error;
  const isNews = !prefer && JSON.stringify(before) !== JSON.stringify(sheet.chart);
  if (isNews) facts.changedElsewhere = file.review.changedElsewhere || step; // the step to go back to
  await agreeOn(file, theirs, facts);
}

async function push(file) {
  const [[sheet], { id, key, revision }] = [file.sheets, file.review];
  const [step, chart] = [sheet.steps[sheet.at], sheet.chart];
  try {
    await agreeOn(file, chart, await sendJson(`catalog/${id}`, { chart, key, revision }, "PUT"));
    await sheet.markSaved(step);
  } catch (error) {
    if (error.status !== CONFLICT) throw error;
    await pull(file);
  }
}

/** Runs one exchange with the catalog at a time for each file. An error stays on the file, for the page to show. */
async function exchange(file, work) {
  while (file.saving) await file.saving;
  file.unsaved = null;
  file.saving = work()
    .catch((error) => (file.unsaved = error))
    .then(() => {
      file.saving = null;
      listChanged();
    });
  listChanged();
  await file.saving;
}

export function save(file, prefer) {
  return exchange(file, async () => {
    if (prefer) await pull(file, prefer);
    while (file.sheets[0].isEdited) await push(file);
  });
}

/** Learns which of the stored charts are this catalog's, and takes in the edits that others have made to them. */
export async function catchUp() {
  const files = state.files.filter((file) => file.review);
  const known = files.map(({ review }) => review.revision);
  const query = files.map(({ review }) => `id=${review.id}`).join("&");
  const current = query && state.about.catalog ? await getJson(`catalog/revisions?${query}`) : [];
  for (const [place, file] of files.entries()) {
    const now = current.find(({ key }) => key === file.review.key);
    const before = [file.isForeign, file.review.done].join();
    file.isForeign = !now;
    const isIdle = now && isSaved(file) && file.review.revision === known[place] && !isOutdated();
    if (isIdle) Object.assign(file.review, { done: now.done, file: now.file });
    if (isIdle && now.revision !== file.review.revision) await exchange(file, () => pull(file));
    if ([file.isForeign, file.review.done].join() !== before) listChanged();
  }
}

export async function keepInStep() {
  watch("files", () => {
    const isDue = (file) => file.sheets[0].isEdited && !file.saving && !file.unsaved;
    for (const file of catalogFiles().filter(isDue)) save(file);
  });
  addEventListener("beforeunload", (event) => {
    if (catalogFiles().some((file) => file.unsaved || (state.offline && !isSaved(file)))) event.preventDefault();
  });
  for (;;) {
    await new Promise((done) => setTimeout(done, POLL));
    if (!document.hidden) await catchUp().catch(() => {}); // a save shows what is wrong, should it last
  }
}
