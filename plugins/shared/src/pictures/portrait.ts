import { css, html, nothing } from "lit";
import { customElement, property } from "lit/decorators.js";
import { TableElement } from "../base/element.ts";
import { common } from "../base/styles.ts";
import { t } from "../base/words.ts";
import { badge, badgeStyles } from "../emblems/badge.ts";
import { upload } from "./upload.ts";
import { choosePicture, onFile, pictureInput, Uploading } from "./uploading.ts";

/** Gives a thing a portrait, or takes it away. */
@customElement("d6-portrait")
export class Portrait extends TableElement {
  static override styles = [
    common,
    badgeStyles,
    css`
      .face {
        margin: auto;
        font-size: 160px;
      }
      .row {
        justify-content: center;
      }
      small {
        text-align: center;
      }
    `,
  ];

  @property() subject = "";
  private readonly uploading = new Uploading(this);

  private readonly take = (file: File) => {
    const { client, encounter } = this.table;
    this.uploading.run((how) => upload(client, file, { kind: "portrait", thing: this.subject, encounter, ...how }));
  };

  override render() {
    const { table, take } = this;
    const thing = table.thing(this.subject);
    if (!thing) return nothing;
    const unshown = thing.mask || thing.concealed;
    return html`<div class="stack" @dragover=${(event: Event) => event.preventDefault()} @drop=${onFile(take)}>
      ${badge(table, thing)} ${this.uploading.render()}
      <div class="row">
        <button class="primary" @click=${choosePicture}>${t("Choose a picture")}</button>${pictureInput(take)}
        ${thing.portrait && this.commandButton(t("Remove the portrait"), "portrait.set", { thing: thing.id })}
      </div>
      <small>
        ${t("Or drop one here: PNG, JPEG or WebP. It is cut square, and is the token too.")}
        ${unshown ? t("Others do not see it through a mask or concealment.") : nothing}
      </small>
    </div>`;
  }
}
