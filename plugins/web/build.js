// Bundles the page into the server's package, which serves it and ships it in the wheel.
import { readFile, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { transform } from "lightningcss";
import { BROWSERS, minifyTemplates, targets } from "../bundling.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outdir = here("../../server/d6table_server/web");

await rm(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["index.html", "icon.svg", "page.css", "main.ts", "notifications.ts"].map((name) => here(`src/${name}`)),
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  outdir,
  bundle: true,
  plugins: [minifyTemplates],
  // The map, the sheet and the dialogs are scripts of their own, which are fetched when they are needed.
  splitting: true,
  minify: true,
  format: "esm",
  target: Object.entries(BROWSERS).map(([name, version]) => name + version.join(".")),
  logLevel: "warning",
});

// The typeface's and the icons' licences ask that they go wherever these do.
const CREDITS = {
  "@fontsource-variable/oxanium": "The typeface is Oxanium, by Severin Meyer, under the SIL Open Font License 1.1.",
  "@mdi/js": "The icons are Material Design Icons, by Pictogrammers, under the Apache License 2.0.",
};
const credit = async ([name, line]) => `${line}\n\n${await readFile(here(`../node_modules/${name}/LICENSE`), "utf8")}`;
await writeFile(`${outdir}/credits.txt`, (await Promise.all(Object.entries(CREDITS).map(credit))).join("\n\n\n"));

// esbuild does not lower light-dark(), which every colour of the theme uses.
const filename = `${outdir}/page.css`;
await writeFile(filename, transform({ filename, code: await readFile(filename), targets, minify: true }).code);
