/** Links in what people write. */

import { html } from "lit";

/** A seat's key is in the page's address, so a link neither replaces the page nor tells where it came from. */
export const NEW_TAB = { target: "_blank", rel: "noopener noreferrer" };

export const isWebAddress = (address: string): boolean => /^https?:\/\/[^\s/?#]/i.test(address);

/** A bracket belongs to the address only as one of a pair, and the sentence's punctuation does not. */
const ADDRESS =
  /\b(https?:\/\/(?:[^\s<>"“”()\p{C}]*\([^\s<>"“”()\p{C}]*\))*(?:[^\s<>"“”()\p{C}]*[^\s<>"“”()\p{C}.,;:!?'’*\]])?)/iu;

/** The text as it was typed, in which web addresses can be clicked. */
export const withLinks = (text: string) =>
  text
    .split(ADDRESS)
    .map((part, index) =>
      index % 2 && isWebAddress(part)
        ? html`<a href=${part} target=${NEW_TAB.target} rel=${NEW_TAB.rel}>${part}</a>`
        : part,
    );
