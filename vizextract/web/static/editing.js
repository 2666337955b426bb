// The edits that the page asks for. Every value and relation comes back from the server.

import { clamp } from "./camera.js";
import { targetOf } from "./ids.js";
import { activeSeries, change, chart, choose, state, useTool } from "./state.js";

const INSERTED_BEYOND = 20; // pixels past a series' last point

/** A series' pixels, with the moves that are still on their way. */
export function pixelsOf(index) {
  let pixels = chart().series[index]?.pixels ?? [];
  for (const { edit, target } of state.pending) {
    if (edit?.op !== "move_point" || edit.end) continue;
    const point = state.view.ids[index]?.points.indexOf(target.points[0]);
    if (point >= 0) pixels = pixels.with(point, edit.to);
  }
  return pixels;
}

/** `view` is the one whose numbers the edit uses. Resolves to the error, if there is one. */
export function submit(edit, { view = state.view, silent = false } = {}) {
  return state.sheet.submit({ edit, target: targetOf(view, edit), silent });
}

export function travel(steps) {
  if (Object.keys(state.drafts).length) change({ drafts: {} });
  else state.sheet?.submit({ travel: steps });
}

export function inPicture([x, y]) {
  const { width, height } = state.picture;
  return [clamp(x, 0, width), clamp(y, 0, height)].map((side) => Number(side.toFixed(3)));
}

export function addPoint(at) {
  if (state.tool.mark || !activeSeries()) {
    const [series, mark] = [chart().series.length, state.tool.mark ?? "scatter"];
    const begun = state.pending.some(({ edit }) => edit?.op === "add_series");
    if (!begun) {
      submit({ op: "add_series", mark, at }).then((error) => error && useTool("add", { mark }));
      useTool("add");
      return choose(series);
    }
  }
  submit({ op: "add_point", series: state.series, at });
}

/** Puts a point between the selected one and the next, for those who do not use a mouse. */
export function insertPoint() {
  const pixels = pixelsOf(state.series);
  const point = [...state.selected][0] ?? pixels.length - 1;
  const from = pixels[point] ?? [state.picture.width / 2, state.picture.height / 2];
  const to = pixels[point + 1] ?? [from[0] + INSERTED_BEYOND, from[1]];
  addPoint(inPicture([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]));
}

export function nudge(across, down) {
  if (state.selected.size !== 1) return;
  const [point] = state.selected;
  const [x, y] = pixelsOf(state.series)[point];
  submit({ op: "move_point", series: state.series, point, to: inPicture([x + across, y + down]) });
}

export function deleteSelected() {
  if (state.selected.size) submit({ op: "delete_points", series: state.series, points: [...state.selected] });
  choose(state.series);
}

export function handOver(into) {
  submit({ op: "merge", series: state.series, into, points: [...state.selected] });
  choose(state.series);
}

/** The other series that the active one's points can go to. */
export function partners() {
  const kind = ({ mark }) => (mark === "bar" || mark === "box" ? mark : "points");
  const fits = (series, index) => index !== state.series && kind(series) === kind(activeSeries());
  return chart().series.flatMap((series, index) => (fits(series, index) ? [index] : []));
}
