// The overlay's colours: a series' own, unless that is grey or like an earlier one's.

const SPARE = ["#d81b60", "#2962ff", "#00963f", "#8e24aa", "#e86a00", "#0097a7", "#795548", "#7c8500"];
const [LEAST_CHROMA, PALEST, APART] = [45, 150, 55]; // in levels of a channel, of 255

const hex = (part) => Math.round(part).toString(16).padStart(2, "0");
const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

/** The colour, deepened where it is pale; null for a grey. */
function vivid(color) {
  const parts = channels(color);
  const [least, most] = [Math.min(...parts), Math.max(...parts)];
  if (!(most - least >= LEAST_CHROMA)) return null;
  const deep = parts.map((part) => ((part - least / 2) * most) / (most - least / 2));
  const dimming = Math.min(1, PALEST / (0.3 * deep[0] + 0.6 * deep[1] + 0.1 * deep[2]));
  return `#${deep.map((part) => hex(part * dimming)).join("")}`;
}

export function colorsOf({ series }) {
  const taken = [];
  const isFree = (color) =>
    taken.every((other) => Math.hypot(...channels(color).map((part, n) => part - channels(other)[n])) > APART);
  const take = (color) => taken.push(color) && color;
  const own = series.map(({ color }) => vivid(color)).map((color) => color && isFree(color) && take(color));
  return own.map((color, n) => color || take(SPARE.find(isFree) ?? SPARE[n % SPARE.length]));
}
