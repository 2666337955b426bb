// What the mouse, pen or finger does on the stage. A gesture is an object with `move`, `drop` and `click`.

import { correct } from "./api.js";
import { camera, clamp, pan, toPicture, zoom } from "./camera.js";
import { addPoint, inPicture, pixelsOf, submit } from "./editing.js";
import { readPart } from "./files.js";
import { hand, pills, valuesOf } from "./handles.js";
import { change, chart, choose, state, useTool } from "./state.js";
import { draftOf, focusTick, placeTick, revise, sideOf } from "./ticks.js";

const REACH = 11; // screen pixels within which a point is picked up
const SLIP = 3; // screen pixels that a click may move
const [FAVOUR, END_HANDICAP] = [2, 4]; // screen pixels by which the active series seems nearer, and an end further
const WHEEL = { line: 16, pinch: 4, most: 150, perFold: 400 }; // in pixels of scrolling, but for the factor on a pinch
const MOST_PREVIEWED = 1000; // points in a chart whose values follow a drag

/** The nearest point, or end of an error bar; of two as near, that of the active series. */
function pointAt([x, y]) {
  let [found, least] = [null, REACH / camera.scale];
  chart().series.forEach((_, series) => {
    const consider = (from, point, end, handicap) => {
      const distance = Math.hypot(from[0] - x, from[1] - y) + handicap / camera.scale;
      if (distance < least) [found, least] = [{ series, point, end, from }, distance];
    };
    const [pixels, favour] = [pixelsOf(series), series === state.series ? FAVOUR : 0];
    pixels.forEach((pixel, point) => consider(pixel, point, null, -favour));
    for (const [point, across, down, end] of state.view.whiskers[series]) {
      consider([pixels[point][0] + across, pixels[point][1] + down], point, end, END_HANDICAP - favour);
    }
  });
  return found;
}

function tickAt([x, y]) {
  const found = pills.find(({ box }) => x >= box[0] && x <= box[0] + box[2] && y >= box[1] && y <= box[1] + box[3]);
  return found && { name: found.name, number: found.number };
}

async function preview(held) {
  const size = chart().series.reduce((sum, { pixels }) => sum + pixels.length, 0);
  if (held.asking || size > MOST_PREVIEWED || state.pending.length || state.offline) return;
  const { series, point, end, to } = held;
  held.asking = true;
  const view = await correct(chart(), { op: "move_point", series, point, end, to }).catch(() => null);
  Object.assign(held, { asking: false, values: view && valuesOf(view.chart.series[series], point, end) });
  change({ hand });
  if (view && hand.point === held && held.to !== to) preview(held);
}

function draggingPoint(held, start, adding) {
  const { series, point, end, from } = held;
  const { view } = state;
  const others = adding && series === state.series ? state.selected : new Set();
  choose(series, others.has(point) ? [...others].filter((other) => other !== point) : [...others, point]);
  const fixed = end ? 1 - sideOf(end[0]) : chart().series[series].mark === "bar" ? sideOf("x") : null;
  return {
    move(at) {
      held.to = inPicture(from.map((side, n) => (n === fixed ? side : side + at[n] - start[n])));
      preview(held);
    },
    drop: () => submit({ op: "move_point", series, point, end, to: held.to }, { view }),
  };
}

function draggingTick(held, start) {
  const { name, number } = held;
  const [pixel] = draftOf(name).ticks[number];
  return {
    move: (at) => (held.pixel = pixel + at[sideOf(name)] - start[sideOf(name)]),
    drop: () =>
      revise(name, { ticks: draftOf(name).ticks.map((own, n) => (n === number ? [held.pixel, own[1]] : own)) }),
    click: () => focusTick(name, number),
  };
}

function boxing(start) {
  const inside = (series, end) =>
    pixelsOf(series).flatMap((pixel, point) =>
      pixel.every((side, n) => (side - start[n]) * (side - end[n]) <= 0) ? [point] : [],
    );
  return {
    move: (at) => (hand.box = [start, at]),
    drop(end) {
      const caught = chart().series.map((_, series) => inside(series, end));
      const most = caught.findIndex(({ length }) => caught.every((other) => other.length <= length));
      const series = caught[state.series]?.length || !caught[most]?.length ? state.series : most;
      choose(series, caught[series]);
      useTool("move");
    },
  };
}

function framing(start) {
  return {
    move: (at) => (hand.box = [start, at]),
    drop: (end) => readPart(inPicture(start), inPicture(end)),
  };
}

function panning(start, clicks) {
  const actions = { add: addPoint, tick: placeTick, move: () => choose(state.series) };
  return {
    move: (at) => pan(...at.map((side, n) => (side - start[n]) * camera.scale)),
    click: () => clicks && actions[state.tool.name]?.(inPicture(start)),
  };
}

function gestureFor(event, start) {
  if (event.button) return panning(start, false);
  if (hand.tick) return draggingTick(hand.tick, start);
  if (hand.point) return draggingPoint(hand.point, start, event.shiftKey);
  if (state.tool.name === "part") return framing(start);
  return state.tool.name === "box" || event.shiftKey ? boxing(start) : panning(start, true);
}

export function listen(canvas) {
  let gesture = null;
  const placeOf = (event) => [event.offsetX, event.offsetY];

  function hover(event) {
    const at = event && state.view ? toPicture(placeOf(event)) : null;
    const picking = at && !state.bare && state.tool.name === "move";
    const point = picking && pointAt(at);
    Object.assign(hand, { at, point, box: null, tick: picking && !point && tickAt(placeOf(event)) });
    const onTick = hand.tick && (sideOf(hand.tick.name) ? "ns-resize" : "ew-resize");
    canvas.style.cursor = point ? "move" : onTick || (state.tool.name === "move" ? "grab" : "crosshair");
    change({ hand });
  }

  function end(event) {
    gesture = null;
    hover(event);
  }

  canvas.onpointerdown = (event) => {
    if (!state.view || gesture) return;
    canvas.focus();
    canvas.setPointerCapture(event.pointerId);
    hover(event);
    gesture = { ...gestureFor(event, hand.at), from: placeOf(event), sheet: state.sheet };
  };
  canvas.onpointermove = (event) => {
    if (gesture?.sheet !== state.sheet) return end(event);
    gesture.moved ||= Math.hypot(...placeOf(event).map((side, n) => side - gesture.from[n])) > SLIP;
    if (gesture.moved) gesture.move((hand.at = toPicture(placeOf(event))));
    change({ hand });
  };
  canvas.onpointerup = (event) => {
    if (gesture?.sheet === state.sheet) gesture[gesture.moved ? "drop" : "click"]?.(toPicture(placeOf(event)));
    end(event);
  };
  canvas.onpointercancel = () => end(null);
  canvas.onpointerleave = () => gesture || end(null);
  canvas.onkeydown = (event) => event.key === "Escape" && end(null);
  canvas.oncontextmenu = (event) => event.preventDefault();
  canvas.onwheel = (event) => {
    event.preventDefault();
    const turn = event.deltaY * (event.deltaMode ? WHEEL.line : 1) * (event.ctrlKey ? WHEEL.pinch : 1); // a pinch comes with Ctrl
    if (state.view) zoom(Math.exp(-clamp(turn, -WHEEL.most, WHEEL.most) / WHEEL.perFold), placeOf(event));
  };
}
