// Which part of the picture is on the stage. Screen places are CSS pixels from the stage's top left corner.

import { change, chart } from "./state.js";

const MARGIN = { left: 72, top: 96, right: 32, bottom: 84 }; // room for the tools and the ticks' values
const [CLOSEST, CLOSEST_FITTED] = [64, 4]; // screen pixels to one of the picture
const FURTHEST = 1 / 4; // of the scale at which the chart fits
const EDGE = 20; // screen pixels; a point that is nearer the stage's side is out of view
const BOX_SHARE = 0.5; // of the stage, that a box fills when it is zoomed to
const CLOSEST_BOX = 4; // times the scale at which the chart fits
export const ZOOM_STEP = 1.5;

export const camera = { scale: 1, x: 0, y: 0, width: 1, height: 1, fitted: true };

export const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

export const toScreen = ([x, y]) => [x * camera.scale + camera.x, y * camera.scale + camera.y];

export const toPicture = ([x, y]) => [(x - camera.x) / camera.scale, (y - camera.y) / camera.scale];

function move(fields) {
  Object.assign(camera, { fitted: false }, fields);
  change({ camera });
}

/** The chart with its labels, in pixels of the picture. */
function chartBox() {
  const { box, layout } = chart();
  return box.map((side, n) => (side - layout.region[n % 2]) * layout.zoom);
}

export const chartCorners = () => [chartBox().slice(0, 2), chartBox().slice(2)].map(toScreen);

function fitting() {
  const [left, top, right, bottom] = chartBox();
  const width = Math.max(
    camera.width - MARGIN.left - (chart().y2_axis || chart().y3_axis ? MARGIN.left : MARGIN.right),
    50,
  );
  const height = Math.max(camera.height - MARGIN.top - MARGIN.bottom, 50);
  const scale = Math.min(width / (right - left), height / (bottom - top), CLOSEST_FITTED);
  const x = MARGIN.left + (width - (right + left) * scale) / 2;
  return { scale, x, y: MARGIN.top + (height - (bottom + top) * scale) / 2, fitted: true };
}

export const fit = () => chart() && move(fitting());

export const pan = (across, down) => move({ x: camera.x + across, y: camera.y + down });

export function zoom(factor, [x, y] = [camera.width / 2, camera.height / 2]) {
  const scale = clamp(camera.scale * factor, fitting().scale * FURTHEST, CLOSEST);
  move({ scale, x: x - ((x - camera.x) * scale) / camera.scale, y: y - ((y - camera.y) * scale) / camera.scale });
}

export function zoomTo([left, top, right, bottom]) {
  const whole = fitting();
  const filling = BOX_SHARE * Math.min(camera.width / (right - left), camera.height / (bottom - top));
  const scale = Math.min(filling, whole.scale * CLOSEST_BOX);
  const [x, y] = [camera.width - (left + right) * scale, camera.height - (top + bottom) * scale];
  move(scale <= whole.scale ? whole : { scale, x: x / 2, y: y / 2 });
}

export function bringIntoView(pixel) {
  const [x, y] = toScreen(pixel);
  if (Math.min(x, y, camera.width - x, camera.height - y) < EDGE) {
    pan(camera.width / 2 - x, camera.height / 2 - y);
  }
}
