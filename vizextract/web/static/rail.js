// The list of open files and their charts.

import { $, button, count, h, icon, iconButton, render } from "./dom.js";
import { close, removeChart, show } from "./files.js";
import { state, watch } from "./state.js";

const WORDS = {
  verified: "Verified",
  review: "Needs review",
  uncalibrated: "Uncalibrated",
  person: "Reviewed by a person",
};

/** A chart's standing: its status, unless a person has gone over it and no doubt is left. */
export function standingOf({ chart, view }) {
  const settled = chart.status === "review" && chart.reader === "person" && view?.doubts.length === 0;
  const kind = settled ? "person" : chart.status;
  return { kind, words: WORDS[kind] };
}

export function placeOf({ page, figure, panel }) {
  return [page && `page ${page}`, figure && `figure ${figure}`, panel && `panel ${panel}`].filter(Boolean).join(", ");
}

function leave(file) {
  const edited = file.sheets.some((sheet) => sheet.isEdited);
  if (!edited || confirm(`Close ${file.name} and discard its corrections? Downloads are not affected.`)) close(file);
}

function chartEntry(sheet) {
  const { kind, words } = standingOf(sheet);
  const { title, series, x_axis: x, y_axis: y } = sheet.chart;
  const facts = [placeOf(sheet.chart) || `${series.length} series`, sheet.isEdited && "edited"].filter(Boolean);
  const onclick = () => state.sheet !== sheet && show(sheet.file, sheet);
  const name = title ?? (x.label && y.label ? `${y.label} by ${x.label}` : `Chart ${sheet.index + 1}`);
  const remove = () => confirm(`Leave ${name} out of this file's charts?`) && removeChart(sheet);
  return h(
    "div",
    { key: sheet.index, class: "chart" },
    h(
      "button",
      { type: "button", class: "entry", "aria-current": String(state.sheet === sheet), onclick },
      h("span", { class: `dot ${kind}`, role: "img", title: words, "aria-label": words }),
      h("span", null, h("b", null, name), h("small", null, facts.join(" · "))),
    ),
    sheet.file.sheets.length > 1 && iconButton("trash", `Remove ${name}`, remove),
  );
}

function fileEntry(file) {
  const doing = file.reading && !file.waiting ? "Reading…" : "Waiting…";
  const words = file.error ? "Cannot be read" : file.result ? "No chart found" : doing;
  const facts = { type: "button", class: "entry", "aria-current": String(state.file === file) };
  return h(
    "li",
    { key: file.id },
    h(
      "div",
      { class: "name" },
      h("span", { title: `${file.name}: ${count(file.sheets.length, "chart")}` }, file.name),
      file.sheets.length > 0 &&
        iconButton("plus", `Add a chart that was missed in ${file.name}`, () => show(file, null)),
      iconButton("close", `Close ${file.name}`, () => leave(file)),
    ),
    file.sheets.map(chartEntry),
    !file.sheets.length &&
      h(
        "button",
        { ...facts, onclick: () => show(file) },
        file.error || file.result ? icon("alert") : h("span", { class: "spinner" }),
        h("small", null, words),
      ),
  );
}

watch("files file sheet queue", () => {
  const files = state.files.filter((file) => !(file.review && state.queue));
  $("rail").hidden = !state.files.length && !state.queue;
  render(
    $("files"),
    h(
      "div",
      { class: "heading" },
      h("h2", null, "Files"),
      button("Open", () => $("chooser").click(), { class: "quiet", icon: "plus", title: "Open images or PDFs (O)" }),
    ),
    h("ul", null, files.map(fileEntry)),
  );
});
watch("sheet", () => $("rail").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));
