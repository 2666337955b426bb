// The list of open files and their charts.

import { removeChart } from "./charts.js";
import { $, button, count, h, icon, iconButton, once, render } from "./dom.js";
import { close, discard, hasWork, ownFiles, reopen, setRemoved, show } from "./files.js";
import { state, watch } from "./state.js";

export const STANDINGS = {
  verified: "Verified",
  review: "Needs review",
  uncalibrated: "Uncalibrated",
  person: "Reviewed by a person",
  done: "Finished",
  unsaved: "Not saved",
  changed: "Changed elsewhere",
  half: "Axis half edited",
};

/** A chart's status, unless a person has gone over it and no doubt is left. */
export function standingOf({ chart, view }) {
  const settled = chart.status === "review" && chart.reader === "person" && view?.doubts.length === 0;
  return settled ? "person" : chart.status;
}

export const badge = (kind) => h("span", { class: `badge ${kind}` }, STANDINGS[kind]);

export function placeOf({ page, figure, panel }) {
  return [page && `page ${page}`, figure && `figure ${figure}`, panel && `panel ${panel}`].filter(Boolean).join(", ");
}

function chartEntry(sheet) {
  const { title, series, x_axis: x, y_axis: y } = sheet.chart;
  const facts = [placeOf(sheet.chart) || `${series.length} series`, sheet.isEdited && "edited"].filter(Boolean);
  const onclick = () => state.sheet !== sheet && show(sheet.file, sheet);
  const name = title ?? (x.label && y.label ? `${y.label} by ${x.label}` : `Chart ${sheet.index + 1}`);
  const kind = sheet.file.isForeign ? "unsaved" : sheet.isHalfEdited ? "half" : standingOf(sheet);
  const remove = once(() => removeChart(sheet));
  return h(
    "div",
    { key: sheet.index, class: "chart" },
    h(
      "button",
      { type: "button", class: "entry", "aria-current": String(state.sheet === sheet), onclick },
      h("span", null, h("b", null, name), h("small", null, facts.join(" · ")), badge(kind)),
    ),
    sheet.file.sheets.length > 1 && iconButton("trash", `Remove ${name}`, remove),
  );
}

function fileEntry(file) {
  const doing = file.reading && !file.waiting ? "Reading…" : "Waiting…";
  const words = file.error ? "Cannot be read" : file.result ? "No chart found" : doing;
  const facts = { type: "button", class: "entry", "aria-current": String(state.file === file) };
  const bringBack = `Bring back ${count(file.removed.length, "chart")}`;
  const leave = once(() => close(file));
  return h(
    "li",
    { key: file.id },
    h(
      "div",
      { class: "name" },
      h("span", { title: `${file.name}: ${count(file.sheets.length, "chart")}` }, file.name),
      file.sheets.length > 0 &&
        !file.review &&
        iconButton("plus", `Add a chart that was missed in ${file.name}`, () => show(file, null)),
      iconButton("close", `Close ${file.name}`, leave),
    ),
    file.sheets.map(chartEntry),
    file.removed.length > 0 && button(bringBack, () => setRemoved(file, []), { key: "removed", class: "link" }),
    !file.sheets.length &&
      h(
        "button",
        { key: "empty", ...facts, onclick: () => show(file) },
        file.error || file.result ? icon("alert") : h("span", { class: "spinner" }),
        h("small", null, words),
      ),
  );
}

function closedEntry(file) {
  const isSure = () => !hasWork(file) || confirm(`Forget ${file.name} and its corrections for good?`);
  const [bringBack, forget] = [once(() => reopen(file)), once(() => isSure() && discard(file))];
  return h(
    "li",
    { key: file.id, class: "name" },
    h("span", null, file.name),
    iconButton("undo", `Bring back ${file.name}`, bringBack),
    iconButton("trash", `Forget ${file.name}`, forget),
  );
}

watch("files closed file sheet queue", () => {
  $("rail").hidden = !ownFiles().length && !state.closed.length && !state.queue;
  render(
    $("files"),
    h(
      "div",
      { class: "heading" },
      h("h2", null, "Files"),
      button("Open", () => $("chooser").click(), { class: "quiet", icon: "plus", title: "Open images or PDFs (O)" }),
    ),
    h("ul", null, ownFiles().map(fileEntry)),
  );
  const heading = h("div", { class: "heading" }, h("h2", null, "Closed"));
  render($("closed"), state.closed.length > 0 && [heading, h("ul", null, state.closed.map(closedEntry))]);
});
watch("sheet", () => $("rail").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));
