import { css, html, nothing } from "lit";
import "../base/markdown.ts";
import type { Resolver } from "../base/markdown.ts";
import type { Topic } from "./topic.ts";

export const articleStyles = css`
  .text {
    font-family: var(--d6-prose);
    line-height: 1.55;
    white-space: pre-line;
  }
  .text + .facts {
    color: var(--d6-muted);
    font-size: 12.5px;
    margin-top: 4px;
  }
`;

/** A topic's text and figures. */
export const article = ({ page, text, facts }: Topic, link?: Resolver) =>
  page
    ? html`<d6-markdown .text=${text} .link=${link}></d6-markdown>`
    : html`${text ? html`<p class="text">${text}</p>` : nothing}${facts ? html`<p class="facts">${facts}</p>` : nothing}`;
