// Edits renumber series and points, so each has an id that stays. Fields and waiting edits find their own by it.
// A view's `ids` are [{ series, points }], in the order of its chart.

const fresh = () => Math.random();

/** The view with ids. `before` is the view that `edit` made it from. */
export function identified(view, before, edit) {
  const [old, { series }] = [before?.ids ?? [], view.chart];
  const without = edit?.series === undefined || edit.at ? [] : old.toSpliced(edit.series, 1);
  const kept = series.length < old.length ? without : old;
  const isWhole = (own, index) => kept[index]?.points.length === own.pixels.length;
  const atPixel = series.every(isWhole) ? null : byPixel(before, edit, series);
  const ids = series.map((own, index) =>
    isWhole(own, index)
      ? kept[index]
      : { series: kept[index]?.series ?? fresh(), points: own.pixels.map((pixel) => atPixel(pixel) ?? fresh()) },
  );
  return { ...view, ids };
}

/** Gives a function that hands out the id of a point that stood at a pixel, each id once. */
function byPixel(view, edit, after) {
  const deleted = new Set(edit?.op === "delete_points" ? edit.points : []);
  const standing = new Map();
  const changed = [...after.keys()].filter((index) => view?.ids[index]?.points.length !== after[index].pixels.length);
  for (const index of new Set([edit?.into, edit?.series, ...changed])) {
    view?.chart.series[index]?.pixels.forEach((pixel, point) => {
      if (!standing.has(pixel.join())) standing.set(pixel.join(), []);
      if (!deleted.has(point)) standing.get(pixel.join()).push(view.ids[index].points[point]);
    });
  }
  return (pixel) => standing.get(pixel.join())?.shift();
}

/** The ids of what an edit names by number. A series that is still on its way has none. */
export function targetOf({ ids }, edit) {
  const points = edit.points ?? ("point" in edit ? [edit.point] : null);
  const own = ids[edit.series];
  return { series: own?.series, into: ids[edit.into]?.series, points: points?.map((point) => own?.points[point]) };
}

export const seriesWith = ({ ids }, id) => ids.findIndex(({ series }) => series === id);

/** The edit with the numbers that its target has in this view. Throws if that is gone. */
export function renumbered(view, edit, { series, into, points }) {
  const found = {};
  if (series) found.series = seriesWith(view, series);
  if (into) found.into = seriesWith(view, into);
  if (points?.length) {
    found.series = view.ids.findIndex((own) => own.points.includes(points[0])); // a merge may have moved them
    const known = new Map(view.ids[found.series]?.points.map((id, point) => [id, point]));
    const numbers = points.map((id) => known.get(id) ?? -1);
    Object.assign(found, edit.points ? { points: numbers } : { point: numbers[0] });
  }
  if (Object.values(found).flat().includes(-1)) throw new Error("an earlier edit removed what that one was for");
  return { ...edit, ...found };
}
