// The middle of the page: the canvases, the tools over them, and what stands there when no chart is open.

import { camera, fit, zoom, ZOOM_STEP } from "./camera.js";
import { $, button, count, field, h, icon, iconButton, render, select } from "./dom.js";
import { deleteSelected, handOver, partners } from "./editing.js";
import { close, digitiseByHand } from "./files.js";
import { paintHandles } from "./handles.js";
import { paintPicture } from "./paint.js";
import { listen } from "./pointer.js";
import { activeSeries, change, nameOf, state, useTool, watch } from "./state.js";
import { draftOf } from "./ticks.js";

const TOOLS = [
  ["move", "Move", "Move points, ticks or the picture (V)"],
  ["add", "Add", "Add points to the active series (A)"],
  ["box", "Select", "Select the points in a box (B, or Shift and drag)"],
  ["part", "Read part", "Read one panel or region again on its own, as a further chart"],
];

function eachFrame(paint) {
  let asked = false;
  return () => {
    asked ||= requestAnimationFrame(() => {
      asked = false;
      paint();
    });
  };
}

function tools() {
  const pressed = (is) => ({ "aria-pressed": String(is) });
  const own = ([name, label, title]) =>
    button(label, () => useTool(name), { class: "quiet", icon: name, title, ...pressed(state.tool.name === name) });
  return [
    h(
      "div",
      { class: "tray", role: "toolbar", "aria-label": "Tools" },
      TOOLS.filter(([name]) => name !== "part" || !state.file.review).map(own),
    ),
    h(
      "div",
      { class: "tray", role: "toolbar", "aria-label": "View" },
      iconButton("minus", "Zoom out (−)", () => zoom(1 / ZOOM_STEP)),
      button(`${Math.round(camera.scale * 100)}%`, fit, { class: "quiet zoom", title: "Fit the chart (0)" }),
      iconButton("plus", "Zoom in (+)", () => zoom(ZOOM_STEP)),
      iconButton("eye", "Hide the overlay (H)", () => change({ bare: !state.bare }), pressed(state.bare)),
    ),
  ];
}

function hint() {
  const { name, axis, mark } = state.tool;
  const done = button("Done", () => useTool("move"), { class: "quiet" });
  if (name === "tick") {
    const { scale, ticks } = draftOf(axis);
    const what = scale === "category" ? "each category" : ticks.length ? "another known place" : "a known place";
    return [`Click ${what} on the ${axis} axis, then type its ${scale === "category" ? "label" : "value"}.`, done];
  }
  if (name === "add" && (mark || !activeSeries())) return ["Click the first point of the new series.", done];
  if (name === "add") return [h("span", null, "Click to add points to ", h("b", null, nameOf(state.series))), done];
  if (name === "part") return ["Drag a box round one chart, with its axes' labels.", done];
  if (name === "box") return ["Drag a box round the points.", done];
  if (!state.selected.size || !activeSeries()) return null;
  const others = partners().map((index) => [index, nameOf(index)]);
  return [
    h("span", null, `${count(state.selected.size, "point")} of `, h("b", null, nameOf(state.series))),
    others.length > 0 && select("Move to series", [["", "Move to…"], ...others], "", (into) => handOver(Number(into))),
    button("Delete", deleteSelected, { class: "quiet", icon: "trash", title: "Delete the points (Delete)" }),
  ];
}

function welcome() {
  const steps = [
    ["Read", "Axes, series and values, with the reasons for any doubt."],
    ["Correct", "Drag points and fix ticks. The numbers follow at once."],
    ["Use", "Download a table, or check the chart against its source."],
  ];
  return h(
    "div",
    { class: "welcome" },
    h(
      "div",
      { class: "landing" },
      h("img", { src: "welcome.svg", alt: "", width: 220, height: 120 }),
      h("h1", null, "Drop a chart here"),
      h("p", null, "An image or a PDF, or paste a screenshot. It stays on this computer."),
      button("Choose files", () => $("chooser").click(), { class: "primary" }),
    ),
    h(
      "ol",
      null,
      steps.map(([name, text]) => h("li", null, h("b", null, name), text)),
    ),
  );
}

function notice() {
  const { file, sheet } = state;
  const card = (...parts) => h("div", { class: "notice" }, parts);
  const error = file?.error ?? sheet?.error;
  if (!file) return welcome();
  if (error) {
    const leave = file.error && button("Close it", () => close(file));
    return card(icon("alert"), h("h2", null, `${file.name} cannot be shown`), h("p", { role: "alert" }, error), leave);
  }
  if (sheet) return card(h("span", { class: "spinner" }));
  if (!file.result) {
    const doing = file.reading && !file.waiting ? "Reading" : "Waiting to read";
    return card(
      h("span", { class: "spinner" }),
      h("h2", null, `${doing} ${file.name}`),
      button("Cancel", () => close(file)),
    );
  }
  const advice = "Open the page, and then mark the part to read, or place ticks and points yourself.";
  const page = field("Page", file.page ?? 1, (text) => (file.page = text), { class: "short" });
  return card(
    icon(file.sheets.length ? "add" : "alert"),
    h("h2", null, `${file.sheets.length ? "Add a chart from" : "No chart was found in"} ${file.name}`),
    h("p", null, file.result.error ?? advice),
    h(
      "div",
      { class: "line" },
      /\.(pdf|tiff?)$/i.test(file.name) && h("label", null, "Page ", page),
      button("Digitise by hand", () => digitiseByHand(file, file.page ?? 1), { class: "primary" }),
    ),
  );
}

new ResizeObserver(([{ contentRect }]) => {
  Object.assign(camera, { width: contentRect.width, height: contentRect.height });
  if (camera.fitted) fit();
  change({ camera });
}).observe($("stage"));
listen($("handles"));
watch("picture", fit);
watch(
  "view pending series camera bare",
  eachFrame(() => paintPicture($("picture"))),
);
watch(
  "view pending selected camera bare hand drafts tab tool",
  eachFrame(() => paintHandles($("handles"))),
);
watch("view tool camera bare", () => render($("tools"), state.view && tools()));
watch("view tool selected drafts", () => render($("hint"), state.view && hint()));
watch("view file files", () => render($("notice"), !state.view && notice()));
