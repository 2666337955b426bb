// The middle of the page: the canvases, and what stands there when no chart is open.

import { camera, fit } from "./camera.js";
import { digitiseByHand } from "./charts.js";
import { $, button, field, h, icon, render } from "./dom.js";
import { close, tryAgain } from "./files.js";
import { paintHandles } from "./handles.js";
import { paintPicture } from "./paint.js";
import { listen } from "./pointer.js";
import { change, state, watch } from "./state.js";

function eachFrame(paint) {
  let asked = false;
  return () => {
    asked ||= requestAnimationFrame(() => {
      asked = false;
      paint();
    });
  };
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
      h("p", null, "An image, a PDF or a folder, or paste a screenshot. It stays on this computer."),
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
    const again = button("Try again", () => tryAgain(file));
    const leave =
      file.error &&
      h(
        "div",
        { class: "line" },
        again,
        button("Close it", () => close(file)),
      );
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
  "view pending selected camera bare hand drafts tab tool doubt differences",
  eachFrame(() => paintHandles($("handles"))),
);
watch("view file files", () => render($("notice"), !state.view && notice()));
