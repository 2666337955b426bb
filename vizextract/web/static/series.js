// The list of series, each with its relations.

import { colorsOf } from "./colors.js";
import { $, button, checkbox, count, field, h, icon, iconButton, once, render, select } from "./dom.js";
import { partners, submit } from "./editing.js";
import { chart, choose, nameOf, state, useTool, watch } from "./state.js";
import { axisNames } from "./ticks.js";

const MARKS = [
  ["scatter", "Markers"],
  ["line", "Line"],
  ["line+marker", "Line and markers"],
];
const NEW_SERIES = [...MARKS, ["bar", "Bars"], ["stacked", "Stacked bars"], ["box", "Boxes"], ["area", "Area"]];
const CHART_KINDS = [
  ["points", "Markers"],
  ["lines", "Lines"],
  ["bars", "Bars"],
  ["boxes", "Boxes"],
  ["areas", "Areas"],
  ["pie", "Pie"],
  ["heatmap", "Heat map"],
];
const ABSENT = [false, null, "neither", "not"];
const WORDS = { peak: "has a peak", has_outliers: "has outliers" };

function holding(relations) {
  return Object.entries(relations).filter(([, label]) => !ABSENT.includes(label));
}

function relationsOf(index) {
  const own = holding(chart().series[index].relations).map(([name, label]) =>
    label === true ? (WORDS[name] ?? name) : name === "curvature" ? label : `${name}: ${label}`,
  );
  const others = new Map();
  for (const { series, relations } of chart().pairs.filter((pair) => pair.series.includes(index))) {
    for (const [name, label] of holding(relations)) {
      const words =
        name === "correlated" ? `${label} correlated with` : label === true ? name : `${name}: ${label} with`;
      const directed = !["correlated", "crosses"].includes(name) && series[0] !== index; // a user's may not be mutual
      if (!directed) others.set(words, [...(others.get(words) ?? []), nameOf(series.find((n) => n !== index))]);
    }
  }
  return [...own, ...[...others].map(([words, names]) => `${words} ${names.join(", ")}`)];
}

/** The numbers of a survival curve that belong to no point. */
function survival(series, set) {
  const list = (label, name, text, placeholder) =>
    h(
      "label",
      null,
      label,
      field(label, text, (typed) => set({ [name]: typed }), { placeholder }),
    );
  const atRisk = series.at_risk?.map(([time, n]) => `${time}: ${n}`).join("; ");
  return h(
    "div",
    { class: "lists" },
    list("Censored at", "censored", series.censored?.join("; "), "such as 3.5; 12"),
    list("At risk", "at_risk", atRisk, "such as 0: 120; 12: 85"),
  );
}

function details(series, index) {
  const set = (fields) => submit({ op: "change_series", series: index, ...fields });
  const merge = (into) => submit({ op: "merge", series: index, into: Number(into) });
  const others = partners().map((other) => [other, nameOf(other)]);
  const axes = (letter) => axisNames().flatMap((name) => (name[0] === letter ? [[name, name]] : []));
  const isSurvival = series.mark === "line" && (series.censored || series.at_risk || state.tool.what === "censored");
  const chips = relationsOf(index).map((words) => h("span", null, words));
  const remove = () => submit({ op: "delete_series", series: index });
  const ofGuide = { title: "A fitted or reference line, which is not measured data" };
  return h(
    "div",
    { class: "details" },
    h("p", { class: "chips" }, chips),
    h(
      "div",
      { class: "line" },
      MARKS.some(([mark]) => mark === series.mark) && select("Mark", MARKS, series.mark, (mark) => set({ mark })),
      axes("y").length > 1 && select("Axis", axes("y"), series.axis, (axis) => set({ axis })),
      axes("x").length > 1 && select("x axis of the series", axes("x"), series.x_axis, (x) => set({ x_axis: x })),
      others.length > 0 && select("Merge into", [["", "Merge into…"], ...others], "", merge),
      series.bases && checkbox("Stacked", state.view.stacked[index], (stacked) => set({ stacked })),
      !series.bases && checkbox("Guide", series.guide, (guide) => set({ guide }), ofGuide),
      iconButton("trash", "Delete the series", once(remove), { class: "quiet square end" }),
    ),
    isSurvival && survival(series, set),
  );
}

function entry(series, index, color) {
  const [{ view }, active] = [state, index === state.series];
  const activate = () => index !== state.series && choose(index);
  const rename = (name) => submit({ op: "change_series", series: index, name }, { view });
  const sureness = `Spearman's ρ is ${series.spearman}; the relation is ${Math.round(series.confidence * 100)}% sure`;
  return h(
    "li",
    { key: view.ids[index].series, "aria-current": String(active), style: `--color: ${color}`, onclick: activate },
    h(
      "div",
      { class: "summary" },
      h("span", { class: "ring" }),
      field(`Name of series ${index + 1}`, series.name, rename, {
        class: "bare",
        placeholder: `Series ${index + 1}`,
        onfocus: activate,
      }),
      series.reasons.length > 0 && h("span", { class: "doubted", title: series.reasons.join("; ") }, icon("alert")),
      h("span", { class: "relation", title: sureness }, icon(series.relation), series.relation),
      h("span", { class: "figure", title: "Spearman's rho" }, `ρ ${series.spearman.toFixed(2).replace("-", "−")}`),
      h(
        "span",
        { class: "figure", title: count(series.pixels.length, "point") },
        series.guide ? "guide" : `${series.pixels.length} pts`,
      ),
    ),
    active && details(series, index),
  );
}

function list() {
  const colors = colorsOf(chart());
  const entries = chart().series.map((series, index) => entry(series, index, colors[index]));
  const add = button("Add points", () => useTool("add"), { class: "link" });
  const begin = (kind) => useTool("add", kind === "stacked" ? { mark: "bar", stacked: true } : { mark: kind });
  const readAgain = (kind) => submit({ op: "read_again", kind });
  const again = { class: "quiet end", title: "Reads the chart again as that kind, and keeps your edits" };
  return [
    h(
      "div",
      { class: "heading" },
      h("h2", null, "Series"),
      select("Read again as", [["", "Read again as…"], ...CHART_KINDS], "", readAgain, again),
      select("New series", [["", "New series…"], ...NEW_SERIES], "", begin, { class: "quiet" }),
    ),
    h("ul", null, entries),
    !entries.length && h("p", { class: "empty" }, "No series yet. ", add),
  ];
}

watch("view series tool", () => render($("series"), state.view && list()));
watch("series", () => $("series").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));
