/** One request over a websocket of its own, with or without a file. */
import { decode } from "@msgpack/msgpack";
import { t } from "../base/words.ts";
import { Refusal } from "./client.ts";
import { frame } from "./connection.ts";
import type { Args, Message } from "./messages.ts";

/** Under the 64 KiB that one message may hold. */
const PIECE_BYTES = 60 * 1024;
/** How far sending may run ahead of what the server has confirmed. More would crowd out the table's own connection. */
const WINDOW_BYTES = 1 << 20;
const STALLED_MILLISECONDS = 60_000;

export interface Progress {
  stage: "sending" | "reading" | "storing";
  done: number;
  of: number;
  /** Something about the file that its owner should know. */
  note?: string;
}

export interface Sending {
  file?: Blob;
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

/** `address` is an http one. Resolves with the result, or rejects with a `Refusal`. */
export function askAside(address: string, key: string, request: object, how: Sending = {}): Promise<Args> {
  const { file = new Blob(), onProgress, signal } = how;
  const socket = new WebSocket(address.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  let [sent, stage] = [0, "sending"];
  let sending = Promise.resolve();
  let stalled: ReturnType<typeof setTimeout> | undefined;

  const sendUpTo = async (confirmed: number) => {
    const end = Math.min(confirmed + WINDOW_BYTES, file.size);
    const bytes = new Uint8Array(await file.slice(sent, end).arrayBuffer());
    sent = end;
    for (let start = 0; start < bytes.length && socket.readyState === WebSocket.OPEN; start += PIECE_BYTES) {
      socket.send(bytes.subarray(start, start + PIECE_BYTES));
    }
  };

  return new Promise<Args>((resolve, reject) => {
    const refuse = (code: string, reason: string) => reject(new Refusal(code, reason));
    const lost = () =>
      refuse(
        "unavailable",
        !file.size
          ? t("The server did not answer. Check that it is running, and try again.")
          : stage === "storing"
            ? t("The connection was lost at the last step. If the file has not appeared, load it again.")
            : t("The connection was lost, and nothing was changed. Load the file again."),
      );
    const progress = (report: Progress) => {
      stage = report.stage;
      clearTimeout(stalled);
      onProgress?.(report);
      if (stage !== "sending") return;
      stalled = setTimeout(lost, STALLED_MILLISECONDS);
      sending = sending
        .then(() => sendUpTo(report.done))
        .catch(() => refuse("invalid", t("That file cannot be read.")));
    };
    signal?.addEventListener("abort", () => refuse("withdrawn", t("Nothing was loaded.")));
    socket.onclose = lost;
    socket.onopen = () => {
      socket.send(frame({ type: "hello", version: 1, key }));
      socket.send(frame(request));
    };
    socket.onmessage = ({ data }) => {
      const message = decode(data) as Message | ({ type: "progress" } & Progress);
      if (message.type === "progress") progress(message);
      else if (message.type === "done") resolve(message.result);
      else if (message.type === "refused") refuse(message.code, message.message);
    };
  }).finally(() => {
    clearTimeout(stalled);
    socket.close();
  });
}
