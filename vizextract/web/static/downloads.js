// Files that the server makes of the corrected charts, and the menu that offers them.

import { jsonPart, sendForm } from "./api.js";
import { $, count, field, h, render, select, toast } from "./dom.js";
import { filePart, ownFiles } from "./files.js";
import { state, watch } from "./state.js";

const FORMATS = {
  csv: "Table",
  xlsx: "Excel workbook",
  parquet: "Table for data frames",
  json: "Everything that was read",
  jsonl: "The same, a line for each file",
  html: "Report with pictures",
  tar: "WebPlotDigitizer project",
};
const [TABLES, NEED_THE_FILE] = [
  ["csv", "xlsx", "parquet"],
  ["html", "tar"],
];
// Each shape of table, with what it holds and the facts that it can be given.
const SHAPES = {
  tidy: ["A row for each point", []],
  wide: ["A column for each series", ["step"]],
  groups: ["Mean, SD and n of each group", ["error_bars", "n"]],
  patients: ["A row for each patient", ["n", "at_risk"]],
};
const FACTS = {
  step: ["Step of x", "automatic"],
  error_bars: ["Error bars show", "SD, SEM or CI95"],
  n: ["Group sizes", "8, or 8,7"],
  at_risk: ["At risk, by arm", "0:120,12:85 | 0:118,12:90"],
};

let table = "tidy";
let [scope, facts] = ["file", {}]; // these hold for one chart only

/** Some of a file's charts, which keep their numbers. */
export function resultOf(file, sheets) {
  const numbers = sheets.map(({ index }) => file.review?.number ?? index + 1);
  const areAll = numbers.every((number, place) => number === place + 1) && sheets.length === file.allSheets.length;
  return { ...file.result, charts: sheets.map(({ chart }) => chart), numbers: areAll ? null : numbers };
}

/** Waits for the edits that are on their way, and throws if one is unfinished. */
export async function finished(sheets) {
  await Promise.all(sheets.map((sheet) => sheet.settled()));
  const half = sheets.find((sheet) => sheet.isHalfEdited);
  const where = half === state.sheet ? "an axis" : `an axis in ${half?.file.name}`;
  if (half) throw new Error(`${where} is half edited; finish it, or discard the change`);
}

export async function offer(answer, name, ending) {
  const href = URL.createObjectURL(await answer.blob());
  const download = `${name.replace(/\.\w+$/, "")}.${ending}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const allFiles = () => [...new Set([...ownFiles(), state.file])];

function resultsInScope() {
  if (scope === "chart") return [resultOf(state.file, [state.sheet])];
  const failed = ({ name, error }) => ({ ...state.file.result, source: name, error, doi: null, charts: [] });
  const files = scope === "all" ? allFiles() : [state.file];
  const unread = files.find((file) => !file.result && !file.error);
  if (unread) throw new Error(`${unread.name} is still being read`);
  return files.map((file) => (file.result ? resultOf(file, file.sheets) : failed(file)));
}

async function download(format) {
  const { file, sheet } = state;
  $("downloads").hidePopover();
  try {
    await finished({ chart: [sheet], file: file.sheets, all: allFiles().flatMap(({ sheets }) => sheets) }[scope]);
    if (state.sheet !== sheet) return;
    const parts = { result: jsonPart(resultsInScope()) };
    if (NEED_THE_FILE.includes(format)) parts.file = await filePart(file);
    if (TABLES.includes(format)) {
      Object.assign(parts, { table }, ...SHAPES[table][1].map((name) => ({ [name]: facts[name] || null })));
    }
    const answer = await sendForm(`export/${format}`, parts);
    const { empty, messages } = JSON.parse(answer.headers.get("Vizextract-Missing") ?? "{}");
    if (messages?.length) toast(messages.join(" "));
    if (!empty) await offer(answer, scope === "all" ? "charts" : file.name, format);
  } catch (error) {
    toast(error.message);
  }
}

function menu() {
  const { length } = state.file.sheets;
  const scopes = [
    ["file", length > 1 ? `This file's ${length} charts` : "This chart"],
    length > 1 && ["chart", "Only this chart"],
    allFiles().length > 1 && ["all", `All ${count(allFiles().length, "open file")}`],
  ].filter(Boolean);
  const shapes = Object.entries(SHAPES).map(([name, [words]]) => [name, words]);
  const choice = (label, options, value, set) =>
    h(
      "label",
      { key: label },
      label,
      select(label, options, value, (chosen) => (set(chosen), draw())),
    );
  const fact = (name) => {
    const [label, placeholder] = FACTS[name];
    return h(
      "label",
      { key: name },
      label,
      field(label, facts[name], (text) => ((facts[name] = text), draw()), { placeholder }),
    );
  };
  const entry = (format) => {
    const disabled = scope === "all" && NEED_THE_FILE.includes(format);
    const props = { key: format, type: "button", class: "quiet", disabled, onclick: () => download(format) };
    return h("button", props, h("b", null, `.${format}`), FORMATS[format]);
  };
  return [
    scopes.length > 1 && choice("Include", scopes, scope, (chosen) => (scope = chosen)),
    choice("Table", shapes, table, (chosen) => (table = chosen)),
    SHAPES[table][1].map(fact),
    state.about.formats.map(entry),
  ];
}

const draw = () => render($("downloads"), state.view && menu());

watch("sheet", () => ([scope, facts] = ["file", {}]));
watch("view files", draw);
