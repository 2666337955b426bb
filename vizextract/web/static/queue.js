// The list of a catalog's charts, and the line that says whether the open one is saved.

import { entries, finishAndGoOn, putBack, refresh, searchFor, stepInQueue, visit } from "./catalog.js";
import { removeChart } from "./charts.js";
import { $, button, h, iconButton, once, render, select } from "./dom.js";
import { travel } from "./editing.js";
import { discard, keepFile, listChanged } from "./files.js";
import { badge, placeOf, standingOf } from "./rail.js";
import { isClash, isSaved, save } from "./saving.js";
import { state, watch } from "./state.js";

const SHOWS = [
  ["waiting", "To review"],
  ["done", "Finished"],
  ["verified", "Verified"],
  ["all", "All charts"],
];
const TYPING_PAUSE = 250; // milliseconds before a search starts
let searchTimer;

function kindOf({ open, done, status }) {
  if (open?.unsaved) return "unsaved";
  if (open?.review.changedElsewhere) return "changed";
  return done ? "done" : open ? standingOf(open.sheets[0]) : status;
}

function entry(one) {
  const current = String(state.file?.review?.key === one.key);
  const place = [one.title && one.name, placeOf(one)].filter(Boolean).join(", ");
  return h(
    "li",
    { key: one.key },
    h(
      "button",
      { type: "button", class: "entry", "aria-current": current, onclick: () => visit(one) },
      h("span", null, h("b", null, one.title ?? one.name), h("small", null, place), badge(kindOf(one))),
    ),
  );
}

function list() {
  const { name, total, waiting, more, search } = state.queue;
  const oninput = ({ target }) => {
    clearTimeout(searchTimer);
    searchTimer = setTimeout(() => searchFor({ words: target.value.trim() }), TYPING_PAUSE);
  };
  const isQueue = !search.words && search.show === "waiting";
  return [
    h(
      "div",
      { class: "heading" },
      select("Charts to list", SHOWS, state.search.show, (show) => searchFor({ show }), { class: "quiet" }),
      h("small", null, isQueue ? `${waiting.toLocaleString("en")} left` : `${total.toLocaleString("en")} found`),
    ),
    h("input", { type: "text", "aria-label": "Search the catalog", placeholder: `Search ${name}`, oninput }),
    !total && h("p", { class: "empty" }, isQueue ? `Nothing in ${name} awaits review.` : "No chart is found."),
    !total &&
      search.show !== "all" &&
      button("Look in all charts", () => searchFor({ show: "all" }), { class: "link" }),
    h(
      "ul",
      null,
      entries().map(entry),
      more &&
        h(
          "li",
          { key: "more" },
          button("Show more", () => refresh({ more: true }), { class: "link" }),
        ),
    ),
  ];
}

function notSaved(file) {
  const words = h("p", { role: "alert" }, `Not saved: ${file.unsaved.message}.`);
  if (isClash(file)) {
    return [
      words,
      button("Use theirs", () => save(file, "theirs"), { title: "Only there. Undo brings yours back." }),
      button("Overwrite", () => save(file, "mine"), { title: "Only there. They are told, and can undo it." }),
    ];
  }
  const giveUp = () => confirm("Discard the edits that were not saved?") && discard(file);
  return [words, button("Discard mine", giveUp), button("Try again", () => save(file))];
}

function changedElsewhere(file) {
  const seen = () => {
    file.review.changedElsewhere = false;
    keepFile(file);
    listChanged();
  };
  const undo = () => {
    const [{ steps, at }] = file.sheets;
    travel(steps.lastIndexOf(file.review.changedElsewhere) - at);
    seen();
  };
  return h(
    "div",
    { key: "changed", class: "callout", role: "alert" },
    h(
      "div",
      null,
      h("p", null, "Someone else has changed this chart. Their changes are shown."),
      button("Keep them", seen, { class: "link" }),
      button("Go back to mine", undo, { class: "link" }),
    ),
  );
}

function footer(file) {
  if (file.isForeign) {
    return h("p", { role: "alert" }, "Not saved: this chart is not in a catalog that is being served.");
  }
  if (file.unsaved) return notSaved(file);
  const [[sheet], { done }] = [file.sheets, file.review];
  const words = `${done ? "Finished in" : sheet.saved ? "Saved in" : "Edits are saved in"} ${state.queue?.name}`;
  return [
    file.review.changedElsewhere && changedElsewhere(file),
    h("p", { role: "status" }, isSaved(file) ? words : "Saving…"),
    iconButton(
      "trash",
      "Remove the chart from the catalog",
      once(() => removeChart(sheet)),
    ),
    button("Skip", () => stepInQueue(1), { title: "Go to the next chart (J)" }),
    done
      ? button(
          "Put back",
          once(() => putBack(file)),
          { title: "Put it back in the queue" },
        )
      : button("Done, next", once(finishAndGoOn), { class: "primary", title: "Take it off the queue (Ctrl+Enter)" }),
  ];
}

watch("queue search files file pending", () => {
  render($("queue"), state.queue && list());
  render($("saving"), state.file?.review && (state.queue || state.file.isForeign) && footer(state.file));
});
