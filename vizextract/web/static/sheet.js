// One chart's history. Edits are stored before they are sent, and are sent one at a time.

import { correct } from "./api.js";
import { toast } from "./dom.js";
import { identified, renumbered, seriesWith } from "./ids.js";
import { change, state } from "./state.js";
import { keep, load, newId } from "./store.js";

const MOST_STEPS = 200;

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
    this.view ??= identified(await correct(this.chart));
    if (!this.steps.length) {
      this.steps = [newId()];
      await this.#keep({ [this.#key(this.steps[0])]: this.view }, { quietly: true });
    }
    this.#work();
  }

  /** Takes {edit, target} or {travel}, and resolves to the error, if there is one. */
  submit(entry) {
    const last = this.pending.length > 1 ? this.pending.at(-1) : null;
    const moves = [last, entry].every((one) => one?.edit?.op === "move_point" && !one.edit.end);
    if (moves && last.target.points[0] === entry.target.points[0]) {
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
    this.#show({ view: this.view, ...selectionAfter(entry, before, this) });
    change({ files: state.files });
    this.#answers.get(entry)?.(error);
    this.#answers.delete(entry);
    await kept;
  }

  async #edit({ edit, target }) {
    const sent = renumbered(this.view, edit, target);
    this.view = identified(await correct(this.chart, sent), this.view, sent);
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

/** The active series' new number. If it is gone, that of the series that it was merged into, or of a neighbour. */
function activeAfter({ target }, before, { view, pending }) {
  const found = [before.ids[state.series]?.series, target?.into].map((id) => seriesWith(view, id));
  const coming = pending.filter(({ edit }) => edit?.op === "add_series").length;
  return found.find((index) => index >= 0) ?? Math.max(Math.min(state.series, view.ids.length + coming - 1), 0);
}

/** The same points stay selected, unless one was inserted. */
function selectionAfter(entry, before, sheet) {
  const series = activeAfter(entry, before, sheet);
  const [old, now] = [before.ids[state.series]?.points ?? [], sheet.view.ids[series]?.points ?? []];
  const isInserted = entry.edit?.at && state.tool.name !== "add";
  const ids = isInserted ? new Set(now).difference(new Set(old)) : new Set([...state.selected].map((n) => old[n]));
  const points = now.flatMap((id, point) => (ids.has(id) ? [point] : []));
  const isSame = series === state.series && points.join() === [...state.selected].join();
  return isSame ? {} : { series, selected: new Set(points) };
}
