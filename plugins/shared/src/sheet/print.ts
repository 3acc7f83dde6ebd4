import { css } from "lit";
import type { Table } from "../base/table.ts";
import { PaperSheet } from "./paper.ts";

const PAGE = css`
  @page {
    margin: 12mm;
  }
  @media print {
    html:has(d6-paper-sheet),
    body:has(> d6-paper-sheet) {
      display: block;
      position: static;
      height: auto;
      overflow: visible;
      background: none;
      color-scheme: light;
    }
    body:has(> d6-paper-sheet) > :not(d6-paper-sheet) {
      display: none;
    }
  }
`.styleSheet as CSSStyleSheet;

/** Prints a character's sheet in place of the page. */
export async function printSheet(table: Table, id: string): Promise<void> {
  const sheet = await table.client.query("sheet", { character: id });
  const character = table.state.characters[id];
  if (!character) return;
  const paper = Object.assign(new PaperSheet(), { table, character, sheet });
  document.querySelector(paper.localName)?.remove();
  document.body.append(paper);
  if (!document.adoptedStyleSheets.includes(PAGE)) document.adoptedStyleSheets.push(PAGE);
  await paper.updateComplete;
  const portrait = paper.renderRoot.querySelector("image");
  if (portrait) await new Promise((settled) => Object.assign(portrait, { onload: settled, onerror: settled }));
  // A phone lays out its pages after `print` returns, so the sheet stays until the table is next used.
  addEventListener("pointerdown", () => paper.remove(), { once: true });
  print();
}
