// What the page shows. Parts of the page watch the fields that they draw.

export const state = {
  about: null, // the server's formats and limits
  offline: false,
  files: [],
  closed: [], // files that can be brought back
  file: null,
  sheet: null, // the open chart's history
  view: null, // that chart, with what is needed to draw it
  picture: null,
  picturePlace: null, // the page, region and zoom that the picture shows
  pending: [], // its edits that the server has yet to answer
  series: 0,
  selected: new Set(), // points of that series
  end: null, // the selected end of an error bar, or observation, of the one selected point
  doubt: null, // the key of the doubt that is being looked at
  differences: [], // where the fact check has found the open chart wrong
  tool: { name: "move" },
  drafts: {}, // by axis: ticks that do not make a scale yet
  tab: "data",
  bare: false, // whether the overlay is hidden
  search: { words: "", show: "waiting" }, // which of a catalog's charts are listed
  queue: null, // those charts
};

const watchers = [];
const stale = new Set();

function flush() {
  const due = [...stale];
  stale.clear();
  for (const draw of due) draw();
}

/** Sets fields, and then runs each watcher of one of them once. */
export function change(fields) {
  Object.assign(state, fields);
  for (const [names, draw] of watchers) if (names.some((name) => name in fields)) stale.add(draw);
  queueMicrotask(flush);
}

export function watch(names, draw) {
  watchers.push([names.split(" "), draw]);
  stale.add(draw);
  queueMicrotask(flush);
}

export const chart = () => state.view?.chart;

export const activeSeries = () => chart()?.series[state.series];

export const nameOf = (index) => chart().series[index]?.name ?? `Series ${index + 1}`;

export const choose = (series, points = [], end = null) => change({ series, selected: new Set(points), end });

export const doubtKey = ({ code, box, message }) => JSON.stringify([code, box ?? message]);

export const useTool = (name, more = {}) => change({ tool: { name, ...more } });
