import type { ReactiveControllerHost } from "lit";

/** In pixels. */
const NEAR_THE_END = 60;

/** Keeps a growing list scrolled to its end, until its reader scrolls back. */
export class Following {
  /** The latest change at the moment that the reader left the end. */
  leftAt?: number;
  private scroller?: HTMLElement;
  private last = { top: 0, height: 0 };

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly latest: () => number,
  ) {
    host.addController(this);
  }

  watch(scroller: HTMLElement): void {
    this.scroller = scroller;
    const resizes = new ResizeObserver(() => this.follow(scroller));
    for (const box of [scroller, ...scroller.children]) resizes.observe(box);
    scroller.addEventListener("scroll", () => this.scrolled(scroller));
  }

  hostUpdated(): void {
    const { scroller } = this;
    if (scroller) requestAnimationFrame(() => this.follow(scroller));
  }

  leave(): void {
    this.leftAt ??= this.latest();
  }

  resume(): void {
    if (this.leftAt === undefined) return;
    this.leftAt = undefined;
    this.host.requestUpdate();
  }

  private follow(scroller: HTMLElement): void {
    if (this.leftAt === undefined) scroller.scrollTop = scroller.scrollHeight;
    this.last = { top: scroller.scrollTop, height: scroller.scrollHeight };
  }

  /** The browser scrolls up by itself when a button goes, so a move that comes with a new height is not the reader's. */
  private scrolled({ scrollTop: top, scrollHeight: height, clientHeight }: HTMLElement): void {
    if (height - top - clientHeight < NEAR_THE_END) this.resume();
    else if (top < this.last.top && height === this.last.height) this.leave();
    this.last = { top, height };
  }
}
