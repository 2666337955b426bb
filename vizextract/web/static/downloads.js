// Files that the server makes of the corrected charts.

import { jsonPart, sendForm } from "./api.js";
import { toast } from "./dom.js";
import { filePart } from "./files.js";
import { state } from "./state.js";

const NEED_THE_FILE = ["html", "tar"];

export const resultOf = (file, sheets) => ({ ...file.result, charts: sheets.map(({ chart }) => chart) });

/** Waits for the edits that are on their way, and throws if one is unfinished. */
export async function finished(sheets) {
  await Promise.all(sheets.map((sheet) => sheet.settled()));
  if (Object.keys(state.drafts).length) throw new Error("an axis is half edited; finish it, or discard the change");
}

export async function offer(answer, file, ending) {
  const href = URL.createObjectURL(await answer.blob());
  const download = `${file.name.replace(/\.\w+$/, "")}.${ending}`;
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function download(format, file, sheets) {
  try {
    await finished(sheets);
    const source = NEED_THE_FILE.includes(format) ? await filePart(file) : null;
    const answer = await sendForm(`export/${format}`, { result: jsonPart(resultOf(file, sheets)), file: source });
    await offer(answer, file, format);
  } catch (error) {
    toast(error.message);
  }
}
