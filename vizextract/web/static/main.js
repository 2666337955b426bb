// Starts the page, and takes the files that are dropped, pasted or chosen.

import "./axes.js";
import "./frame.js";
import "./keys.js";
import "./series.js";
import "./stage.js";
import "./table.js";
import { getJson } from "./api.js";
import { checkAgainst, isTable } from "./check.js";
import { $ } from "./dom.js";
import { addFiles, restore } from "./files.js";
import { startQueue } from "./queue.js";
import { change } from "./state.js";

const started = getJson("about").then(async (about) => {
  change({ about });
  await restore();
  if (about.catalog) await startQueue();
});

async function take(list) {
  const files = [...list];
  await started;
  await addFiles(files.filter((file) => !isTable(file)));
  if (files.some(isTable)) checkAgainst(files.find(isTable));
}

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  $("dropping").hidden = false;
});
$("dropping").ondragleave = $("dropping").onpointermove = () => ($("dropping").hidden = true);
addEventListener("drop", (event) => {
  event.preventDefault();
  $("dropping").hidden = true;
  take(event.dataTransfer.files);
});
addEventListener("paste", (event) => {
  const isText = event.target.matches?.("input") && event.clipboardData.types.includes("text/plain");
  if (!isText) take(event.clipboardData.files);
});
for (const [id, use] of [
  ["chooser", take],
  ["table-chooser", ([table]) => checkAgainst(table)],
]) {
  $(id).onchange = () => {
    if ($(id).files.length) use([...$(id).files]);
    $(id).value = "";
  };
}
