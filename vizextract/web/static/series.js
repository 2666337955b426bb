// The list of series, each with its relations.

import { colorsOf } from "./colors.js";
import { $, button, checkbox, count, field, h, icon, iconButton, render, select } from "./dom.js";
import { partners, submit } from "./editing.js";
import { chart, choose, nameOf, state, useTool, watch } from "./state.js";

const MARKS = [
  ["scatter", "Markers"],
  ["line", "Line"],
  ["line+marker", "Line and markers"],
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

function details(series, index) {
  const set = (fields) => submit({ op: "change_series", series: index, ...fields });
  const merge = (into) => submit({ op: "merge", series: index, into: Number(into) });
  const others = partners().map((other) => [other, nameOf(other)]);
  const sides = ["y", "y2"].map((axis) => [axis, axis]);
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
      chart().y2_axis && select("Axis", sides, series.axis, (axis) => set({ axis })),
      others.length > 0 && select("Merge into", [["", "Merge into…"], ...others], "", merge),
      checkbox("Guide", series.guide, (guide) => set({ guide }), ofGuide),
      iconButton("trash", "Delete the series", remove, { class: "quiet square end" }),
    ),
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
  const kinds = [["", "New series…"], ...MARKS, ["bar", "Bars"]];
  return [
    h(
      "div",
      { class: "heading" },
      h("h2", null, "Series"),
      select("New series", kinds, "", (mark) => useTool("add", { mark }), { class: "quiet" }),
    ),
    h("ul", null, entries),
    !entries.length && h("p", { class: "empty" }, "No series yet. ", add),
  ];
}

watch("view series tool", () => render($("series"), state.view && list()));
watch("series", () => $("series").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));
