// The active series' points. Only the rows in sight exist, so that thousands cost no more than ten.

import { bringIntoView } from "./camera.js";
import { $, button, field, h, iconButton, once, render } from "./dom.js";
import { submit } from "./editing.js";
import { activeSeries, change, chart, choose, state, watch } from "./state.js";

const ROW = 28; // pixels, as in the style sheet
const SPARE = 6; // rows beyond each edge
const scroller = $("table");
let withErrors = false;

const listed = (values) => values?.join("; ");

/** Each column's name in an edit, its heading, and how to get its value. */
function columnsOf(series) {
  const { [`${series.x_axis}_axis`]: x, [`${series.axis}_axis`]: y, z_axis: z } = chart();
  const part = (list, end) => (point) => series[list]?.[point]?.[end];
  const ends = (axis) =>
    ["low", "high"].map((end, n) => [`${axis}_${end}`, `${axis} ${end}`, part(`${axis}_errors`, n)]);
  const box = Object.entries({ low: 0, q1: 1, q3: 3, high: 4 }).map(([end, n]) => [`y_${end}`, end, part("boxes", n)]);
  const lists = ["samples", "outliers"].filter((name) => series[name]);
  const [xName, yName] = series.mark === "pie" ? ["slice", "%"] : [x?.label ?? "x", y?.label ?? "y"];
  return [
    ["x", xName, part("points", 0)],
    ["y", yName, part("points", 1)],
    ...(series.z ? [["z", z?.label ?? "z", (point) => series.z[point]]] : []),
    ...(series.x_errors ? ends("x") : []),
    ...(series.boxes ? box : series.y_errors || (withErrors && canHaveErrors(series)) ? ends("y") : []),
    ...lists.map((name) => [name, name, (point) => listed(series[name][point])]),
  ];
}

const canHaveErrors = ({ mark }) => !["pie", "cell", "box"].includes(mark);

/** Up and Down lead to the same column of the next row. */
function leaveRow(event, column, point) {
  const next = point + { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!activeSeries().points[next]) return;
  event.preventDefault();
  const input = scroller.querySelector(`[aria-label="${column} of point ${next + 1}"]`);
  input?.focus();
  input?.select();
}

function row(columns, point) {
  const { series, view } = state;
  const pick = () => {
    choose(series, [point]);
    bringIntoView(activeSeries().pixels[point]);
  };
  const cell = ([column, , valueAt]) => {
    const commit = (value) => submit({ op: "set_value", series, point, column, value }, { view });
    const input = field(`${column} of point ${point + 1}`, valueAt(point), commit, {
      class: "bare",
      stays: true,
      onkeydown: (event) => leaveRow(event, column, point),
      onfocus: pick,
    });
    return h("span", { role: "cell" }, input);
  };
  const remove = () => submit({ op: "delete_points", series, points: [point] });
  const facts = { role: "row", "aria-rowindex": point + 2, "aria-selected": String(state.selected.has(point)) };
  const wrong = state.differences.find((one) => one.series === series && one.point === point);
  return h(
    "div",
    {
      key: view.ids[series].points[point],
      class: wrong && "wrong",
      title: wrong?.words,
      style: `top: ${point * ROW}px`,
      ...facts,
    },
    h("span", { class: "figure", onclick: pick }, point + 1),
    columns.map(cell),
    iconButton("close", `Delete point ${point + 1}`, once(remove), { tabindex: -1 }),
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
      !columns.some(([name]) => name === "y_low") &&
        canHaveErrors(series) &&
        iconButton("whisker", "Add error bars", showErrors),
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
watch("view series selected tab differences", draw);
watch("selected", follow);
