// Each axis' label, scale and ticks.

import { clamp } from "./camera.js";
import { $, button, checkbox, field, h, icon, iconButton, render, select } from "./dom.js";
import { submit } from "./editing.js";
import { chart, state, useTool, watch } from "./state.js";
import {
  axisNames,
  calibrate,
  draftOf,
  dropDraft,
  isPie,
  makesScale,
  multiply,
  revise,
  setDraft,
  withEnds,
  written,
} from "./ticks.js";

const LETTERS = { number: 5, date: 10, most: 20 }; // that a tick's field is wide
const SCALES = [
  ["linear", "Linear"],
  ["log", "Log"],
  ["date", "Dates"],
  ["category", "Categories"],
  ["relative", "No values"],
];

function scalesFor(name) {
  const ofCells = chart().series.some(({ mark }) => mark === "cell");
  const more = { x: ["date", "category"], y: ofCells ? ["date", "category"] : ["relative"], z: [] }[name[0]];
  return SCALES.filter(([scale]) => ["linear", "log", ...more].includes(scale));
}

function tick(name, [, value], number) {
  const typed = (text) => ({ ticks: draftOf(name).ticks.map((own, n) => (n === number ? [own[0], text] : own)) });
  const remove = () => revise(name, { ticks: draftOf(name).ticks.toSpliced(number, 1) });
  const props = { id: `tick-${name}-${number}`, placeholder: "?" };
  return h(
    "span",
    { class: "tick" },
    field(`${name} tick ${number + 1}`, written(value), (text) => revise(name, typed(text)), props),
    iconButton("close", `Delete ${name} tick ${number + 1}`, remove, { tabindex: -1 }),
  );
}

function rescaling(name, { scale, ticks }) {
  const respace = (first, last) => revise(name, { ticks: withEnds(draftOf(name).ticks, first, last) });
  const from = field(`${name} axis from`, written(ticks[0][1]), (text) => respace(text));
  const to = field(`${name} axis to`, written(ticks.at(-1)[1]), (text) => respace(undefined, text));
  const byFactor = (times) => times.trim() && multiply(name, times);
  const times = field(`Multiply the ${name} axis by`, "", byFactor, { placeholder: "1" });
  return h(
    "div",
    { class: "line rescale", title: "Rescales the whole axis; the ticks between are spaced evenly" },
    h("label", null, "From", from),
    h("label", null, "to", to),
    scale !== "date" && h("label", { title: "Multiplies every value, as for a missed ×10³" }, "×", times),
  );
}

function trouble(name, draft) {
  const say = (text, ...actions) =>
    h("div", { class: "callout", role: "status" }, icon("alert"), h("div", null, h("p", null, text), actions));
  const link = (label, action) => button(label, action, { class: "link" });
  const discard = state.drafts[name] && link("Discard", () => (dropDraft(name), useTool("move")));
  const canEven = draft.ticks.length > 2 && draft.scale !== "category";
  const even = canEven && link("Even out from the ends", () => revise(name, { ticks: withEnds(draft.ticks) }));
  const enough = makesScale(draft);
  if (draft.error) return say(`Not applied: ${draft.error}.`, even, discard);
  if (state.drafts[name] && !enough) return say("Two ticks with their values make a scale.", discard);
  if (!state.drafts[name] && !chart()[`${name}_axis`].scale) {
    const use = enough && link("Use these ticks", () => revise(name, {}));
    return say("This axis was not read. Correct its ticks, or calibrate it by hand.", use);
  }
  const uneven = "The ticks are unevenly stepped now, so values are read piece by piece between them.";
  return state.view.uneven.includes(name) && say(uneven, even);
}

function card(name) {
  const [draft, axis] = [draftOf(name), chart()[`${name}_axis`]];
  const relabel = (text) => submit({ op: "set_text", part: name, text });
  const longest = Math.max(...draft.ticks.map(([, own]) => written(own).length));
  const letters = clamp(longest, draft.scale === "date" ? LETTERS.date : LETTERS.number, LETTERS.most);
  const rescale = (scale) =>
    scale === "relative" ? submit({ op: "set_axis", axis: name, scale, ticks: [] }) : revise(name, { scale });
  return h(
    "section",
    { key: name, id: `axis-${name}`, class: "axis", "aria-label": `${name} axis` },
    h(
      "div",
      { class: "line" },
      h("h2", null, name),
      field(`${name} axis label`, axis?.label, relabel, { class: "bare", placeholder: "No label", disabled: !axis }),
      select(`${name} axis scale`, scalesFor(name), draft.scale, rescale),
    ),
    h(
      "div",
      { class: "ticks", style: `--letters: ${letters}` },
      draft.ticks.map((own, number) => tick(name, own, number)),
    ),
    trouble(name, draft),
    draft.scale !== "category" && draft.ticks.length > 1 && axis?.scale && rescaling(name, draft),
    name !== "z" &&
      h(
        "div",
        { class: "line" },
        button("Calibrate by hand", () => calibrate(name), { icon: "target", class: axis?.scale ? null : "primary" }),
        draft.ticks.length > 0 && button("Add a tick", () => useTool("tick", { axis: name }), { icon: "plus" }),
      ),
  );
}

function cards() {
  if (isPie()) return h("p", { class: "empty" }, "A pie has no axes. Its labels and shares are under Data.");
  const { series, x_axis: x, y_axis: y, layout } = chart();
  const turn = checkbox("x is upright, as for level bars", layout.horizontal, () => submit({ op: "turn" }));
  const [further, link] = [["y2", "y3"].find((name) => !axisNames().includes(name)), { class: "link" }];
  return [
    axisNames().map(card),
    h(
      "div",
      { key: "more", class: "line more" },
      further && button(`Add a ${further === "y2" ? "second" : "third"} y axis`, () => calibrate(further), link),
      !axisNames().includes("x2") && button("Add a second x axis", () => calibrate("x2"), link),
      !series.length && !x.scale && !y.scale && turn,
    ),
  ];
}

watch("view drafts", () => render($("axes"), state.view && cards()));
