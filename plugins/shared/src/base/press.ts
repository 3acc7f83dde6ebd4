/** The click or tap being handled, so that whatever it starts can show that it is waiting and keep off a second. */

/** In milliseconds. A second press any sooner was made before the screen could be read again. */
const DOUBLE_PRESS = 450;
/** In pixels: about a fingertip. */
const SHIELD_SIZE = 44;

const elementsIn = (event: Event) => event.composedPath().filter((each) => each instanceof HTMLElement);
const isOurs = (path: HTMLElement[]) => path.some(({ localName }) => localName.startsWith("d6-"));

export class Press {
  private readonly control?: HTMLElement;
  private readonly dialogs: HTMLElement[];

  constructor(
    private readonly event: MouseEvent,
    path: HTMLElement[],
  ) {
    this.control = path.find((each) => each.matches("button, input, [role=button]"));
    this.dialogs = path.filter(({ localName }) => localName === "dialog");
  }

  /** Marks the pressed control as busy until this is answered. A busy control takes no press. */
  async waitFor<Answer>(answer: Promise<Answer>): Promise<Answer> {
    this.mark("true");
    this.shield();
    try {
      return await answer;
    } finally {
      this.mark(null);
      this.shield();
    }
  }

  /**
   * Covers the pressed spot for a moment, so that a double press cannot land on whatever has moved there.
   * A modal dialog is drawn over everything, so one that the press has opened needs a cover of its own.
   */
  shield(...opened: HTMLElement[]): void {
    const { detail: clicks, clientX, clientY } = this.event;
    if (!clicks) return;
    for (const layer of [document.body, ...this.dialogs, ...opened]) {
      const cover = layer.appendChild(document.createElement("div"));
      cover.style.cssText = `position: fixed; z-index: 2147483647; width: ${SHIELD_SIZE}px; height: ${SHIELD_SIZE}px;
        left: ${clientX - SHIELD_SIZE / 2}px; top: ${clientY - SHIELD_SIZE / 2}px; touch-action: manipulation`;
      // Or the second press would take the focus away.
      cover.onmousedown = (event) => event.preventDefault();
      setTimeout(() => cover.remove(), DOUBLE_PRESS);
    }
  }

  private mark(busy: "true" | null): void {
    for (const name of ["aria-busy", "aria-disabled"]) {
      if (busy) this.control?.setAttribute(name, busy);
      else this.control?.removeAttribute(name);
    }
  }
}

let current: Press | undefined;

export const currentPress = (): Press | undefined => current;

function notice(event: MouseEvent): void {
  const path = elementsIn(event);
  if (!isOurs(path)) return;
  if (path.some((each) => each.getAttribute("aria-busy") === "true")) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  const press = new Press(event, path);
  current = press;
  setTimeout(() => {
    if (current === press) current = undefined;
  });
}

/** A key that is held down would press its button again and again. */
function ignoreRepeat(event: KeyboardEvent): void {
  const path = elementsIn(event);
  if (event.repeat && event.key === "Enter" && path[0]?.matches("button, input") && isOurs(path))
    event.preventDefault();
}

globalThis.addEventListener?.("click", notice, { capture: true });
globalThis.addEventListener?.("keydown", ignoreRepeat, { capture: true });
