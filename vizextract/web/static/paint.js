// The lower canvas: the picture and its series. It is not drawn again while a point is dragged.

import { camera, chartCorners, toScreen } from "./camera.js";
import { colorsOf } from "./colors.js";
import { pixelsOf } from "./editing.js";
import { chart, state } from "./state.js";

const VEIL = "#ffffff66";
const OTHERS = 0.7; // the opacity of all but the active series
const [CROWD, CROWD_ON_LINE] = [300, 30]; // points, from which they are drawn small
const PIECE = 16; // segments of a line that are drawn at once, since one long path is slow to fill
const BLOCKY = 6; // the scale from which the picture's pixels are shown as squares
const sprites = new Map();

export function cleared(canvas) {
  const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d");
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

export function stroke(pen, places, color, width, dashes = []) {
  pen.beginPath();
  for (const place of places) pen.lineTo(...place);
  Object.assign(pen, { strokeStyle: color, lineWidth: width, lineJoin: "round" });
  pen.setLineDash(dashes);
  pen.stroke();
  pen.setLineDash([]);
}

function sprite(color, radius, filled) {
  const key = [color, radius, filled, devicePixelRatio].join();
  if (!sprites.has(key)) {
    const side = 2 * Math.ceil((radius + 3) * devicePixelRatio);
    const pen = new OffscreenCanvas(side, side).getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, side / 2, side / 2);
    pen.arc(0, 0, radius, 0, 2 * Math.PI);
    const width = radius > 4 ? 2 : 1.25;
    Object.assign(pen, { strokeStyle: "#fff", lineWidth: width + (radius > 3 ? 2 : 0.5), fillStyle: color }).stroke();
    Object.assign(pen, { strokeStyle: color, lineWidth: width }).stroke();
    if (filled) pen.fill();
    sprites.set(key, pen.canvas.transferToImageBitmap());
  }
  return sprites.get(key);
}

/** Rings are stamped, which is many times quicker than stroking thousands of them. */
export function rings(pen, places, color, radius, filled = false) {
  const image = sprite(color, radius, filled);
  const half = image.width / devicePixelRatio / 2;
  for (const [x, y] of places) {
    const seen = x > -half && y > -half && x < camera.width + half && y < camera.height + half;
    if (seen) pen.drawImage(image, x - half, y - half, 2 * half, 2 * half);
  }
}

export function radiusOf(index) {
  const { mark, pixels } = chart().series[index];
  const small =
    pixels.length > CROWD * (camera.fitted ? 1 : camera.scale) ||
    (["line", "area"].includes(mark) && pixels.length > CROWD_ON_LINE);
  return (small ? 2.5 : 5.5) + (index === state.series ? 0.5 : 0);
}

function paintSeries(pen, index, color) {
  if (chart().series[index].mark === "cell" && chart().series[index].pixels.length > CROWD) return; // they would hide it
  const { mark, bases, guide, pooled } = chart().series[index];
  const places = pixelsOf(index).map(toScreen);
  const width = index === state.series ? 2 : 1.25;
  if (mark.startsWith("line") || mark === "area") {
    for (let from = 0; from < places.length; from += PIECE) {
      stroke(pen, places.slice(from, from + PIECE + 1), color, width, guide ? [6, 4] : []);
    }
  }
  if (mark === "bar") {
    bases?.forEach((base, point) => stroke(pen, [toScreen(base), places[point]], color, 1, [2, 3]));
    rings(pen, bases?.map(toScreen) ?? [], color, 1.5, true);
  }
  for (const [point, across, down, , entry] of state.view.whiskers[index]) {
    const [x, y] = [places[point][0] + across * camera.scale, places[point][1] + down * camera.scale];
    const [dx, dy] = across ? [0, 4] : [4, 0];
    if (entry === undefined) stroke(pen, [places[point], [x, y], [x - dx, y - dy], [x + dx, y + dy]], color, 1.25);
    else rings(pen, [[x, y]], color, 2.5, true);
  }
  for (const [x, y] of state.view.censored[index].map(toScreen))
    stroke(
      pen,
      [
        [x, y - 6],
        [x, y + 6],
      ],
      color,
      1.5,
    );
  rings(pen, pooled?.map((point) => places[point]) ?? [], color, radiusOf(index), true);
  rings(pen, places, color, radiusOf(index));
}

export function paintPicture(canvas) {
  const pen = cleared(canvas);
  if (!state.view) return;
  const { picture } = state;
  const frame = [camera.x, camera.y, picture.width * camera.scale, picture.height * camera.scale];
  pen.imageSmoothingEnabled = camera.scale < BLOCKY;
  pen.imageSmoothingQuality = camera.fitted ? "high" : "low";
  pen.drawImage(picture, ...frame);
  Object.assign(pen, { imageSmoothingEnabled: true, imageSmoothingQuality: "low", strokeStyle: "#7f879940" });
  pen.strokeRect(...frame);
  if (state.bare) return;
  pen.fillStyle = VEIL;
  pen.fillRect(...frame);
  const [[left, top], [right, bottom]] = chartCorners();
  pen.save();
  pen.beginPath();
  pen.rect(...frame);
  pen.rect(left, top, right - left, bottom - top);
  pen.clip("evenodd");
  pen.fillRect(...frame); // again, over whatever is not this chart
  pen.restore();
  const colors = colorsOf(chart());
  pen.globalAlpha = OTHERS;
  colors.forEach((color, index) => index !== state.series && paintSeries(pen, index, color));
  pen.globalAlpha = 1;
  if (colors[state.series]) paintSeries(pen, state.series, colors[state.series]);
}
