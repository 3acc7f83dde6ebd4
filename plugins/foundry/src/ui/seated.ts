import { LitElement } from "lit";
import type { Seating } from "../seating.ts";
import { keepKeyFromFoundry } from "./hotkeys.ts";

/** An element that is drawn again whenever the seat or its table changes. */
export class SeatedElement extends LitElement {
  seating!: Seating;
  private unwatch?: () => void;

  override connectedCallback(): void {
    super.connectedCallback();
    this.unwatch = this.seating.watch(() => this.requestUpdate());
    this.requestUpdate();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.unwatch?.();
  }
}

/** Makes one to put straight into Foundry's page, where it needs the theme's colours. */
export function mount<Element extends SeatedElement>(
  Kind: new () => Element,
  properties: Partial<Element> & { seating: Seating },
): Element {
  const element = Object.assign(new Kind(), properties, { className: "d6-theme d6table" });
  element.addEventListener("keydown", keepKeyFromFoundry);
  return element;
}
