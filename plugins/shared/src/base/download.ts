/** Long enough for the browser to have begun reading it. */
const KEPT = 60_000;

/** Has the browser save these pieces of text as one file. */
export function download(name: string, pieces: string[]): void {
  const href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT);
}
