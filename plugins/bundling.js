// What the builds of the page and of the Foundry module share.
import { readFile } from "node:fs/promises";
import { transform } from "lightningcss";

/** The oldest that the page supports, as docs/table.md says. */
export const BROWSERS = { chrome: [111, 0], firefox: [121, 0], safari: [16, 4] };
export const targets = Object.fromEntries(
  Object.entries(BROWSERS).map(([name, [major, minor]]) => [name, (major << 16) | (minor << 8)]),
);

/** esbuild leaves template literals alone, and the components' styles and markup are a third of the script. */
export const minifyTemplates = {
  name: "minify-templates",
  setup({ onLoad }) {
    const style = (_, rules) => `css\`${transform({ code: Buffer.from(rules), targets, minify: true }).code}\``;
    onLoad({ filter: /[\\/]src[\\/].*\.ts$/ }, async ({ path }) => {
      const source = await readFile(path, "utf8");
      return { loader: "ts", contents: source.replace(/\bcss`([^`$]*)`/g, style).replace(/^ +/gm, "") };
    });
  },
};

const CREDITS = {
  "@fontsource-variable/oxanium": "The typeface is Oxanium, by Severin Meyer, under the SIL Open Font License 1.1.",
  "@mdi/js": "The icons are Material Design Icons, by Pictogrammers, under the Apache License 2.0.",
};

/** The typeface's and the icons' licences ask that they go wherever these do. */
export async function credits() {
  const licence = (name) => readFile(new URL(`node_modules/${name}/LICENSE`, import.meta.url), "utf8");
  const texts = Object.entries(CREDITS).map(async ([name, line]) => `${line}\n\n${await licence(name)}`);
  return (await Promise.all(texts)).join("\n\n\n");
}
