// The keyboard. One table both binds the keys and lists them.

import { bringIntoView, fit, pan, zoom, ZOOM_STEP } from "./camera.js";
import { finishAndGoOn, stepInQueue } from "./catalog.js";
import { $, h, render } from "./dom.js";
import { dismiss, nextDoubt } from "./doubts.js";
import { deleteSelected, insertPoint, nudge, pixelsOf, travel } from "./editing.js";
import { step } from "./files.js";
import { activeSeries, change, chart, choose, state, useTool } from "./state.js";

const [NUDGE, PAN] = [0.5, 40]; // pixels of the picture, and of the screen
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

function arrow({ key, shiftKey }) {
  if (state.selected.size === 1) nudge(...ARROWS[key].map((way) => way * NUDGE * (shiftKey ? 10 : 1)));
  else pan(...ARROWS[key].map((way) => -way * PAN));
}

function nextPoint(way) {
  const pixels = pixelsOf(state.series);
  const from = [...state.selected][0] ?? (way > 0 ? -1 : 0);
  const point = (from + way + pixels.length) % pixels.length;
  if (!pixels.length) return;
  choose(state.series, [point]);
  bringIntoView(pixels[point]);
}

function zoomAbout(factor) {
  zoom(factor);
  if (state.selected.size === 1) bringIntoView(pixelsOf(state.series)[[...state.selected][0]]);
}

const [zoomIn, zoomOut] = [ZOOM_STEP, 1 / ZOOM_STEP].map((factor) => () => zoomAbout(factor));
const nextSeries = (way) =>
  activeSeries() && choose((state.series + way + chart().series.length) % chart().series.length);
const nextChart = (way) => (state.queue && state.file?.review && !state.file.isForeign ? stepInQueue(way) : step(way));
const arrows = Object.fromEntries(Object.keys(ARROWS).map((key) => [key, arrow]));
const tool = (name) => () => useTool(name);
const unlessHeld = (action) => (event) => event.repeat || action();
const cancel = () => (state.tool.name === "move" ? choose(state.series) : useTool("move"));

// The keys as shown, what they do, and the action of each.
const KEYS = [
  ["D", "Next doubt; with Shift, the one before", { d: ({ shiftKey }) => nextDoubt(shiftKey ? -1 : 1) }],
  ["X", "Dismiss that doubt", { x: unlessHeld(() => dismiss()) }],
  [
    "M C R E",
    "Point at a marker, curve, bar or error bar",
    { m: tool("find_markers"), c: tool("trace_curve"), r: tool("snap_bar"), e: tool("snap_error_bar") },
  ],
  ["V A B", "Move, add, or select in a box", { v: tool("move"), a: tool("add"), b: tool("box") }],
  ["[ ]", "Previous or next series", { "[": () => nextSeries(-1), "]": () => nextSeries(1) }],
  [", .", "Previous or next point", { ",": () => nextPoint(-1), ".": () => nextPoint(1) }],
  ["← ↑ → ↓", "Nudge the point; further with Shift", arrows],
  ["I", "Insert a point after it", { i: insertPoint }],
  [
    "Delete",
    "Delete the selected points, or end of an error bar",
    { Delete: deleteSelected, Backspace: deleteSelected },
  ],
  ["Esc", "Cancel, or select nothing", { Escape: cancel }],
  ["+ − 0", "Zoom in, out, or to fit", { "+": zoomIn, "=": zoomIn, "-": zoomOut, 0: fit }],
  ["H", "Hide or show the overlay", { h: () => change({ bare: !state.bare }) }],
  [
    "Ctrl+Z",
    "Undo; with Shift, redo",
    { "Ctrl+z": ({ shiftKey }) => travel(shiftKey ? 1 : -1), "Ctrl+y": () => travel(1) },
  ],
  ["K J", "Previous or next chart", { k: () => nextChart(-1), j: () => nextChart(1) }],
  ["Ctrl+Enter", "Mark a catalog's chart as done", { "Ctrl+Enter": unlessHeld(finishAndGoOn) }],
  ["O", "Open files", { o: () => $("chooser").click() }],
  ["?", "This list", { "?": () => $("help").showModal() }],
];
const ACTIONS = new Map(KEYS.flatMap(([, , actions]) => Object.entries(actions)));

addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const withAltGr = event.getModifierState("AltGraph");
  const name = ((event.ctrlKey || event.metaKey) && !withAltGr ? "Ctrl+" : "") + key;
  const typing = event.target.matches("input[type=text]") || (event.target.matches("select") && key in ARROWS);
  const isForPage =
    name === "Ctrl+Enter" || (["Ctrl+z", "Ctrl+y"].includes(name) && event.target.given === event.target.value);
  if ((typing && !isForPage) || document.querySelector("dialog[open], :popover-open")) return;
  if (!ACTIONS.has(name) || (event.altKey && key in ARROWS) || !(state.view || "o?jk".includes(name))) return;
  event.preventDefault();
  ACTIONS.get(name)(event);
});

const caps = (text) => text.split(" ").map((key) => h("kbd", null, key));
const entry = ([text, meaning]) => [h("dt", null, caps(text)), h("dd", null, meaning)];
render($("keys"), KEYS.map(entry));
$("help-button").onclick = () => $("help").showModal();
$("help").onclick = () => $("help").close();
