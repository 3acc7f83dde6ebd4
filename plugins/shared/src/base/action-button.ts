import { html, nothing } from "lit";
import { currentPress } from "./press.ts";

/** One that the server would refuse keeps its place, greyed out. It still takes a tap, since a phone shows no tooltip. */
export function actionButton(label: string, refused: string | undefined, press: () => unknown, look = "small") {
  const explain = ({ target }: Event) => {
    currentPress()?.shield();
    target?.dispatchEvent(
      new CustomEvent("d6-sent", { detail: Promise.resolve(refused), bubbles: true, composed: true }),
    );
  };
  return html`<button class=${look} aria-disabled=${refused ? "true" : nothing} title=${refused ?? nothing}
    @click=${refused ? explain : press}>${label}</button>`;
}
