// The bar at the top, and the side panel's caption and tabs.

import { $, button, field, h, iconButton, render } from "./dom.js";
import { submit, travel } from "./editing.js";
import { placeOf } from "./rail.js";
import { change, chart, state, watch } from "./state.js";

const TABS = { data: "Data", axes: "Axes", check: "Fact-check" };

function bar() {
  const { sheet, pending } = state;
  const retitle = (text) => submit({ op: "set_text", part: "title", text });
  const canUndo = sheet.at > 0 || pending.length > 0;
  return [
    field("Title", chart().title, retitle, { class: "bare title", placeholder: "Untitled chart" }),
    h("span", { class: "place" }, placeOf(chart())),
    pending.length > 0 && h("span", { class: "spinner late", role: "status", "aria-label": "Working" }),
    iconButton("undo", "Undo (Ctrl+Z)", () => travel(-1), { disabled: !canUndo }),
    iconButton("redo", "Redo (Ctrl+Shift+Z)", () => travel(1), { disabled: sheet.at === sheet.steps.length - 1 }),
    button("Download", null, { class: "primary", icon: "download", popovertarget: "downloads" }),
  ];
}

function tab([name, label]) {
  $(`${name}-tab`).hidden = state.tab !== name;
  const facts = { role: "tab", "aria-selected": String(state.tab === name), "aria-controls": `${name}-tab` };
  return button(label, () => change({ tab: name }), facts);
}

watch("view pending", () => render($("bar"), state.view && bar()));
watch("view", () => {
  $("panel").hidden = !state.sheet || Boolean(state.sheet.error);
  document.title = state.file ? `${state.file.name} · vizextract` : "vizextract";
});
watch("view", () => {
  const caption = chart()?.caption;
  render(
    $("caption"),
    caption && h("details", null, h("summary", null, h("span", null, caption)), h("p", null, caption)),
  );
});
watch("tab", () => render($("tabs"), Object.entries(TABS).map(tab)));
watch("offline", () => ($("offline").hidden = !state.offline));
