// An axis' ticks while they are edited. A draft stands in for them until it makes a scale.

import { $ } from "./dom.js";
import { submit } from "./editing.js";
import { change, chart, state, useTool } from "./state.js";

const isFilled = ([, value]) => String(value ?? "").trim() !== "";

export const makesScale = ({ scale, ticks }) => ticks.filter(isFilled).length >= (scale === "category" ? 1 : 2);

/** A tick's value in few letters. It is only shown so: the draft keeps every digit. */
export function written(value) {
  if (typeof value !== "number") return value ?? "";
  const short = Number(value.toPrecision(Math.abs(value) < 1000 ? 5 : 10));
  const power = short.toExponential().replace("+", "");
  return power.length + 2 < String(short).length ? power : String(short);
}

export const axisNames = () => ["x", "y", ...(chart().y2_axis || state.drafts.y2 ? ["y2"] : [])];

/** Which coordinate of a pixel runs along an axis. */
export const sideOf = (name) => Number((name === "x") === chart().layout.horizontal);

/** Ticks run from the left or the bottom; upright categories run from the top. */
function inOrder(name, draft) {
  const way = sideOf(name) && draft.scale !== "category" ? -1 : 1;
  return { ...draft, ticks: draft.ticks.toSorted((a, b) => way * (a[0] - b[0])) };
}

export function draftOf(name) {
  const { scale, ticks } = chart()[`${name}_axis`] ?? { ticks: [] };
  return state.drafts[name] ?? inOrder(name, { scale: scale ?? "linear", ticks });
}

export function setDraft(name, fields) {
  change({ drafts: { ...state.drafts, [name]: inOrder(name, { ...draftOf(name), error: null, ...fields }) } });
}

export function dropDraft(name) {
  const { [name]: _, ...drafts } = state.drafts;
  change({ drafts });
}

export async function apply(name, times = 1) {
  const draft = draftOf(name);
  if (!makesScale(draft)) return;
  const edit = { op: "set_axis", axis: name, scale: draft.scale, ticks: draft.ticks, times };
  const error = await submit(edit, { silent: state.drafts[name] === draft });
  if (state.drafts[name] !== draft) return;
  if (error) setDraft(name, { error: error.message });
  else dropDraft(name);
}

export function revise(name, fields) {
  setDraft(name, fields);
  apply(name);
}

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
  setDraft(name, { ticks: [] });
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
