// The open chart's standing and its doubts, and going from one doubt to the next.

import { fit, zoomTo } from "./camera.js";
import { $, button, count, h, icon, iconButton, once, render } from "./dom.js";
import { submit } from "./editing.js";
import { standingOf, STANDINGS } from "./rail.js";
import { change, chart, choose, doubtKey, state, watch } from "./state.js";

const MEANINGS = {
  verified: "Redrawn from its numbers, it agrees with the image.",
  review: "It has numbers, but something is in doubt.",
  uncalibrated: "There are no numbers until both axes have a scale.",
  person: "Only the reader's own check verifies, so downloads say “review”.",
};

const placeOfCurrent = () => state.view.doubt_details.findIndex((doubt) => doubtKey(doubt) === state.doubt);

/** Zooms to a doubt, and shows its row or its axis. */
export function goToDoubt(doubt) {
  change({ doubt: doubtKey(doubt), tab: doubt.axis ? "axes" : "data" });
  if (doubt.box) zoomTo(doubt.box);
  else fit();
  choose(doubt.near?.series ?? doubt.series ?? state.series, doubt.near ? [doubt.near.point] : []);
  if (doubt.axis) queueMicrotask(() => $(`axis-${doubt.axis}`)?.scrollIntoView({ block: "nearest" }));
}

export function nextDoubt(way) {
  const doubts = state.view.doubt_details;
  const from = placeOfCurrent() < 0 && way < 0 ? 0 : placeOfCurrent();
  if (doubts.length) goToDoubt(doubts[(from + way + doubts.length) % doubts.length]);
}

/** Dismissing the doubt that is being looked at leads on to the next. */
export async function dismiss(doubt = state.view.doubt_details[placeOfCurrent()]) {
  if (!doubt) return;
  const [{ sheet }, place] = [state, state.view.doubt_details.indexOf(doubt)];
  const error = await submit({ op: "dismiss", message: doubt.message, box: doubt.box });
  if (error || state.sheet !== sheet || state.doubt !== doubtKey(doubt)) return;
  const next = state.view.doubt_details[place] ?? state.view.doubt_details[0];
  if (next) goToDoubt(next);
  else fit();
}

function item(doubt, place) {
  const key = doubtKey(doubt);
  const drop = once(() => dismiss(doubt));
  return h(
    "li",
    { key: `${key} ${place}`, "aria-current": String(key === state.doubt) },
    button([h("i", null, place + 1), doubt.message], () => goToDoubt(doubt), { class: "doubt" }),
    doubt.dismissible && iconButton("check", `Dismiss doubt ${place + 1}`, drop),
  );
}

function verdict() {
  const [kind, doubts] = [standingOf(state.sheet), state.view.doubt_details];
  const remarks = [...chart().notes, state.file.result.error].filter(Boolean);
  const accept = { class: "end", title: "You have looked at all these doubts, and the chart is right as it is" };
  const tally = { class: "link", title: "Go to the next doubt (D)" };
  return h(
    "div",
    { class: `verdict ${kind}` },
    h(
      "div",
      { class: "line" },
      icon({ verified: "check", person: "person" }[kind] ?? "alert"),
      h("h2", null, STANDINGS[kind]),
      doubts.length > 0 && button(count(doubts.length, "doubt"), () => nextDoubt(1), tally),
      kind === "review" && button("Looks right", () => submit({ op: "accept" }), accept),
    ),
    !doubts.length && h("p", null, MEANINGS[kind]),
    h(
      "div",
      { class: "remarks" },
      doubts.length > 0 && h("ol", { "aria-label": "Doubts" }, doubts.map(item)),
      remarks.length > 0 &&
        h(
          "ul",
          null,
          remarks.map((remark) => h("li", null, remark)),
        ),
    ),
  );
}

watch("view doubt", () => render($("verdict"), state.view && verdict()));
watch("doubt", () => $("verdict").querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" }));
