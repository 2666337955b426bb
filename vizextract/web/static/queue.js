// A catalog's review queue. Each edit is saved there at once, and a chart leaves the queue when it is marked as done.

import { getJson, request, sendJson } from "./api.js";
import { $, button, h, icon, render, toast } from "./dom.js";
import { finished } from "./downloads.js";
import { addFile, close, keepFile, show } from "./files.js";
import { placeOf } from "./rail.js";
import { change, state, watch } from "./state.js";

const KEPT = 5; // saved charts that stay open, with their history
const CONFLICT = 409;
let [after, busy] = [0, false];

const reviews = () => state.files.filter((file) => file.review);
const isSaved = (file) => !file.saving && !file.sheets[0].isEdited && !file.sheets[0].pending.length;

async function refresh(from = after) {
  const queue = await getJson(`catalog?after=${from}`);
  if (!queue.charts.length && from) return refresh(0);
  after = from;
  change({ queue });
}

async function put(file, { done = false, overwrite = false }) {
  const [[sheet], { id, key, revision }] = [file.sheets, file.review];
  const step = sheet.steps[sheet.at];
  try {
    const saved = await sendJson(
      `catalog/${id}`,
      { chart: sheet.chart, key, revision: overwrite ? null : revision, done },
      "PUT",
    );
    file.review = { ...file.review, ...saved, done: done || file.review.done };
    await Promise.all([keepFile(file), sheet.markSaved(step)]);
  } catch (error) {
    file.unsaved = error;
  }
}

async function save(file, how = {}) {
  while (file.saving) await file.saving;
  file.unsaved = null;
  file.saving = put(file, how).then(() => {
    file.saving = null;
    change({ files: state.files });
  });
  change({ queue: state.queue });
  await file.saving;
}

async function open(id) {
  const { result, ...review } = await getJson(`catalog/${id}`);
  let file = reviews().find((own) => own.review.key === review.key);
  if (file && file.review.revision !== review.revision && isSaved(file)) await close(file);
  if (!file || file.closed) {
    const blob = await (await request(`catalog/${id}/file`)).blob();
    file = await addFile(blob, result.source, { result, review });
  }
  await show(file);
  const others = reviews().filter((own) => own !== file && isSaved(own));
  for (const old of others.slice(0, -KEPT)) await close(old);
}

/** Runs one step at a time, so that a double click cannot pass over a chart. */
async function alone(step) {
  if (busy) return;
  busy = true;
  await step().catch((error) => toast(error.message));
  busy = false;
}

/** The queue, with the charts that have left it and are still open here. */
function entries() {
  const listed = new Set(state.queue.charts.map(({ key }) => key));
  const others = reviews().filter(({ review }) => !listed.has(review.key));
  const own = others.map((file) => ({ ...file.sheets[0].chart, ...file.review, name: file.name, file }));
  return [...state.queue.charts, ...own].sort((a, b) => a.id - b.id);
}

/** Opens the first chart that can be shown, of those past `id`; then of those before. */
async function openNext(id) {
  await refresh();
  if (!state.queue.charts.some((entry) => entry.id > id)) await refresh(id);
  const { charts } = state.queue;
  for (const entry of [...charts.filter((one) => one.id > id), ...charts.filter((one) => one.id <= id)]) {
    try {
      return await open(entry.id);
    } catch (error) {
      toast(error.message);
    }
  }
  if (!charts.length) toast("nothing is left to review", "note");
}

const visit = ({ id, file }) => alone(() => (file ? show(file) : open(id)));

export function stepInQueue(way) {
  const { id } = state.file.review;
  const earlier = entries().findLast((entry) => entry.id < id);
  if (way > 0) alone(() => openNext(id));
  else if (earlier) visit(earlier);
}

export function finishAndGoOn() {
  const { file } = state;
  if (!file?.review || !state.queue) return;
  document.activeElement.blur();
  alone(async () => {
    await finished(file.sheets);
    await save(file, { done: true });
    if (!file.unsaved) await openNext(file.review.id);
  });
}

export async function startQueue() {
  await alone(() => (state.file ? refresh() : openNext(0)));
}

function list() {
  const entry = (one) => {
    const current = String(state.file?.review?.key === one.key);
    const place = [one.title && one.name, placeOf(one)].filter(Boolean).join(", ");
    return h(
      "li",
      { key: one.key },
      h(
        "button",
        { type: "button", class: "entry", "aria-current": current, title: place, onclick: () => visit(one) },
        one.done ? icon("check") : h("span", { class: `dot ${one.status}` }),
        h("span", null, h("b", null, one.title ?? one.name), h("small", null, place)),
      ),
    );
  };
  const { name, total } = state.queue;
  return [
    h(
      "div",
      { class: "heading" },
      h("h2", { title: name }, "To review"),
      h("small", null, `${total.toLocaleString("en")} left`),
    ),
    !total && h("p", { class: "empty" }, `Nothing in ${name} awaits review.`),
    h("ul", null, entries().map(entry)),
  ];
}

function footer(file) {
  if (file.unsaved) {
    const overwrite = file.unsaved.status === CONFLICT;
    return [
      h("p", { role: "alert" }, `Not saved: ${file.unsaved.message}.`),
      button("Discard mine", () => confirm("Discard the edits that were not saved?") && close(file)),
      button(overwrite ? "Overwrite" : "Try again", () => save(file, { overwrite })),
    ];
  }
  const words = !isSaved(file) ? "Saving…" : file.sheets[0].saved ? "Saved in" : "Edits are saved in";
  return [
    h("p", { role: "status" }, isSaved(file) ? `${words} ${state.queue.name}` : words),
    button("Skip", () => stepInQueue(1), { title: "Leave it in the queue (J)" }),
    button("Done, next", finishAndGoOn, { class: "primary", title: "Take it off the queue (Ctrl+Enter)" }),
  ];
}

watch("files queue", () => {
  const due = (file) => file.sheets[0].isEdited && !file.saving && !file.unsaved;
  if (state.queue) for (const file of reviews().filter(due)) save(file);
});
watch("queue files file pending", () => {
  render($("queue"), state.queue && list());
  render($("saving"), state.queue && state.file?.review && footer(state.file));
});
