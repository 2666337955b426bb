// What the mouse, pen or finger does on the stage. A gesture is an object with `move`, `drop` and `click`.

import { correct } from "./api.js";
import { camera, clamp, pan, toPicture, zoom } from "./camera.js";
import { readPart } from "./charts.js";
import { goToDoubt } from "./doubts.js";
import { addPoint, inPicture, pixelsOf, pointAt, submit } from "./editing.js";
import { flags, hand, pills, valuesOf } from "./handles.js";
import { change, chart, choose, state, useTool } from "./state.js";
import { draftOf, focusTick, placeTick, revise, sideOf } from "./ticks.js";

const REACH = 11; // screen pixels within which a point is picked up
const SLIP = 3; // screen pixels that a click may move
const [FAVOUR, END_HANDICAP] = [2, 4]; // screen pixels by which the active series seems nearer, and an end further
const WHEEL = { line: 16, pinch: 4, most: 150, perFold: 400 }; // in pixels of scrolling, but for the factor on a pinch
const DOUBLE_CLICK = 500; // milliseconds within which a second click at one place is part of the first
const MOST_PREVIEWED = 1000; // points in a chart whose values follow a drag

/** The nearest point, or end of an error bar; of two as near, that of the active series. */
function nearestPoint([x, y]) {
  let [found, least] = [null, REACH / camera.scale];
  chart().series.forEach((_, series) => {
    const consider = (from, point, handicap, end, entry) => {
      const distance = Math.hypot(from[0] - x, from[1] - y) + handicap / camera.scale;
      if (distance < least) [found, least] = [{ series, point, end, entry, from }, distance];
    };
    const [pixels, favour] = [pixelsOf(series), series === state.series ? FAVOUR : 0];
    pixels.forEach((pixel, point) => consider(pixel, point, -favour));
    for (const [point, across, down, end, entry] of state.view.whiskers[series]) {
      consider([pixels[point][0] + across, pixels[point][1] + down], point, END_HANDICAP - favour, end, entry);
    }
  });
  return found;
}

const boxAt = (things, [x, y]) =>
  things.find(({ box }) => x >= box[0] && x <= box[0] + box[2] && y >= box[1] && y <= box[1] + box[3]);

function tickAt(place) {
  const found = boxAt(pills, place);
  return found && { name: found.name, number: found.number };
}

async function preview(held) {
  const size = chart().series.reduce((sum, { pixels }) => sum + pixels.length, 0);
  if (held.asking || size > MOST_PREVIEWED || state.pending.length || state.offline) return;
  const { series, point, end, entry, to } = held;
  held.asking = true;
  const view = await correct(chart(), { op: "move_point", series, point, end, entry, to }).catch(() => null);
  Object.assign(held, { asking: false, values: view && valuesOf(view.chart.series[series], point, end, entry) });
  change({ hand });
  if (view && hand.point === held && held.to !== to) preview(held);
}

function draggingPoint(held, start, adding) {
  const { series, point, end, entry, from } = held;
  const { view } = state;
  const others = adding && series === state.series ? state.selected : new Set();
  if (end) choose(series, [point], { end, entry });
  else choose(series, others.has(point) ? [...others].filter((other) => other !== point) : [...others, point]);
  if (["pie", "cell"].includes(chart().series[series].mark)) return panning(start); // their values are typed
  const fixed = end
    ? 1 - sideOf(end.startsWith("x") ? "x" : "y")
    : chart().series[series].mark === "bar"
      ? sideOf("x")
      : null;
  return {
    move(at) {
      held.to = inPicture(from.map((side, n) => (n === fixed ? side : side + at[n] - start[n])));
      preview(held);
    },
    drop: () => submit({ op: "move_point", series, point, end, entry, to: held.to }, { view }),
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
    click: () => clicks && (actions[state.tool.name] ?? pointAt)(inPicture(start)),
  };
}

function gestureFor(event, start, isRepeat) {
  if (event.button) return panning(start, false);
  if (hand.flag) return { ...panning(start), click: goToDoubt.bind(null, hand.flag.doubt) };
  if (hand.tick) return draggingTick(hand.tick, start);
  if (hand.point) return draggingPoint(hand.point, start, event.shiftKey);
  if (state.tool.name === "part") return framing(start);
  return state.tool.name === "box" || event.shiftKey ? boxing(start) : panning(start, !isRepeat);
}

export function listen(canvas) {
  let [gesture, lastPress] = [null, null];
  const placeOf = (event) => [event.offsetX, event.offsetY];

  function hover(event) {
    const at = event && state.view ? toPicture(placeOf(event)) : null;
    const picking = at && !state.bare && state.tool.name === "move";
    const point = picking && nearestPoint(at);
    const flag = picking && !point && boxAt(flags, placeOf(event));
    Object.assign(hand, { at, flag, point, box: null, tick: picking && !flag && !point && tickAt(placeOf(event)) });
    const onTick = hand.tick && (sideOf(hand.tick.name) ? "ns-resize" : "ew-resize");
    canvas.style.cursor =
      (flag && "pointer") || (point && "move") || onTick || (state.tool.name === "move" ? "grab" : "crosshair");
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
    const isSoon = lastPress?.timeStamp > event.timeStamp - DOUBLE_CLICK;
    const isRepeat = isSoon && Math.hypot(event.x - lastPress.x, event.y - lastPress.y) <= SLIP;
    lastPress = event;
    gesture = { ...gestureFor(event, hand.at, isRepeat), from: placeOf(event), sheet: state.sheet };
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
