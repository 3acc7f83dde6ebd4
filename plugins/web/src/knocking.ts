import { decode } from "@msgpack/msgpack";
import { frame } from "../../shared/src/client/connection.ts";

/** How things stand for someone with the players' link and no seat yet. */
export interface Knocked {
  /** The names of those who have seats. */
  players?: string[];
  /** The name that this claim is waiting to be let in as. */
  waiting?: string;
  /** The seat's own key, once they are in. */
  key?: string;
  /** Of a refusal. */
  code?: string;
  message?: string;
}

/** Asks for a player's seat, or with no name only looks. Gives nothing if the server does not answer. */
export function knock(key: string, claim: string, name = ""): Promise<Knocked | undefined> {
  const socket = new WebSocket(`${new URL(".", location.href).href.replace(/^http/, "ws")}ws`);
  socket.binaryType = "arraybuffer";
  socket.onopen = () => socket.send(frame({ type: "hello", version: 1, key, claim, rejoin: name }));
  return new Promise((resolve) => {
    socket.onclose = () => resolve(undefined);
    socket.onmessage = ({ data }) => {
      resolve(decode(data) as Knocked);
      socket.close();
    };
  });
}
