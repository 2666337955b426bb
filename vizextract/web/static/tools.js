// The tools over the picture, and the line under it that says what the chosen one does.

import { camera, fit, zoom, ZOOM_STEP } from "./camera.js";
import { $, button, checkbox, count, h, iconButton, render, select } from "./dom.js";
import { deleteErrorBars, deleteSelected, handOver, partners, submit } from "./editing.js";
import { activeSeries, change, nameOf, state, useTool, watch } from "./state.js";
import { draftOf } from "./ticks.js";

const TOOLS = [
  ["move", "Move", "Move points, ticks or the picture (V)"],
  ["add", "Add", "Add points to the active series (A)"],
  ["box", "Select", "Select the points in a box (B, or Shift and drag)"],
  ["part", "Read part", "Read one panel or region again on its own, as a further chart"],
];
// Each tool that reads the picture, with its label, its key and its instruction.
const POINTING = {
  find_markers: ["Marker", "M", "Click one marker, and all like it are found."],
  trace_curve: ["Curve", "C", "Click two places on a curve, and it is traced between them."],
  snap_bar: ["Bar", "R", "Click inside one bar, and all with its fill are found."],
  snap_error_bar: ["Error bar", "E", "Click an error bar near its end."],
};
// What can be added to a series besides points, by its mark.
const DETAILS = {
  bar: [["samples", "observations"]],
  scatter: [["samples", "observations"]],
  box: [
    ["outliers", "outliers"],
    ["samples", "observations"],
  ],
  line: [["censored", "censor marks"]],
};

function tools() {
  const pressed = (is) => ({ "aria-pressed": String(is) });
  const tool = (name, label, props) =>
    button(label, () => useTool(name), { class: "quiet", ...props, ...pressed(state.tool.name === name) });
  const tray = (label, props, ...parts) =>
    h("div", { class: "tray", role: "toolbar", "aria-label": label, ...props }, parts);
  return [
    tray(
      "Tools",
      {},
      TOOLS.map(([name, label, title]) => tool(name, label, { icon: name, title })),
    ),
    tray(
      "View",
      {},
      iconButton("minus", "Zoom out (−)", () => zoom(1 / ZOOM_STEP)),
      button(`${Math.round(camera.scale * 100)}%`, fit, { class: "quiet zoom", title: "Fit the chart (0)" }),
      iconButton("plus", "Zoom in (+)", () => zoom(ZOOM_STEP)),
      iconButton("eye", "Hide the overlay (H)", () => change({ bare: !state.bare }), pressed(state.bare)),
    ),
    tray(
      "Point at",
      { class: "tray pointing" },
      h("small", null, "Point at a"),
      Object.entries(POINTING).map(([name, [label, key, text]]) => tool(name, label, { title: `${text} (${key})` })),
    ),
  ];
}

function adding() {
  if (state.tool.mark || !activeSeries()) return "Click the first point of the new series.";
  const details = DETAILS[activeSeries().mark];
  const choose = (what) => useTool("add", { what: what || null });
  const things = details && select("What to add", [["", "points"], ...details], state.tool.what ?? "", choose);
  return h("span", null, "Click to add ", things ?? "points", " to ", h("b", null, nameOf(state.series)));
}

function instruction() {
  const { name, axis, from } = state.tool;
  if (name === "tick") {
    const { scale, ticks } = draftOf(axis);
    const what = scale === "category" ? "each category" : ticks.length ? "another known place" : "a known place";
    return `Click ${what} on the ${axis} axis, then type its ${scale === "category" ? "label" : "value"}.`;
  }
  if (name === "add") return adding();
  if (name === "part") return "Drag a box round one chart, with its axes' labels.";
  if (name === "box") return "Drag a box round the points.";
  return from ? "Click further along the curve. Press C to start another." : POINTING[name][2];
}

function selection() {
  const [series, points] = [activeSeries(), [...state.selected]];
  const remove = button("Delete", deleteSelected, { class: "quiet", icon: "trash", title: "Delete it (Delete)" });
  const of = (what) => h("span", null, `${what} of `, h("b", null, nameOf(state.series)));
  if (state.end) return [of(state.end.entry === undefined ? "An end" : "An observation"), remove];
  const targets = [["", "Move to…"], ...partners().map((index) => [index, nameOf(index)]), ["new", "A new series"]];
  const hasErrors = points.some((point) => series.x_errors?.[point] || series.y_errors?.[point]);
  const pool = (value) => submit({ op: "set_pooled", series: state.series, points, pooled: value });
  const isPooled = points.every((point) => series.pooled?.includes(point));
  return [
    of(count(points.length, "point")),
    !["pie", "cell"].includes(series.mark) &&
      select("Move to series", targets, "", (into) => handOver(into === "new" ? null : Number(into))),
    series.mark === "scatter" &&
      (series.y_errors || series.pooled) &&
      checkbox("Pooled", isPooled, pool, { title: "A forest plot's diamond" }),
    hasErrors && button("Remove error bars", deleteErrorBars, { class: "quiet" }),
    remove,
  ];
}

function hint() {
  if (state.tool.name !== "move") return [instruction(), button("Done", () => useTool("move"), { class: "quiet" })];
  return state.selected.size > 0 && activeSeries() && selection();
}

watch("view tool camera bare", () => render($("tools"), state.view && tools()));
watch("view tool selected drafts", () => render($("hint"), state.view && hint()));
