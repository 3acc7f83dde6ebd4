import { css, html } from "lit";

export const switchStyles = css`
  .stack {
    gap: 4px;
  }
  .tick {
    gap: 12px;
    padding: 6px 12px;
  }
  small {
    display: block;
  }
`;

/** A tick box that takes effect at once, and springs back if `set` says that it did not take. */
export function switchFor(name: string, note: string, on: boolean, set: (on: boolean) => Promise<boolean>) {
  const flip = async (event: Event) => {
    const box = event.target as HTMLInputElement;
    if (!(await set(box.checked))) box.checked = on;
  };
  return html`<label class="tick">
    <input type="checkbox" .checked=${on} @change=${flip} />
    <span>${name} <small>${note}</small></span>
  </label>`;
}
