import { createServer } from "node:http";
import { Server } from "socket.io";
import { HEARTBEAT, PORT, Table } from "./table.js";

const tables = {};
const io = new Server(createServer().listen(PORT, "127.0.0.1"), { transports: ["websocket"], pingInterval: HEARTBEAT });

io.on("connection", (socket) => {
  const { table: name, seat } = socket.handshake.auth;
  const table = (tables[name] ??= new Table());
  socket.join(seat ? name : `${name} gm`);
  socket.on("command", (command, answer) => {
    const { update, forGm, done } = table.damage(seat, command);
    io.to(`${name} gm`).emit("update", forGm);
    io.to(name).emit("update", update);
    answer(done);
  });
});
