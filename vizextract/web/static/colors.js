// The overlay's colours: a series' own, unless that is grey, pale or like an earlier one's.

const SPARE = ["#d81b60", "#2962ff", "#00963f", "#8e24aa", "#e86a00", "#0097a7", "#795548", "#7c8500"];
const [LEAST_CHROMA, PALEST, APART] = [60, 205, 60];

const channels = (color) => [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));

function isVivid(color) {
  const [red, green, blue] = channels(color);
  const chroma = Math.max(red, green, blue) - Math.min(red, green, blue);
  return /^#[\da-f]{6}$/i.test(color) && chroma >= LEAST_CHROMA && 0.3 * red + 0.6 * green + 0.1 * blue < PALEST;
}

export function colorsOf({ series }) {
  const taken = [];
  const isFree = (color) =>
    taken.every((other) => Math.hypot(...channels(color).map((part, n) => part - channels(other)[n])) > APART);
  const take = (color) => taken.push(color) && color;
  const own = series.map(({ color }) => isVivid(color) && isFree(color) && take(color));
  return own.map((color, n) => color || take(SPARE.find(isFree) ?? SPARE[n % SPARE.length]));
}
