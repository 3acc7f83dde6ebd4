import { html, nothing } from "lit";

export const ICONS = {
  zoomIn: "M12 5v14M5 12h14",
  zoomOut: "M5 12h14",
  fit: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  eye: "M2 12s4-7 10-7 10 7 10 7-4 7-10 7S2 12 2 12zm7 0a3 3 0 1 0 6 0 3 3 0 1 0-6 0",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
};

interface Entry {
  label: string;
  icon: string;
  shortcut?: string;
}

/** Its name is written beside it where there is room. With `pressed` it is a switch. */
export function iconButton({ label, icon, shortcut }: Entry, press: () => void, pressed?: boolean, look = "") {
  return html`<button class="icon ${look}" aria-label=${label} aria-pressed=${pressed ?? nothing}
    aria-keyshortcuts=${shortcut ?? nothing} title=${shortcut ? `${label} (${shortcut.toUpperCase()})` : label} @click=${press}>
    <svg viewBox="0 0 24 24" aria-hidden="true"><path d=${icon}></path></svg><span>${label}</span>
  </button>`;
}
