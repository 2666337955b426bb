// The fact check of the open chart, as corrected, against a source table.

import { jsonPart, sendForm } from "./api.js";
import { bringIntoView } from "./camera.js";
import { $, button, count, field, h, icon, iconButton, render, select, toast } from "./dom.js";
import { offer, resultOf } from "./downloads.js";
import { filePart } from "./files.js";
import { change, chart, state, watch } from "./state.js";
import { keep } from "./store.js";

const MOST_LISTED = 50; // points that differ; the picture marks them all
const choices = (...values) => ["", ...values].map((value) => [value, value || "automatic"]);
// Each option's label, and its choices or an example. Messages name it as the command does, and the page as here.
const LINKS = {
  x: ["x column", "automatic"],
  y: ["y column", "automatic"],
  group: ["Column of series names", "automatic"],
  link: ["Link series to columns", "such as Wind=wind_twh; Coal=coal_twh"],
  where: ["Only rows where", "such as year>=2000"],
  aggregate: ["Combine rows by", choices("mean", "sum", "median", "min", "max", "count")],
  period: ["Combine dates by", choices("year", "quarter", "month", "week", "day")],
  factor: ["Multiply the source by", "automatic"],
  x_factor: ["Multiply its x by", "automatic"],
};
const READING = {
  sheet: ["Sheet", "automatic"],
  expect: ["Claim", "such as wind rose after 2015"],
  decimal: ["Decimal mark", choices(".", ",")],
  dates: ["Order of dates", choices("dmy", "mdy")],
  encoding: ["Encoding", "such as cp1252"],
};
const OPTIONS = { ...LINKS, ...READING };

let outcome = {}; // the verdict or error, with the sheet, chart and check that it is about
let running = false;

export const isTable = ({ name }) => /\.(csv|tsv|txt|dat|xlsx?|xlsm|ods|parquet|jsonl?)$/i.test(name);

/** A check holds a table and options. It belongs to its chart, and is stored with it. */
function ask(check, sheet = state.sheet) {
  sheet.check = check;
  keep({ [`of:${sheet.file.id}:check:${sheet.index}`]: check ?? undefined });
  change({ tab: "check" });
}

export async function checkAgainst(table) {
  const { file } = state;
  await file?.whenRead;
  const sheet = state.file === file ? state.sheet : file.sheets[0];
  if (!sheet) return toast("open a chart first, and then drop its table");
  if (table.size > state.about.most_bytes) return toast(`the table has more than ${state.about.most_bytes / 1e6} MB`);
  ask({ table: new File([await table.arrayBuffer()], table.name), options: {} }, sheet); // a copy cannot change on disk
}

const listIn = (text) => text.split(";").flatMap((part) => part.trim() || []);

function linksIn(text) {
  const pairs = listIn(text).map((pair) => pair.match(/^(.+)=(.+)$/)?.slice(1));
  if (pairs.includes(undefined)) throw new Error("Write each link as SERIES=COLUMN, with a semicolon between two.");
  return Object.fromEntries(pairs.map((pair) => pair.map((name) => name.trim())));
}

/** Those of some options that were filled in, as the server takes them. */
function given(options, names) {
  const filled = Object.entries(options).filter(([name, text]) => text && name in names);
  const entry = ([name, text]) =>
    name === "link" ? ["series", linksIn(text)] : [name, ["where", "expect"].includes(name) ? listIn(text) : text];
  return Object.fromEntries(filled.map(entry));
}

async function send(sheet, file) {
  const job = sheet.check;
  const options = JSON.stringify({ ...given(job.options, READING), links: given(job.options, LINKS) });
  const result = jsonPart(resultOf(sheet.file, [sheet]));
  return sendForm("check", { result, options, file, table: job.table && [job.table, job.table.name] });
}

async function run() {
  const about = { sheet: state.sheet, chart: chart(), job: state.sheet.check };
  running = true;
  try {
    outcome = { ...about, verdict: await (await send(about.sheet)).json() };
  } catch (error) {
    outcome = { ...about, error: error.message };
  }
  running = false;
  draw();
}

async function report() {
  const { file, sheet } = state;
  await send(sheet, await filePart(file)).then(
    (answer) => offer(answer, file.name, "check.html"),
    (error) => toast(error.message),
  );
}

function invitation() {
  return h(
    "div",
    { class: "landing" },
    icon("table"),
    h("h2", null, "Drop the source table here"),
    h("p", null, "CSV, Excel, Parquet or JSON. Its columns are matched to the series, and the numbers compared."),
    button("Choose a table", () => $("table-chooser").click(), { class: "primary" }),
    button("Or check the drawing alone", () => ask({ table: null, options: {} }), { class: "link" }),
  );
}

/** A message, in which each option of the command leads to its field. */
function withFields(message) {
  const open = (name) => {
    $("check-options").open = true;
    $(`check-${name}`).focus();
  };
  return message.split(/(--[a-z][a-z-]*)/).map((part) => {
    const name = part.slice(2).replace("-", "_");
    const isOption = part.startsWith("--") && name in OPTIONS;
    return isOption ? button(`“${OPTIONS[name][0]}”`, () => open(name), { class: "link" }) : part;
  });
}

const figure = (number) => String(Number(number.toPrecision(6)));

/** The differences that have a place in the picture, each with the point that is drawn there, if one is. */
function marksOf({ differences }) {
  const points = new Map();
  const keyOf = (pixel) => pixel.map(Math.round).join();
  chart().series.forEach(({ pixels }, series) =>
    pixels.forEach((at, point) => points.set(keyOf(at), { series, point })),
  );
  return differences
    .filter(({ pixel }) => pixel)
    .map(({ pixel, source_pixel: expected, source }) => ({
      ...points.get(keyOf(pixel)),
      pixel,
      expected,
      words: `The source has ${figure(source)}`,
    }));
}

function differing(differences) {
  const item = ({ series, x, part, drawn, source, pixel, certain }) => {
    const place = `${series} at ${typeof x === "number" ? figure(x) : x}${part === "value" ? "" : `, ${part}`}`;
    const words = `${place}: ${figure(drawn)}, source ${figure(source)}${certain ? "" : " (unsure)"}`;
    return h(
      "li",
      null,
      button(words, () => pixel && bringIntoView(pixel), { class: "quiet" }),
    );
  };
  return h(
    "section",
    { class: "differences" },
    h("h3", null, `${count(differences.length, "number")} unlike the source`),
    h("ul", null, differences.slice(0, MOST_LISTED).map(item)),
  );
}

function findings({ verdict, summary, findings, reasons, notes, links, differences }) {
  const finding = ({ heading, message }) => h("li", null, h("b", null, heading), withFields(message));
  const link = ({ series, target, agreeing, compared }) =>
    h(
      "li",
      { class: agreeing === compared ? "supported" : verdict === "contradicted" ? verdict : "inconclusive" },
      h("b", null, series),
      h("span", null, `${agreeing} of ${compared} agree`),
      h("small", null, target),
    );
  return [
    h(
      "div",
      { class: `verdict ${verdict}`, role: "status" },
      h(
        "div",
        { class: "line" },
        icon(["supported", "no_findings"].includes(verdict) ? "check" : "alert"),
        h("h2", null, verdict.replace("_", " ")),
        button("Report", report, { class: "end", icon: "download" }),
      ),
      h("p", null, summary),
      h(
        "ul",
        null,
        findings.map(finding),
        [...reasons, ...notes].map((text) => h("li", null, withFields(text))),
      ),
    ),
    differences.length > 0 && differing(differences),
    h("ul", { class: "links" }, links.map(link)),
  ];
}

function option([name, [label, hint]]) {
  const job = state.sheet.check;
  const value = job.options[name] ?? "";
  const set = (text) => ask({ ...job, options: { ...job.options, [name]: text.trim() } });
  const id = `check-${name}`;
  const input = Array.isArray(hint)
    ? select(label, hint, value, set, { id })
    : field(label, value, set, { id, placeholder: hint });
  return h("label", null, label, input);
}

function results(fresh) {
  const error =
    outcome.error &&
    h("div", { class: "callout", role: "alert" }, icon("alert"), h("p", null, withFields(outcome.error)));
  const job = state.sheet.check;
  const known = outcome.sheet === state.sheet && outcome.job.table === job.table;
  return [
    h(
      "div",
      { class: "line" },
      fresh ? icon("table") : h("span", { class: "spinner" }),
      h("b", null, job.table?.name ?? "No table"),
      iconButton("close", "End the check", () => ask(null), { class: "quiet square end" }),
    ),
    h("div", { "aria-busy": String(!fresh) }, known && (error || findings(outcome.verdict))),
    h(
      "details",
      { id: "check-options" },
      h("summary", null, "How the table is read and linked"),
      h("div", { class: "options" }, Object.entries(OPTIONS).map(option)),
    ),
  ];
}

function draw() {
  const job = state.sheet?.check;
  const fresh = outcome.chart === chart() && outcome.job === job;
  if (state.view && job && !fresh && !running) run();
  render($("check"), state.view && (job ? results(fresh) : invitation()));
  change({ differences: fresh && outcome.verdict ? marksOf(outcome.verdict) : [] });
}

watch("view tab", draw);
