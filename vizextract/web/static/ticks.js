// An axis' ticks while they are edited. A draft stands in for them until it makes a scale.

import { $ } from "./dom.js";
import { submit } from "./editing.js";
import { change, chart, state, useTool } from "./state.js";

const AXES = ["x", "y", "y2", "y3", "x2", "z"];
const NOISE = 1e-9; // of the largest tick; a value below this is a zero with a rounding error

const isFilled = ([, value]) => String(value ?? "").trim() !== "";

export const makesScale = ({ scale, ticks }) => ticks.filter(isFilled).length >= (scale === "category" ? 1 : 2);

/** A tick's value in few letters. It is only shown so: the draft keeps every digit. */
export function written(value) {
  if (typeof value !== "number") return value ?? "";
  const short = Number(value.toPrecision(Math.abs(value) < 1000 ? 5 : 10));
  const power = short.toExponential().replace("+", "");
  return power.length + 2 < String(short).length ? power : String(short);
}

export const axisNames = () => AXES.filter((name) => chart()[`${name}_axis`] || state.drafts[name]);

/** The axes whose ticks stand along the plot area. A pie has none, and a colour bar stands apart. */
export const drawnAxes = () => (isPie() ? [] : axisNames().filter((name) => name !== "z"));

export const isPie = () => chart().series.some(({ mark }) => mark === "pie");

/** Which coordinate of a pixel runs along an axis. */
export const sideOf = (name) => Number(name.startsWith("x") === chart().layout.horizontal);

/** Ticks run from the left or the bottom; upright categories run from the top. */
function inOrder(name, draft) {
  const way = sideOf(name) && draft.scale !== "category" ? -1 : 1;
  return { ...draft, ticks: draft.ticks.toSorted((a, b) => way * (a[0] - b[0])) };
}

function withoutNoise(ticks) {
  const largest = Math.max(...ticks.map(([, value]) => Math.abs(value)));
  return ticks.map(([pixel, value]) => [pixel, Math.abs(value) < NOISE * largest ? 0 : value]);
}

export function draftOf(name) {
  const { scale, ticks } = chart()[`${name}_axis`] ?? { ticks: [] };
  const stored = { scale: scale ?? "linear", ticks: scale === "linear" ? withoutNoise(ticks) : ticks };
  return state.drafts[name] ?? inOrder(name, stored);
}

const changed = (name, fields) => inOrder(name, { ...draftOf(name), error: null, ...fields });

export const setDraft = (axis, fields) => void state.sheet.submit({ axis, draft: changed(axis, fields) });

export const dropDraft = (axis) => void state.sheet.submit({ axis, draft: null });

/** Changes an axis, or only its draft if the ticks make no scale yet. */
export function revise(axis, fields, times = 1) {
  const draft = changed(axis, fields);
  const edit = makesScale(draft) ? { op: "set_axis", axis, scale: draft.scale, ticks: draft.ticks, times } : null;
  state.sheet.submit({ axis, draft, edit, target: {} });
}

export const multiply = (axis, times) =>
  state.drafts[axis] ? revise(axis, {}, times) : submit({ op: "set_axis", axis, ...draftOf(axis), times });

/** The ticks with only the outer two keeping their values, so that the server spaces the others evenly. */
export function withEnds(ticks, first = ticks[0][1], last = ticks.at(-1)[1]) {
  return ticks.map(([pixel], n) => [pixel, n === 0 ? first : n === ticks.length - 1 ? last : null]);
}

export function focusTick(name, number) {
  change({ tab: "axes" });
  queueMicrotask(() => {
    const input = $(`tick-${name}-${number}`);
    input?.focus();
    input?.select();
  });
}

export function calibrate(name) {
  setDraft(name, draftOf(name).scale === "relative" ? { ticks: [], scale: "linear" } : { ticks: [] });
  useTool("tick", { axis: name });
  change({ tab: "axes" });
}

/** Where a place falls on an axis of a scan that may be slightly turned. */
function alongAxis(name, place) {
  const [side, { area, skew }] = [sideOf(name), chart().layout];
  const corner = [area[0], area[3]];
  return place[side] - (place[1 - side] - corner[1 - side]) * skew[side];
}

export function placeTick(place) {
  const name = state.tool.axis;
  const { scale, ticks } = draftOf(name);
  const tick = [alongAxis(name, place), null];
  setDraft(name, { ticks: [...ticks, tick] });
  if (ticks.length && scale !== "category") useTool("move");
  focusTick(name, draftOf(name).ticks.indexOf(tick));
}
