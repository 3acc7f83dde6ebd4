import type { Frame } from "../src/ports.ts";

/** A Foundry window round one element, which keeps itself up to date. */
class ElementWindow extends foundry.applications.api.ApplicationV2 {
  shown?: HTMLElement;

  protected override async _renderHTML() {
    return this.shown;
  }

  protected override _replaceHTML(element: HTMLElement, content: HTMLElement): void {
    content.replaceChildren(element);
  }
}

// Foundry names a window's hooks after its class, which minifying would rename.
Object.defineProperty(ElementWindow, "name", { value: "D6TableWindow" });

const windows = new Map<string, ElementWindow>();

export function openWindow({ id, title, width, height }: Frame, element: HTMLElement): void {
  const frame =
    windows.get(id) ??
    new ElementWindow({
      id: `d6table-${id}`,
      classes: ["d6table-window"],
      window: { title, icon: "fa-solid fa-dice-d6", resizable: true },
      // Foundry centres a window while it is still empty, so one that grows to fit starts near the top.
      position: { width, ...(height ? { height } : { height: "auto", top: 80 }) },
    });
  windows.set(id, frame);
  frame.shown = element;
  frame.render({ force: true });
}

export function closeWindow(id: string): void {
  windows.get(id)?.close({ animate: false });
}
