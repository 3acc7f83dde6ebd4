import { html, nothing, type ReactiveControllerHost } from "lit";
import { t } from "../base/words.ts";
import { reasonFor } from "../client/client.ts";
import type { Progress, Sending } from "../client/side-connection.ts";

/** One picture on its way to the server: its progress, a way to cancel it, and why it was refused. */
export class Uploading {
  private progress?: Progress;
  private refusal?: string;
  private stop?: AbortController;

  constructor(private readonly host: ReactiveControllerHost) {}

  /** Gives the result if it took. It takes the place of one that is still under way. */
  async run<Result>(send: (how: Sending) => Promise<Result>): Promise<Result | undefined> {
    this.stop?.abort();
    this.stop = new AbortController();
    const { signal } = this.stop;
    const show = (progress?: Progress, refusal?: string) => {
      if (signal.aborted) return;
      [this.progress, this.refusal] = [progress, refusal];
      this.host.requestUpdate();
    };
    show({ stage: "sending", done: 0, of: 1 });
    try {
      const result = await send({ signal, onProgress: show });
      show();
      return result;
    } catch (error) {
      show(undefined, reasonFor(error));
      return undefined;
    }
  }

  get isBusy(): boolean {
    return Boolean(this.progress);
  }

  private readonly cancel = () => {
    this.stop?.abort();
    this.progress = undefined;
    this.host.requestUpdate();
  };

  render() {
    const { progress, refusal } = this;
    if (!progress) return refusal ? html`<p class="refusal" role="alert">${refusal}</p>` : nothing;
    return html`<div class="row">
      <progress class="grow" aria-label=${t("Sending the picture")} value=${progress.done || nothing} max=${progress.of}></progress>
      <button type="button" ?disabled=${progress.stage === "storing"} @click=${this.cancel}>${t("Stop")}</button>
    </div>`;
  }
}

/** A hidden input, to put just after the button that has `choosePicture` as its listener. */
export function pictureInput(take: (file: File) => unknown) {
  const chosen = ({ target }: { target: HTMLInputElement }) => {
    if (target.files?.[0]) take(target.files[0]);
    // A browser says nothing when the file that an input holds is chosen again.
    target.value = "";
  };
  return html`<input type="file" accept="image/png,image/jpeg,image/webp" hidden @change=${chosen} />`;
}

export const choosePicture = ({ currentTarget }: Event): void =>
  ((currentTarget as Element).nextElementSibling as HTMLElement).click();

/** A listener for `drop` and `paste`. It leaves anything but a file to the browser. */
export const onFile = (take: (file: File) => unknown) => (event: DragEvent & ClipboardEvent) => {
  const file = (event.dataTransfer ?? event.clipboardData)?.files[0];
  // A word processor copies a picture of the text beside the text.
  if (!file || event.clipboardData?.types.includes("text/plain")) return;
  event.preventDefault();
  take(file);
};
