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
export function submit(edit, { view = state.view } = {}) {
  return state.sheet.submit({ edit, target: targetOf(view, edit) });
}

export const travel = (steps) => state.sheet?.submit({ travel: steps });

export function inPicture([x, y]) {
  const { width, height } = state.picture;
  return [clamp(x, 0, width), clamp(y, 0, height)].map((side) => Number(side.toFixed(3)));
}

export function addPoint(at) {
  const { mark, stacked, what } = state.tool;
  if (what) return submit({ op: "add_detail", series: state.series, what, at });
  const isBegun = state.pending.some(({ edit }) => edit?.op === "add_series");
  if ((!mark && activeSeries()) || isBegun) return submit({ op: "add_point", series: state.series, at });
  const edit = { op: "add_series", mark: mark ?? "scatter", stacked, at };
  submit(edit).then((error) => error && useTool("add", { mark, stacked }));
  useTool("add");
  choose(chart().series.length);
}

/** A click with one of the tools that read the picture. A curve is traced from each click to the next. */
export function pointAt(at) {
  const { name, from } = state.tool;
  const click = { op: name, series: activeSeries() && state.series, at };
  if (name !== "trace_curve") return submit(click);
  if (from) submit({ ...click, start: from });
  useTool(name, { from: at });
}

/** Puts a point between the selected one and the next, for those who do not use a mouse. */
export function insertPoint() {
  const pixels = pixelsOf(state.series);
  const point = [...state.selected][0] ?? pixels.length - 1;
  const from = pixels[point] ?? [state.picture.width / 2, state.picture.height / 2];
  const to = pixels[point + 1] ?? [from[0] + INSERTED_BEYOND, from[1]];
  addPoint(inPicture([(from[0] + to[0]) / 2, (from[1] + to[1]) / 2]));
}

/** The whisker of the view that `state.end` names. */
export function selectedEnd() {
  const isIt = ([point, , , end, entry]) =>
    state.selected.has(point) && end === state.end.end && entry === state.end.entry;
  return state.end && state.view.whiskers[state.series]?.find(isIt);
}

export function nudge(across, down) {
  if (state.selected.size !== 1) return;
  const [point] = state.selected;
  const [x, y] = pixelsOf(state.series)[point];
  const [, right = 0, below = 0, end, entry] = selectedEnd() ?? [];
  const to = inPicture([x + right + across, y + below + down]);
  submit({ op: "move_point", series: state.series, point, end, entry, to });
}

export function deleteSelected() {
  const [{ series, end }, points] = [state, [...state.selected]];
  if (end) submit({ op: "set_value", series, point: points[0], column: end.end, entry: end.entry, value: null });
  else if (points.length) submit({ op: "delete_points", series, points });
  choose(series);
}

export function deleteErrorBars() {
  submit({ op: "delete_error_bars", series: state.series, points: [...state.selected] });
}

/** Without a series to go `into`, the selected points begin a new one. */
export function handOver(into) {
  submit({ op: "merge", series: state.series, into, points: [...state.selected] });
  choose(state.series);
}

/** The other series that the active one's points can go to. */
export function partners() {
  const kind = ({ mark }) => (["line", "line+marker", "scatter"].includes(mark) ? "points" : mark);
  const fits = (series, index) => index !== state.series && kind(series) === kind(activeSeries());
  return chart().series.flatMap((series, index) => (fits(series, index) ? [index] : []));
}
