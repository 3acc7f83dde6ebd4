/** What the server would say to a command, shown before it is sent. */
import { css, html, LitElement, nothing, type TemplateResult } from "lit";
import { customElement, property } from "lit/decorators.js";
import type { TableElement } from "../base/element.ts";
import { LiveQuery } from "../base/live-query.ts";
import { common } from "../base/styles.ts";
import type { Args } from "../client/messages.ts";
import type { Op } from "./schema.ts";

export interface Notice {
  text: string;
  /** A hint says what is still to be filled in, which is nobody's mistake yet. */
  tone: "hint" | "warning" | "refusal";
}

@customElement("d6-notices")
export class Notices extends LitElement {
  static override styles = [
    common,
    css`
      div {
        display: grid;
        gap: 4px;
        max-height: 45dvh;
        overflow-y: auto;
        overflow-wrap: anywhere;
      }
      div:has(p) {
        margin-bottom: 8px;
      }
      .hint {
        color: var(--d6-muted);
      }
      div:has(.warning) {
        padding: 8px 12px;
        border-left: 3px solid var(--d6-warn);
        background: color-mix(in srgb, var(--d6-warn) 12%, transparent);
      }
    `,
  ];

  @property({ attribute: false }) notices: Notice[] = [];

  override render() {
    const lines = this.notices.map(({ text, tone }) => html`<p class=${tone}>${text}</p>`);
    return html`<div aria-live="polite" tabindex=${lines.length > 1 ? 0 : nothing}>${lines}</div>`;
  }
}

export const noticeBoard = (notices: Notice[]): TemplateResult => html`<d6-notices .notices=${notices}></d6-notices>`;

/** Draw `render()` beside the button, and send `warnings` as `agreed`, so that nobody is asked about them again. */
export class Preview {
  private readonly question: LiveQuery<"preview">;

  /** With no command there is nothing to show. */
  constructor(host: TableElement, command: () => { op: Op; args: object } | undefined) {
    const asked = () => command() as { op: Op; args: Args } | undefined;
    this.question = new LiveQuery(host, "preview", asked, { throttled: true });
  }

  get isCurrent(): boolean {
    return this.question.isCurrent;
  }

  get warnings(): string[] {
    return this.question.answer?.warnings ?? [];
  }

  get notices(): Notice[] {
    const { refusal, code } = this.question;
    if (refusal) return [{ text: refusal, tone: code === "invalid" ? "hint" : "refusal" }];
    return this.warnings.map((text) => ({ text, tone: "warning" }));
  }

  render(): TemplateResult {
    return noticeBoard(this.notices);
  }
}
