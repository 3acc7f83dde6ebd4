// Bundles the page into the server's package, which serves it and ships it in the wheel.
import { rm } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const outdir = here("../../server/d6table_server/web");

await rm(outdir, { recursive: true, force: true });
await build({
  entryPoints: ["index.html", "icon.svg", "page.css", "main.ts"].map((name) => here(`src/${name}`)),
  loader: { ".html": "copy", ".svg": "copy" },
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
  logLevel: "warning",
});
