// One chart's history. Edits are stored before they are sent, and are sent one at a time.

import { correct } from "./api.js";
import { toast } from "./dom.js";
import { change, state } from "./state.js";
import { keep, load, newId } from "./store.js";

const MOST_STEPS = 200;
const SAME = 0.01; // pixels

export const isAt = (pixel, place) => Math.abs(pixel[0] - place[0]) < SAME && Math.abs(pixel[1] - place[1]) < SAME;

/** Earlier edits may have renumbered the points, so they are found again by where they were seen. */
function renumbered({ edit, anchors, seriesCount }, { series }) {
  const pixels = series[edit.series]?.pixels ?? [];
  const points = (edit.points ?? [edit.point]).map((point, n) => {
    if (!anchors || (pixels[point] && isAt(pixels[point], anchors[n]))) return point;
    return pixels.findIndex((pixel) => isAt(pixel, anchors[n]));
  });
  if (points.includes(-1) || ("series" in edit && series.length < seriesCount)) {
    throw new Error("the chart changed before that edit could be made");
  }
  return !anchors ? edit : edit.points ? { ...edit, points } : { ...edit, point: points[0] };
}

export class Sheet {
  #answers = new Map();
  #working = null;

  constructor(file, index, { steps = [], at = 0, pending = [], saved = null } = {}) {
    Object.assign(this, { file, index, steps, at, pending, saved, view: null });
  }

  get chart() {
    return this.view?.chart ?? this.file.result.charts[this.index];
  }

  /** Whether it differs from what was read, or from what was last saved in the catalog. */
  get isEdited() {
    return this.steps[this.at] !== (this.saved ?? this.steps[0]);
  }

  #key(step) {
    return `of:${this.file.id}:step:${step}`;
  }

  async #keep(more = {}, options = {}) {
    const { index, steps, at, pending, saved } = this;
    const own = { [`of:${this.file.id}:sheet:${index}`]: { index, steps, at, pending, saved } };
    if (!this.file.closed) await keep({ ...own, ...more }, options);
  }

  #show(more = {}) {
    if (state.sheet === this && state.view) change({ pending: this.pending, ...more });
  }

  async open() {
    this.view ??= this.steps.length ? await load(this.#key(this.steps[this.at])) : null;
    this.view ??= await correct(this.chart);
    if (!this.steps.length) {
      this.steps = [newId()];
      await this.#keep({ [this.#key(this.steps[0])]: this.view }, { quietly: true });
    }
    this.#work();
  }

  /** Takes {edit} or {travel}, and resolves to the error, if there is one. */
  submit(entry) {
    const last = this.pending.length > 1 ? this.pending.at(-1) : null;
    const moves = [last, entry].every((one) => one?.edit?.op === "move_point" && !one.edit.end);
    if (moves && last.edit.series === entry.edit.series && isAt(last.edit.to, entry.anchors[0])) {
      last.edit.to = entry.edit.to; // a held arrow key must not outrun the server
      entry = last;
    } else this.pending.push(entry);
    this.#keep();
    this.#show();
    const answer = new Promise((resolve) => this.#answers.set(entry, resolve));
    this.#work();
    return answer;
  }

  async settled() {
    while (this.#working) await this.#working;
  }

  markSaved(step) {
    this.saved = step;
    return this.#keep();
  }

  #work() {
    if (this.#working || !this.pending.length) return;
    this.#working = this.#next().finally(() => {
      this.#working = null;
      this.#work();
    });
  }

  async #next() {
    const [entry] = this.pending;
    const before = this.view;
    let [changes, error] = [{}, null];
    try {
      changes = entry.edit ? await this.#edit(entry) : await this.#travel(entry.travel);
    } catch (caught) {
      error = caught;
      if (!entry.silent) toast(error.message);
    }
    this.pending.shift();
    const kept = this.#keep(changes);
    this.#show({ view: this.view, ...selectionAfter(entry, before.chart, this.chart) });
    change({ files: state.files });
    this.#answers.get(entry)?.(error);
    this.#answers.delete(entry);
    await kept;
  }

  async #edit(entry) {
    this.view = await correct(this.chart, renumbered(entry, this.chart));
    const step = newId();
    const dropped = this.steps.splice(this.at + 1, Infinity, step);
    if (this.steps.length > MOST_STEPS) dropped.push(...this.steps.splice(1, 1)); // the first is the chart as read
    this.at = this.steps.length - 1;
    return { ...Object.fromEntries(dropped.map((old) => [this.#key(old), undefined])), [this.#key(step)]: this.view };
  }

  async #travel(steps) {
    const at = Math.max(0, Math.min(this.at + steps, this.steps.length - 1));
    const view = await load(this.#key(this.steps[at]));
    if (view) Object.assign(this, { at, view });
    return {};
  }
}

function selectionAfter({ edit }, before, after) {
  const last = Math.max(after.series.length - 1, 0);
  const merged = edit?.op === "merge" && after.series.length < before.series.length;
  const series = Math.min(merged ? edit.into - (edit.into > edit.series) : state.series, last);
  const [old, now] = [before, after].map((chart) => chart.series[series]?.pixels ?? []);
  if (old.length === now.length && before.series.length === after.series.length) return { series };
  if (!edit?.at || state.tool.name === "add") return { series, selected: new Set() };
  return { series, selected: new Set([now.findIndex((pixel) => isAt(pixel, edit.at))].filter((point) => point >= 0)) };
}
