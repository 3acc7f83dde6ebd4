import { decode } from "@msgpack/msgpack";
import { t } from "../base/words.ts";
import type { Client } from "../client/client.ts";
import { frame } from "../client/connection.ts";
import type { SeenMap } from "../client/messages.ts";
import { patched } from "../client/patch.ts";
import type { CastMember, RehearsalReport, SampleLine, WinShares } from "../generated/schema.ts";

export type Winner = keyof WinShares;

export interface Asked {
  encounter?: string;
  fights: number;
  /** How many there are to be of a character, by id. */
  cast: Record<string, number>;
}

export interface Scene {
  seed: number;
  cast: CastMember[];
  map?: SeenMap;
}

export interface Sample {
  winner: Winner;
  lines: SampleLine[];
}

type Message =
  | { type: "waiting" }
  | ({ type: "begun" } & Scene)
  | ({ type: "sample" } & Sample)
  | { type: "report"; report: RehearsalReport; last: boolean }
  | { type: "refused"; message: string };

/** One rehearsal, on a connection of its own, and whatever it has found so far. */
export class Run {
  stage: "starting" | "waiting" | "running" | "finished" | "stopped" = "starting";
  scene?: Scene;
  sample?: Sample;
  report?: RehearsalReport;
  failure?: string;
  private readonly socket: WebSocket;

  constructor(
    client: Client,
    readonly asked: Asked,
    /** The parts of the table's state that it started from. */
    readonly basis: unknown[],
    private readonly onChange: () => void,
  ) {
    this.socket = new WebSocket(`${client.address.replace(/^http/, "ws")}rehearse`);
    this.socket.binaryType = "arraybuffer";
    this.socket.onopen = () => {
      this.socket.send(frame({ type: "hello", version: 1, key: client.key }));
      this.socket.send(frame({ type: "rehearse", ...asked }));
    };
    this.socket.onmessage = ({ data }) => this.receive(decode(data) as Message);
    this.socket.onclose = () => this.stop(t("The connection was lost, so the rehearsal stopped."));
  }

  get isOver(): boolean {
    return this.stage === "finished" || this.stage === "stopped";
  }

  startedFrom(basis: unknown[]): boolean {
    return basis.every((part, place) => part === this.basis[place]);
  }

  stop(failure?: string): void {
    if (this.isOver) return;
    this.stage = "stopped";
    this.failure = failure;
    this.socket.onmessage = null;
    // Closing a socket that has yet to open is an error in the console.
    if (this.socket.readyState === WebSocket.CONNECTING) this.socket.onopen = () => this.socket.close();
    else this.socket.close();
    this.onChange();
  }

  private receive(message: Message): void {
    switch (message.type) {
      case "waiting":
        this.stage = "waiting";
        break;
      case "begun":
        this.stage = "running";
        this.scene = { ...message, map: message.map && patched<SeenMap>(undefined, message.map) };
        break;
      case "sample":
        this.sample = message;
        break;
      case "report":
        this.report = message.report;
        if (message.last) this.stage = "finished";
        break;
      case "refused":
        this.stop(message.message);
    }
    this.onChange();
  }
}
