import { decode, encode } from "@msgpack/msgpack";
import type { Message } from "./messages.ts";

/** In milliseconds. */
export interface Timing {
  /** How long the server may be silent before it is pinged, and again before it is given up for dead. */
  quiet: number;
  /** How long it may be silent after a command, before that is shown. */
  slow: number;
  firstRetry: number;
  longestRetry: number;
}

export interface Listener {
  opened(): void;
  received(message: Message): void;
  /** Something was sent, and nothing has come back for a while. */
  slow(): void;
  lost(): void;
}

export type Frame = Uint8Array<ArrayBuffer>;
export const frame = (message: object) => encode(message, { ignoreUndefined: true }) as Frame;

/** A websocket that notices when it has died and dials again until it is closed. */
export class Connection {
  private socket?: WebSocket;
  private timer?: ReturnType<typeof setTimeout>;
  private failures = 0;
  private expecting = false;
  private readonly closing = new AbortController();

  constructor(
    private readonly url: string,
    private readonly timing: Timing,
    private readonly listener: Listener,
  ) {
    const until = { signal: this.closing.signal };
    globalThis.addEventListener?.("online", () => this.wake(), until);
    globalThis.document?.addEventListener("visibilitychange", () => document.hidden || this.wake(), until);
    this.dial();
  }

  send(bytes: Frame): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(bytes);
  }

  /** Notices sooner than a ping would that the link has died. */
  expectAnswer(): void {
    if (this.expecting) return;
    this.expecting = true;
    this.after(this.timing.slow, () => {
      this.after(this.timing.quiet / 2, () => this.redial());
      this.listener.slow();
    });
  }

  close(): void {
    this.closing.abort();
    this.hangUp();
  }

  private dial(): void {
    const socket = new WebSocket(this.url);
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.listener.opened();
    socket.onclose = socket.onerror = () => this.redial();
    socket.onmessage = ({ data }) => {
      const message = decode(data) as Message;
      if (message.type === "welcome") this.failures = 0;
      this.expecting = false;
      this.after(this.timing.quiet, () => this.ping());
      this.listener.received(message);
    };
    this.after(this.timing.quiet, () => this.redial());
  }

  private ping(): void {
    this.send(frame({ type: "ping" }));
    this.after(this.timing.quiet, () => this.redial());
  }

  /** The jitter keeps a restarted server from meeting all its clients at once. */
  private redial(): void {
    this.hangUp();
    const longest = Math.min(this.timing.firstRetry * 2 ** this.failures++, this.timing.longestRetry);
    this.after(longest * (0.5 + Math.random() / 2), () => this.dial());
    this.listener.lost();
  }

  /** A phone that has slept holds either a long wait or a socket that only looks open. */
  private wake(): void {
    if (!this.socket) this.dial();
    else if (this.socket.readyState === WebSocket.OPEN) this.ping();
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    this.expecting = false;
    const socket = this.socket;
    if (!socket) return;
    this.socket = undefined;
    socket.onopen = socket.onmessage = socket.onclose = socket.onerror = null;
    socket.close();
  }

  private after(milliseconds: number, action: () => void): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(action, milliseconds);
  }
}
