import type { ReactiveControllerHost } from "lit";
import type { Table } from "../../base/table.ts";
import { reasonFor } from "../../client/client.ts";
import type { MapImported } from "../../generated/schema.ts";
import { type Progress, upload } from "../../pictures/upload.ts";

interface Attempt {
  name: string;
  encounter?: string;
  cancel: AbortController;
  progress?: Progress;
  note?: string;
  refusal?: string;
  loaded?: MapImported;
}

/** The file that this page is loading, or loaded last. It outlives the components that show it. */
class Loading {
  attempt?: Attempt;
  private readonly hosts = new Set<ReactiveControllerHost>();

  /** Draws the host again after every change, for as long as it is on the page. */
  showIn(host: ReactiveControllerHost): void {
    host.addController({ hostConnected: () => this.hosts.add(host), hostDisconnected: () => this.hosts.delete(host) });
  }

  async start({ client, encounter }: Table, file: File): Promise<void> {
    this.cancel();
    const cancel = new AbortController();
    const attempt: Attempt = { name: file.name, encounter, cancel };
    const change = (fields: Partial<Attempt>) => {
      Object.assign(attempt, fields);
      for (const host of this.hosts) host.requestUpdate();
    };
    this.attempt = attempt;
    change({ progress: { stage: "sending", done: 0, of: file.size } });
    const onProgress = (progress: Progress) => change({ progress, note: progress.note });
    try {
      const loaded = await upload(client, file, { kind: "map", encounter, onProgress, signal: cancel.signal });
      change({ progress: undefined, loaded: loaded });
    } catch (error) {
      change({ progress: undefined, note: undefined, refusal: reasonFor(error) });
    }
  }

  cancel(): void {
    this.attempt?.cancel.abort();
  }
}

export const loading = new Loading();
