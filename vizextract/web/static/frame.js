// The bar at the top, and the side panel's verdict and tabs.

import { $, button, checkbox, field, h, icon, iconButton, render } from "./dom.js";
import { download } from "./downloads.js";
import { submit, travel } from "./editing.js";
import { placeOf, standingOf } from "./rail.js";
import { change, chart, state, watch } from "./state.js";

const TABS = { data: "Data", axes: "Axes", check: "Fact-check" };
const FORMATS = {
  csv: "Table, a row for each point",
  xlsx: "Excel workbook",
  parquet: "Table for data frames",
  json: "Everything that was read",
  jsonl: "The same, on one line",
  html: "Report with pictures",
  tar: "WebPlotDigitizer project",
};
const MEANINGS = {
  verified: "Redrawn from its numbers, it agrees with the image.",
  review: "It has numbers, but something is in doubt.",
  uncalibrated: "There are no numbers until both axes have a scale.",
  person: "Only the reader's own check verifies, so downloads say “review”.",
};
let onlyThisChart = false;

function downloads() {
  const { file, sheet } = state;
  const save = (format) => {
    $("downloads").hidePopover();
    download(format, file, onlyThisChart ? [sheet] : file.sheets);
  };
  const only = `Only this chart of the file's ${file.sheets.length}`;
  const entry = (format) =>
    h(
      "button",
      { type: "button", class: "quiet", onclick: () => save(format) },
      h("b", null, `.${format}`),
      FORMATS[format],
    );
  return [
    state.about.formats.map(entry),
    file.sheets.length > 1 && checkbox(only, onlyThisChart, (checked) => (onlyThisChart = checked)),
  ];
}

function bar() {
  const { sheet, drafts, pending } = state;
  const retitle = (text) => submit({ op: "set_text", part: "title", text });
  const canUndo = sheet.at > 0 || pending.length > 0 || Object.keys(drafts).length > 0;
  return [
    field("Title", chart().title, retitle, { class: "bare title", placeholder: "Untitled chart" }),
    h("span", { class: "place" }, placeOf(chart())),
    pending.length > 0 && h("span", { class: "spinner late", role: "status", "aria-label": "Working" }),
    iconButton("undo", "Undo (Ctrl+Z)", () => travel(-1), { disabled: !canUndo }),
    iconButton("redo", "Redo (Ctrl+Shift+Z)", () => travel(1), { disabled: sheet.at === sheet.steps.length - 1 }),
    button("Download", null, { class: "primary", icon: "download", popovertarget: "downloads" }),
  ];
}

function verdict() {
  const { kind, words } = standingOf(state.sheet);
  const remarks = [...state.view.doubts, ...chart().notes, state.file.result.error].filter(Boolean);
  const item = (remark) => h("li", null, remark);
  const accept = { title: "You have looked at these doubts, and the chart is right as it is" };
  return h(
    "div",
    { class: `verdict ${kind}` },
    h(
      "div",
      { class: "line" },
      icon({ verified: "check", person: "person" }[kind] ?? "alert"),
      h("h2", null, words),
      kind === "review" && button("Looks right", () => submit({ op: "accept" }), { class: "end", ...accept }),
    ),
    !state.view.doubts.length && h("p", null, MEANINGS[kind]),
    remarks.length > 0 && h("ul", null, remarks.map(item)),
  );
}

function tab([name, label]) {
  $(`${name}-tab`).hidden = state.tab !== name;
  const facts = { role: "tab", "aria-selected": String(state.tab === name), "aria-controls": `${name}-tab` };
  return button(label, () => change({ tab: name }), facts);
}

watch("view pending drafts", () => render($("bar"), state.view && bar()));
watch("view", () => {
  $("panel").hidden = !state.sheet || Boolean(state.sheet.error);
  document.title = state.file ? `${state.file.name} · vizextract` : "vizextract";
  render($("verdict"), state.view && verdict());
  render($("downloads"), state.view && downloads());
});
watch("view", () => {
  const caption = chart()?.caption;
  render(
    $("caption"),
    caption && h("details", null, h("summary", null, h("span", null, caption)), h("p", null, caption)),
  );
});
watch("tab", () => render($("tabs"), Object.entries(TABS).map(tab)));
watch("offline", () => ($("offline").hidden = !state.offline));
