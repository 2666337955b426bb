// Adding a chart to a file and removing one, whether the file was dropped here or is a catalog's.

import { sendForm } from "./api.js";
import { addToCatalog, removeFromCatalog } from "./catalog.js";
import { toast } from "./dom.js";
import { appendCharts, filePart, listChanged, setRemoved, show } from "./files.js";
import { state, useTool } from "./state.js";

/** Asks the server for further charts of a file, and shows the first. */
async function addCharts(file, path, parts) {
  const from = state.sheet;
  try {
    const answer = await (await sendForm(path, { file: await filePart(file), ...parts })).json();
    const charts = answer.charts ?? [answer];
    if (!charts.length) throw new Error(answer.error ?? "no chart was found there");
    toast(null);
    if (file.review) return await addToCatalog(file.review.file, charts);
    const [first] = await appendCharts(file, charts);
    state.file === file && state.sheet === from ? show(file, first) : listChanged();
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

export function removeChart({ file, index }) {
  if (file.review) return removeFromCatalog(file);
  const bringBack = () =>
    setRemoved(
      file,
      file.removed.filter((other) => other !== index),
    );
  toast("the chart was removed", "note", ["Bring it back", bringBack]);
  setRemoved(file, [...file.removed, index]);
}
