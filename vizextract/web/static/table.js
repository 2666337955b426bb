// The active series' points. Only the rows in sight exist, so that thousands cost no more than ten.

import { bringIntoView } from "./camera.js";
import { $, button, field, h, iconButton, render } from "./dom.js";
import { submit } from "./editing.js";
import { activeSeries, change, chart, choose, state, watch } from "./state.js";

const ROW = 28; // pixels, as in the style sheet
const SPARE = 6; // rows beyond each edge
const scroller = $("table");
let withErrors = false;

/** Each column's name in the exports, its heading, and how to get its value. */
function columnsOf(series) {
  const { x_axis: x, [`${series.axis}_axis`]: y } = chart();
  const part = (list, end) => (point) => series[list]?.[point]?.[end];
  const ends = (axis) =>
    ["low", "high"].map((end, n) => [`${axis}_${end}`, `${axis} ${end}`, part(`${axis}_errors`, n)]);
  const box = Object.entries({ low: 0, q1: 1, q3: 3, high: 4 }).map(([end, n]) => [`y_${end}`, end, part("boxes", n)]);
  return [
    ["x", x.label ?? "x", part("points", 0)],
    ["y", y?.label ?? "y", part("points", 1)],
    ...(series.x_errors ? ends("x") : []),
    ...(series.boxes ? box : series.y_errors || withErrors ? ends("y") : []),
  ];
}

function row(columns, point) {
  const { series, view } = state;
  const pick = () => {
    choose(series, [point]);
    bringIntoView(activeSeries().pixels[point]);
  };
  const cell = ([column, , valueAt]) => {
    const commit = (value) => submit({ op: "set_value", series, point, column, value }, { view });
    const readonly = column === "x" && chart().x_axis.scale === "category";
    const input = field(`${column} of point ${point + 1}`, valueAt(point), commit, {
      class: "bare",
      readonly,
      onfocus: pick,
    });
    return h("span", { role: "cell" }, input);
  };
  const remove = () => submit({ op: "delete_points", series, points: [point] });
  const facts = { role: "row", "aria-rowindex": point + 2, "aria-selected": String(state.selected.has(point)) };
  return h(
    "div",
    { key: view.ids[series].points[point], style: `top: ${point * ROW}px`, ...facts },
    h("span", { class: "figure", onclick: pick }, point + 1),
    columns.map(cell),
    iconButton("close", `Delete point ${point + 1}`, remove, { tabindex: -1 }),
  );
}

function table(series) {
  const [columns, { length }] = [columnsOf(series), series.points];
  const first = Math.max(0, Math.min(Math.floor(scroller.scrollTop / ROW), length) - SPARE);
  const shown = Math.min(length - first, Math.ceil(innerHeight / ROW) + 2 * SPARE);
  const showErrors = () => {
    withErrors = true;
    draw();
  };
  return h(
    "div",
    { role: "table", "aria-label": "Points", "aria-rowcount": length + 1, style: `--columns: ${columns.length}` },
    h(
      "div",
      { role: "row", class: "header" },
      h("span"),
      columns.map(([, heading]) => h("span", { role: "columnheader", title: heading }, heading)),
      columns.length === 2 && iconButton("whisker", "Add error bars", showErrors),
    ),
    h(
      "div",
      { role: "rowgroup", style: `height: ${length * ROW}px` },
      Array.from({ length: shown }, (_, n) => row(columns, first + n)),
    ),
  );
}

function draw() {
  const series = activeSeries();
  const calibrate = button("Calibrate the axes", () => change({ tab: "axes" }), { class: "link" });
  const none = h("p", { class: "empty" }, "These points have no values yet. ", calibrate);
  render(scroller, series && (series.points.length ? table(series) : none));
}

function follow() {
  const top = state.selected.size === 1 ? [...state.selected][0] * ROW : null;
  const room = scroller.clientHeight - 2 * ROW;
  if (top !== null && (top < scroller.scrollTop || top > scroller.scrollTop + room))
    scroller.scrollTop = top - room / 2;
}

scroller.onscroll = draw;
watch("view series selected tab", draw);
watch("selected", follow);
