import { recall, remember } from "../../shared/src/base/memory.ts";

const root = document.documentElement;

export function restoreTheme(): void {
  root.dataset.theme = recall("theme") ?? "system";
}

export function switchTheme(): void {
  const { theme } = root.dataset;
  const dark = theme === "system" ? matchMedia("(prefers-color-scheme: dark)").matches : theme === "dark";
  root.dataset.theme = dark ? "light" : "dark";
  remember("theme", root.dataset.theme);
}
