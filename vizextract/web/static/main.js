// Starts the page, and takes the files that are dropped, pasted or chosen.

import "./axes.js";
import "./doubts.js";
import "./downloads.js";
import "./frame.js";
import "./keys.js";
import "./queue.js";
import "./series.js";
import "./stage.js";
import "./table.js";
import "./tools.js";
import { getJson } from "./api.js";
import { startQueue } from "./catalog.js";
import { checkAgainst, isTable } from "./check.js";
import { $, toast } from "./dom.js";
import { addFiles, restore, showLastOpen } from "./files.js";
import { catchUp, keepInStep } from "./saving.js";
import { change } from "./state.js";

const CHART_FILE = /\.(png|jpe?g|gif|bmp|webp|avif|tiff?|pdf|svg)$/i; // what is taken from a dropped folder
const MOST_FROM_FOLDERS = 500;

const started = getJson("about").then(async (about) => {
  change({ about });
  await restore();
  await catchUp().catch((error) => toast(error.message));
  showLastOpen();
  if (!about.catalog) return;
  keepInStep();
  await startQueue();
});

async function take(list) {
  const files = [...list];
  await started;
  await addFiles(files.filter((file) => !isTable(file)));
  if (files.some(isTable)) checkAgainst(files.find(isTable));
}

/** The images and documents in a folder and its subfolders, by name. */
async function* filesIn(folder) {
  const [reader, entries] = [folder.createReader(), []];
  const nextBatch = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length; batch = await nextBatch()) entries.push(...batch);
  entries.sort((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry.isDirectory) yield* filesIn(entry);
    else if (CHART_FILE.test(entry.name)) yield new Promise((resolve, reject) => entry.file(resolve, reject));
  }
}

async function takeDropped({ items }) {
  const dropped = [...items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]); // they last only this event
  const files = [];
  for (const [entry, file] of dropped) {
    const before = files.length;
    for await (const found of entry?.isDirectory ? filesIn(entry) : [file].filter(Boolean)) {
      if (files.push(found) - before > MOST_FROM_FOLDERS) {
        throw new Error(`${entry.name} has more than ${MOST_FROM_FOLDERS} files; vizextract index reads that many`);
      }
    }
    if (entry?.isDirectory && files.length === before) toast(`${entry.name} holds no images or PDFs`);
  }
  await take(files);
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
  takeDropped(event.dataTransfer).catch((error) => toast(error.message));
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
