// Bundles the page into the server's package, which serves it and ships it in the wheel.
import { readFile, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { transform } from "lightningcss";
import { BROWSERS, credits, minifyTemplates, targets } from "../bundling.js";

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

await writeFile(`${outdir}/credits.txt`, await credits());

// esbuild does not lower light-dark(), which every colour of the theme uses.
const filename = `${outdir}/page.css`;
await writeFile(filename, transform({ filename, code: await readFile(filename), targets, minify: true }).code);
