// The upper canvas: the doubts, the ticks' values, the selection, whatever is being dragged, and the magnifier.

import { camera, chartCorners, clamp, toScreen } from "./camera.js";
import { colorsOf } from "./colors.js";
import { pixelsOf, selectedEnd } from "./editing.js";
import { cleared, radiusOf, rings, stroke } from "./paint.js";
import { activeSeries, chart, doubtKey, state } from "./state.js";
import { draftOf, drawnAxes, sideOf, written } from "./ticks.js";

const [INK, ACCENT, DOUBT, WRONG] = ["#1b2130", "#4c51d6", "#b45309", "#c81e28"];
const BOX = ["y_low", "y_q1", "y", "y_q3", "y_high"];
const PILL = 20; // its height
const FLAG = 18; // the side of a doubt's number
const DOUBT_MARGIN = 5; // screen pixels round a doubt's box
const SMALL_DOUBT = 0.15; // of the plot area; a larger box is drawn only while its doubt is looked at
const LOUPE = { side: 132, gap: 14, power: 3.5 };

/** What the pointer is doing: `at` it in the picture, and the `point`, `tick` or `box` that it is on or drags. */
export const hand = {};

/** The boxes of the ticks' values, as last drawn. */
export let pills = [];

/** The boxes of the doubts' numbers, as last drawn. */
export let flags = [];

const shortened = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

function pill(pen, text, [x, y, width, height], fill, color, edge = fill) {
  pen.beginPath();
  pen.roundRect(x, y, width, height, 6);
  Object.assign(pen, { fillStyle: fill, strokeStyle: edge, lineWidth: 1 }).fill();
  pen.stroke();
  Object.assign(pen, { fillStyle: color, textAlign: "center", textBaseline: "middle" });
  pen.fillText(text, x + width / 2, y + height / 2 + 0.5);
}

function pillBox(name, along, width) {
  const [[left, top], [right, bottom]] = chartCorners();
  if (sideOf(name)) {
    const x = { y2: right + 8, y3: right + 8 + 3 * PILL }[name] ?? left - 8 - width;
    return [clamp(x, 6, camera.width - width - 6), along - PILL / 2, width, PILL];
  }
  return [along - width / 2, clamp(name.length > 1 ? top - 8 - PILL : bottom + 8, 6, camera.height - 76), width, PILL];
}

function guide(pen, name, pixel, color, width) {
  const [side, { area, skew }] = [sideOf(name), chart().layout];
  const [left, top, right, bottom] = area;
  const from = side ? [left, pixel] : [pixel, bottom];
  const to = side ? [right, pixel + (right - left) * skew[1]] : [pixel + (top - bottom) * skew[0], top];
  stroke(pen, [from, to].map(toScreen), color, width, [3, 4]);
}

function paintTicks(pen, name) {
  const side = sideOf(name);
  const doubtful = state.drafts[name] || !chart()[`${name}_axis`]?.scale || state.view.uneven.includes(name);
  const color = doubtful ? DOUBT : ACCENT;
  let last = null;
  draftOf(name).ticks.forEach(([own, value], number) => {
    const held = hand.tick?.name === name && hand.tick.number === number;
    const pixel = (held && hand.tick.pixel) || own;
    const text = shortened(written(value).trim() || "?", 12);
    const box = pillBox(name, toScreen([pixel, pixel])[side], Math.max(pen.measureText(text).width + 12, PILL));
    if (held || state.tab === "axes") guide(pen, name, pixel, held ? color : `${color}70`, held ? 1.5 : 1);
    const crowded = last && box[side] < last[side] + last[side + 2] && last[side] < box[side] + box[side + 2];
    if (crowded && !held) return;
    pills.push({ name, number, box: (last = box) });
    pill(pen, text, box, held ? color : "#fff", held ? "#fff" : color, `${color}66`);
  });
}

function isSmall([left, top, right, bottom]) {
  const { area } = chart().layout;
  return (right - left) * (bottom - top) < SMALL_DOUBT * (area[2] - area[0]) * (area[3] - area[1]);
}

function paintDoubt(pen, doubt, place) {
  const [[left, top], [right, bottom]] = [doubt.box.slice(0, 2), doubt.box.slice(2)].map(toScreen);
  const [x, y, isCurrent] = [left - DOUBT_MARGIN, top - DOUBT_MARGIN, doubtKey(doubt) === state.doubt];
  pen.beginPath();
  if (isCurrent || isSmall(doubt.box)) pen.roundRect(x, y, right + DOUBT_MARGIN - x, bottom + DOUBT_MARGIN - y, 4);
  pen.setLineDash(isCurrent ? [] : [5, 3]);
  Object.assign(pen, { strokeStyle: DOUBT, lineWidth: isCurrent ? 2.5 : 1.25 }).stroke();
  pen.setLineDash([]);
  const box = [x, y - FLAG, FLAG, FLAG];
  while (flags.some(({ box: [a, b] }) => Math.abs(a - box[0]) < FLAG && Math.abs(b - box[1]) < FLAG))
    box[0] += FLAG + 1;
  flags.push({ doubt, box });
  pill(pen, place + 1, box, isCurrent ? DOUBT : "#fff3df", isCurrent ? "#fff" : DOUBT, DOUBT);
}

/** A ring round each point that the fact check finds wrong, with a line to where the source has it. */
function paintDifferences(pen) {
  for (const { pixel, expected } of state.differences.filter((one) => one.expected)) {
    stroke(pen, [pixel, expected].map(toScreen), WRONG, 1.5, [2, 3]);
    rings(pen, [toScreen(expected)], WRONG, 3, true);
  }
  rings(
    pen,
    state.differences.map(({ pixel }) => toScreen(pixel)),
    WRONG,
    12,
  );
}

/** What a point's label says: its values, or that of one `end` of its error bar or box, or of one observation. */
export function valuesOf(series, point, end, entry) {
  if (!end) return series.points[point]?.concat(series.z ? [series.z[point]] : []);
  if (entry !== undefined) return [series[end]?.[point]?.[entry]];
  if (series.boxes && BOX.includes(end)) return [series.boxes[point][BOX.indexOf(end)]];
  return [series[`${end[0]}_errors`]?.[point]?.[Number(end.endsWith("high"))]];
}

function paintPoint(pen, { series, point, end, entry, from, to, values }, color) {
  const [own, pixels] = [chart().series[series], pixelsOf(series)];
  if (!pixels[point]) return;
  const [x, y] = toScreen(to ?? from);
  if (end) stroke(pen, [toScreen(pixels[point]), [x, y]], color, 2);
  else if (to && own.mark.startsWith("line")) {
    stroke(pen, [pixels[point - 1], to, pixels[point + 1]].filter(Boolean).map(toScreen), color, 1.5, [4, 3]);
  }
  rings(pen, [[x, y]], color, end ? 5 : 9);
  if (to) rings(pen, [[x, y]], color, 1.5, true);
  const text = (to ? values : valuesOf(own, point, end, entry))
    ?.map((value) => shortened(String(value ?? "?"), 24))
    .join(",  ");
  const width = pen.measureText(text).width + 16;
  if (text) pill(pen, text, [clamp(x - width / 2, 4, camera.width - width - 4), y - 40, width, 24], INK, "#fff");
}

function paintLoupe(pen, place) {
  const { side, gap, power } = LOUPE;
  const [pointerX, pointerY] = toScreen(place);
  const inTheWay = pointerX > camera.width - side - 3 * gap && pointerY < side + 3 * gap;
  const [x, y] = [camera.width - gap - side / 2, (inTheWay ? 4 * gap + side : gap) + side / 2];
  const reach = side / 2 / (camera.scale * power);
  pen.save();
  pen.beginPath();
  pen.roundRect(x - side / 2, y - side / 2, side, side, 12);
  Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#7f8799", lineWidth: 2 }).stroke();
  pen.fill();
  pen.clip();
  const part = [place[0] - reach, place[1] - reach, 2 * reach, 2 * reach];
  pen.drawImage(state.picture, ...part, x - side / 2, y - side / 2, side, side);
  pen.fillStyle = ACCENT;
  pen.fillRect(x - side / 2, y - 0.5, side, 1);
  pen.fillRect(x - 0.5, y - side / 2, 1, side);
  pen.restore();
}

export function paintHandles(canvas) {
  const pen = cleared(canvas);
  [pills, flags] = [[], []];
  if (!state.view || state.bare) return;
  const colors = colorsOf(chart());
  pen.font = `600 11.5px ${getComputedStyle(canvas).fontFamily}`;
  state.view.doubt_details.forEach((doubt, place) => doubt.box && paintDoubt(pen, doubt, place));
  for (const name of drawnAxes()) paintTicks(pen, name);
  paintDifferences(pen);
  if (activeSeries()) {
    const pixels = pixelsOf(state.series);
    const [, across = 0, down = 0] = selectedEnd() ?? [];
    const selected = [...state.selected].map((point) => pixels[point]).filter(Boolean);
    rings(
      pen,
      selected.map(([x, y]) => toScreen([x + across, y + down])),
      INK,
      radiusOf(state.series) + 4,
    );
  }
  const coming = [...state.pending.map(({ edit }) => edit?.at), state.tool.from].filter(Boolean);
  rings(pen, coming.map(toScreen), colors[state.series] ?? ACCENT, 5.5);
  if (hand.point && colors[hand.point.series]) paintPoint(pen, hand.point, colors[hand.point.series]);
  if (hand.box) {
    const [[left, top], [right, bottom]] = hand.box.map(toScreen);
    Object.assign(pen, { fillStyle: `${ACCENT}1f`, strokeStyle: ACCENT, lineWidth: 1 });
    pen.fillRect(left, top, right - left, bottom - top);
    pen.strokeRect(left, top, right - left, bottom - top);
  }
  const placing = !["move", "box", "part"].includes(state.tool.name) && hand.at;
  if (placing && state.tool.axis) guide(pen, state.tool.axis, hand.at[sideOf(state.tool.axis)], DOUBT, 1.5);
  if (hand.point?.to || placing) paintLoupe(pen, hand.point?.to ?? hand.at);
}
