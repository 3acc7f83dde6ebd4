import { html } from "lit";
import { customElement } from "lit/decorators.js";
import { TableElement } from "./element.ts";
import { line, presenceTag, tag } from "./readouts.ts";
import { common } from "./styles.ts";
import { t } from "./words.ts";

/** Every seat, who it plays, and whether it is online. */
@customElement("d6-presence")
export class Presence extends TableElement {
  static override styles = common;

  override render() {
    const { client, state, characters } = this.table;
    const seat = ({ id, name }: { id: string; name: string }) => {
      const online = client.presence.seats.includes(id);
      const played = characters.filter(({ owners }) => owners?.includes(id)).map((each) => each.name);
      return line(name, played.join(", "), presenceTag(online));
    };
    const seats = Object.values(state.seats).filter(({ role }) => role !== "spectator");
    return html`<ul class="lines">
      ${seats.map(seat)}${line(t("Spectators"), "", tag(t("{count} watching", { count: client.presence.spectators })))}
    </ul>`;
  }
}
