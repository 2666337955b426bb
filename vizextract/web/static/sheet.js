// One chart's history. Edits are stored before they are sent, and are sent one at a time.

import { correct, jsonPart, sendForm, sendJson } from "./api.js";
import { toast } from "./dom.js";
import { identified, renumbered, seriesWith } from "./ids.js";
import { change, state } from "./state.js";
import { keep, load, newId } from "./store.js";

const MOST_STEPS = 200;
const VIEW_VERSION = 2; // as in shown.py; a view that was stored with another is asked for again
const NEED_THE_FILE = ["find_markers", "trace_curve", "snap_bar", "snap_error_bar", "read_again"];

/** The drafts with that of one axis replaced, or removed. */
function withDraft(drafts, axis, draft) {
  const { [axis]: _, ...others } = drafts;
  return draft ? { ...others, [axis]: draft } : others;
}

/**
 * `steps` are the ids of stored views, and `at` is the current one. A step that only changed the ticks of a half-edited
 * axis repeats the id before it, and `stepDrafts` holds each step's drafts.
 */
export class Sheet {
  #answers = new Map();
  #working = null;

  constructor(
    file,
    index,
    { steps = [], stepDrafts = steps.map(() => ({})), at = 0, pending = [], saved = null } = {},
  ) {
    Object.assign(this, { file, index, steps, stepDrafts, at, pending, saved, view: null });
  }

  get chart() {
    return this.view?.chart ?? this.file.result.charts[this.index];
  }

  /** Whether it differs from what was read, or from what was last saved in the catalog. */
  get isEdited() {
    return this.steps[this.at] !== (this.saved ?? this.steps[0]);
  }

  /** By axis: ticks that do not make a scale yet, or that the server has yet to answer. */
  get drafts() {
    const waiting = this.pending.filter(({ axis }) => axis);
    return waiting.reduce((drafts, { axis, draft }) => withDraft(drafts, axis, draft), this.stepDrafts[this.at] ?? {});
  }

  get isHalfEdited() {
    return Object.keys(this.stepDrafts[this.at] ?? {}).length > 0;
  }

  #key(step) {
    return `of:${this.file.id}:step:${step}`;
  }

  async #keep(more = {}, options = {}) {
    const { index, steps, stepDrafts, at, pending, saved } = this;
    const own = { [`of:${this.file.id}:sheet:${index}`]: { index, steps, stepDrafts, at, pending, saved } };
    if (!this.file.forgotten) await keep({ ...own, ...more }, options);
  }

  #show(more = {}) {
    if (state.sheet === this && state.view) change({ pending: this.pending, drafts: this.drafts, ...more });
  }

  async viewAt(step) {
    const view = await load(this.#key(step));
    return view && view.version !== VIEW_VERSION ? { ...(await correct(view.chart)), ids: view.ids } : view;
  }

  async open() {
    this.view ??= this.steps.length ? await this.viewAt(this.steps[this.at]) : null;
    this.view ??= identified(await correct(this.chart));
    if (!this.steps.length) {
      Object.assign(this, { steps: [newId()], stepDrafts: [{}] });
      await this.#keep({ [this.#key(this.steps[0])]: this.view }, { quietly: true });
    }
    this.#work();
  }

  /**
   * Takes {edit, target}, {axis, draft} with or without an edit, {combine} or {travel}.
   * Resolves to the error, if there is one.
   */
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
      changes = await this.#carryOut(entry);
    } catch (caught) {
      error = caught;
      if (entry.axis) changes = this.#addStep(this.view, entry.axis, { ...entry.draft, error: error.message });
      else if (!entry.combine) toast(error.message);
    }
    this.pending.shift();
    const kept = this.#keep(changes);
    this.#show({ view: this.view, ...selectionAfter(entry, before, this) });
    change({ files: state.files });
    this.#answers.get(entry)?.(error);
    this.#answers.delete(entry);
    await kept;
  }

  /** Resolves to the entries of the store that have changed. */
  async #carryOut({ edit, target, axis, draft, combine, travel }) {
    if (travel !== undefined) return this.#travel(travel);
    if (combine) return this.#combine(combine);
    if (!edit) return this.#addStep(this.view, axis, draft);
    const sent = renumbered(this.view, edit, target);
    const view = NEED_THE_FILE.includes(sent.op) ? await this.#point(sent) : await correct(this.chart, sent);
    return this.#addStep(identified(view, this.view, sent), sent.op === "set_axis" ? sent.axis : null);
  }

  async #point(gesture) {
    const { result, id, name } = this.file;
    const charts =
      gesture.op === "read_again" ? [this.chart, this.view.as_read ?? result.charts[this.index]] : [this.chart];
    const parts = { file: [await load(`of:${id}:blob`), name], result: jsonPart({ ...result, charts }) };
    const { message, ...view } = await (await sendForm("point", { ...parts, gesture: JSON.stringify(gesture) })).json();
    toast(message, "note");
    return view;
  }

  /** Takes in what someone else has saved. Without edits of its own, the chart then counts as saved. */
  async #combine({ base, theirs, prefer }) {
    const wasEdited = this.isEdited;
    const view = await sendJson("combine", { base, theirs, prefer, mine: this.chart });
    const changes = this.#addStep(identified(view, this.view, {}));
    if (!wasEdited) this.saved = this.steps[this.at];
    return changes;
  }

  #addStep(view, axis, draft) {
    const isNew = view !== this.view;
    const step = isNew ? newId() : this.steps[this.at];
    this.view = isNew ? { as_read: this.view.as_read, ...view } : view;
    this.stepDrafts.splice(this.at + 1, Infinity, withDraft(this.stepDrafts[this.at], axis, draft));
    const dropped = this.steps.splice(this.at + 1, Infinity, step);
    if (this.steps.length > MOST_STEPS) {
      dropped.push(...this.steps.splice(1, 1)); // the first is the chart as read
      this.stepDrafts.splice(1, 1);
    }
    this.at = this.steps.length - 1;
    const unused = dropped.filter((old) => !this.steps.includes(old)).map((old) => [this.#key(old), undefined]);
    return Object.fromEntries(isNew ? [...unused, [this.#key(step), this.view]] : unused);
  }

  async #travel(steps) {
    const at = Math.max(0, Math.min(this.at + steps, this.steps.length - 1));
    const view = await this.viewAt(this.steps[at]);
    if (view) Object.assign(this, { at, view });
    return {};
  }
}

/** The active series' new number. If it is gone, that of the series that it was merged into, or of a neighbour. */
function activeAfter({ edit, target }, before, { view, pending }) {
  if (edit && view !== before && view.pointed_series != null) return view.pointed_series;
  const found = [before.ids[state.series]?.series, target?.into].map((id) => seriesWith(view, id));
  const coming = pending.filter(({ edit }) => edit?.op === "add_series").length;
  return found.find((index) => index >= 0) ?? Math.max(Math.min(state.series, view.ids.length + coming - 1), 0);
}

/** The same points stay selected, unless one was inserted. */
function selectionAfter(entry, before, sheet) {
  const series = activeAfter(entry, before, sheet);
  const [old, now] = [before.ids[state.series]?.points ?? [], sheet.view.ids[series]?.points ?? []];
  const isInserted = entry.edit?.op === "add_point" && state.tool.name !== "add";
  const ids = isInserted ? new Set(now).difference(new Set(old)) : new Set([...state.selected].map((n) => old[n]));
  const points = now.flatMap((id, point) => (ids.has(id) ? [point] : []));
  const isSame = series === state.series && points.join() === [...state.selected].join();
  return isSame ? {} : { series, selected: new Set(points), end: null };
}
