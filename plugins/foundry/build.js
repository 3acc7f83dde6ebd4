// Builds the module and the companion system into the server's package, which serves them under /foundry/.
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { zipSync } from "fflate";
import { credits, minifyTemplates } from "../bundling.js";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const read = (path) => readFile(here(path), "utf8");
const json = (value) => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
const outdir = here("../../server/d6table_server/web");
const [, version] = /^version = "(.+)"/m.exec(await read("../../pyproject.toml"));

const { outputFiles, metafile } = await build({
  absWorkingDir: here("."),
  entryPoints: ["adapter/main.ts", "src/module.css"],
  entryNames: "d6table",
  outdir,
  write: false,
  metafile: true,
  bundle: true,
  // The rulebook and Markdown are scripts of their own, which load when they are first opened.
  splitting: true,
  minify: true,
  plugins: [minifyTemplates],
  loader: { ".woff2": "file" },
  format: "esm",
  // The first with `light-dark()`, which cannot be lowered here, as the colours follow Foundry's own `color-scheme`.
  target: ["es2022", "chrome123", "firefox120", "safari17.5"],
  // Version 14 can move a window to another document, which drops constructed sheets. This has Lit use <style> instead.
  define: { "CSSStyleSheet.prototype": "{}" },
  logLevel: "warning",
});

/** esbuild writes a script even for an `import()` in code that it has dropped. */
function isUsed({ path }) {
  const name = basename(path);
  return name.startsWith("d6table.") || outputFiles.some(({ text }) => text.includes(name));
}

/** The module's words, keyed as `wordKey` does it. The server adds those that come from its schema. */
async function sentences() {
  const ours = Object.keys(metafile.inputs).filter((path) => path.endsWith(".ts"));
  const source = (await Promise.all(ours.map(read))).join("\n");
  const calls = source.matchAll(/\b(?:t|wordKey)\(\s*(?:[^"()]*\?\s*"([^"]+)"\s*:\s*)?"([^"]+)"/g);
  // Other words reach `t` from a table, or `title` from a list of ids.
  const tabled = source.matchAll(/(?:[:?] |[(,[] ?)"([A-Z][a-z ][^"\n]*)"|^ {2}([A-Z][a-z]+): \(/gm);
  const lists = source.match(/(?:\bplain\(|\b(?:PAGES|SHELVES) = )\[.*?\]/g).join();
  const ids = [...lists.matchAll(/"([a-z])([a-z]{2,})"/g)].map(([, initial, rest]) => initial.toUpperCase() + rest);
  const found = [...calls, ...tabled].flatMap((match) => match.slice(1).filter(Boolean)).concat(ids);
  return Object.fromEntries(found.map((english) => [english.replaceAll(".", "_"), english]));
}

/** A token's picture for every emblem and side, named as `lookFor` names them. */
async function emblems() {
  const options = {
    entryPoints: [here("../shared/src/emblems/emblems.ts")],
    bundle: true,
    format: "esm",
    write: false,
  };
  const [{ text }] = (await build(options)).outputFiles;
  const { EMBLEMS, FRAMES, tokenPicture } = await import(`data:text/javascript,${encodeURIComponent(text)}`);
  const pictures = {};
  for (const [kind, drawings] of Object.entries(EMBLEMS)) {
    for (const emblem of Object.keys(drawings)) {
      for (const side of Object.keys(FRAMES)) {
        pictures[`emblems/${emblem}-${side}.svg`] = Buffer.from(tokenPicture(kind, emblem, side));
      }
    }
  }
  return pictures;
}

async function pack(kind, files) {
  const manifest = json({ ...JSON.parse(await read(`packages/${kind}.json`)), version });
  // A fixed date makes the same source give the same zip.
  const zip = zipSync({ [`${kind}.json`]: manifest, ...files }, { mtime: "2020-01-01" });
  await writeFile(`${outdir}/foundry-${kind}.zip`, zip);
}

await mkdir(outdir, { recursive: true });
await pack("module", {
  ...Object.fromEntries(outputFiles.filter(isUsed).map(({ path, contents }) => [basename(path), contents])),
  ...(await emblems()),
  "credits.txt": Buffer.from(await credits()),
  "en.json": json({ D6TABLE: await sentences() }),
});
await pack("system", {
  "en.json": json({ TYPES: { Actor: { character: "Character", landmate: "Landmate", cover: "Cover" } } }),
});
