// Colyseus at its fastest: plain broadcasts, with its schema state and patch timer switched off.
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { HEARTBEAT, PORT, Table } from "./table.js";

const oneView = process.argv.includes("--one-view");

class TableRoom extends Room {
  onCreate(options) {
    const table = new Table();
    this.roomId = options.table;
    this.patchRate = null;
    this.onMessage("command", (client, command) => {
      const { update, forGm, done } = table.damage(client.userData, command);
      if (oneView) this.broadcast("update", update);
      else {
        this.gm.send("update", forGm);
        this.broadcast("update", update, { except: this.gm });
      }
      client.send("done", done);
    });
  }

  onJoin(client, options) {
    client.userData = options.seat;
    this.gm ??= client;
  }
}

const server = new Server({ greet: false, transport: new WebSocketTransport({ pingInterval: HEARTBEAT }) });
server.define("table", TableRoom);
await server.listen(PORT, "127.0.0.1");
