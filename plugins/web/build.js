// Bundles the page into the server's package, which serves it and ships it in the wheel.
import { readFile, rm, writeFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { transform } from "lightningcss";

/** The oldest that the page supports, as docs/table.md says. */
const BROWSERS = { chrome: [111, 0], firefox: [121, 0], safari: [16, 4] };

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outdir = here("../../server/d6table_server/web");

await rm(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["index.html", "icon.svg", "page.css", "main.ts"].map((name) => here(`src/${name}`)),
  loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
  outdir,
  bundle: true,
  // The map is a script of its own, which a table without one never loads.
  splitting: true,
  minify: true,
  format: "esm",
  target: Object.entries(BROWSERS).map(([name, version]) => name + version.join(".")),
  logLevel: "warning",
});

// esbuild does not lower light-dark(), which every colour of the theme uses.
const filename = `${outdir}/page.css`;
const targets = Object.fromEntries(
  Object.entries(BROWSERS).map(([name, [major, minor]]) => [name, (major << 16) | (minor << 8)]),
);
await writeFile(filename, transform({ filename, code: await readFile(filename), targets, minify: true }).code);
