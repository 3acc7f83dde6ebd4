"""d6table on its default store, against Colyseus and Socket.IO with none. Takes the number of runs.

The server has one core and the load generator another. For Linux, with `cc` and Node.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

from lines import BINARY, TEXT, Line, hang_up, masked
from load import COMMAND, DAMAGE, new_tables, play, seat_table
from measuring import cpu_seconds, print_table, resident_kib
from msgspec import msgpack

from support.programs import accepts, free_port, wait_for
from support.server import Server

HERE = Path(__file__).parent
*_, SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))
SECONDS = 1.5
CROWDS = {
    (200, 8): {"tables-sat5": (5, 0), "tables-sat1": (1, 0), "tables-1000/s": (0, 1000)},
    (1, 2006): {"arena-sat5": (5, 0)},
}
"""Tables and clients at each: commands in flight at a table, or else commands a second in all."""
IDLE = 625, 8


def pin():
    os.sched_setaffinity(0, {SERVER_CORE})


class D6table:
    name, warm_up, frame = "d6table", 0.3, DAMAGE

    @contextmanager
    def running(self, tables):
        with tempfile.TemporaryDirectory() as folder:
            server = Server(folder, "--rate-limit", "0")
            self.keys, self.port = new_tables(server.store, tables), server.start(preexec_fn=pin).port
            try:
                yield server.process.pid
            finally:
                server.stop()

    def table(self, number, size):
        return seat_table([self.port], self.keys[number], size)


class Peer:
    warm_up = 1.5
    """For Node's compiler."""
    options = ()

    @contextmanager
    def running(self, tables):
        self.port = free_port()
        command = ["node", HERE / "peers" / self.script, str(self.port), *self.options]
        env = os.environ | {"NODE_ENV": "production"}
        with subprocess.Popen(command, env=env, preexec_fn=pin) as process:
            try:
                wait_for(lambda: accepts(self.port), self.name)
                yield process.pid
            finally:
                process.kill()

    def table(self, number, size):
        return [self.join({"table": f"t{number}", "seat": seat}) for seat in range(size)]


class Colyseus(Peer):
    name, script = "Colyseus", "colyseus.js"
    frame = masked(BINARY, b"\x0d" + msgpack.encode("command") + msgpack.encode(COMMAND))

    def join(self, who):
        with closing(HTTPConnection("127.0.0.1", self.port)) as http:
            way = f"joinById/{who['table']}" if who["seat"] else "create/table"
            http.request("POST", f"/matchmake/{way}", json.dumps(who), {"Content-Type": "application/json"})
            seat = json.load(http.getresponse())
        line = Line(self.port, f"/{seat['processId']}/{seat['roomId']}?sessionId={seat['sessionId']}").opened()
        line.write(masked(BINARY, bytes(line.frame()[:1])))
        return line


class OneView(Colyseus):
    """A game with no secrets, where the GM gets everyone else's update."""

    name, options = "Colyseus, one view", ("--one-view",)


class SocketIO(Peer):
    name, script = "Socket.IO", "socketio.js"
    frame = masked(TEXT, b"420" + json.dumps(["command", COMMAND], separators=",:").encode())

    def join(self, who):
        line = Line(self.port, "/socket.io/?EIO=4&transport=websocket").opened()
        line.frame()
        line.write(masked(TEXT, b"40" + json.dumps(who).encode()))
        line.frame()
        return line


@contextmanager
def seated(server, tables, size):
    lines = [line for number in range(tables) for line in server.table(number, size)]
    time.sleep(0.3)
    try:
        yield lines
    finally:
        hang_up(lines)


def loaded(server, tables, size):
    """Yields each scenario's figures."""
    with server.running(tables) as pid, seated(server, tables, size) as lines:
        play(lines, size, server.frame, server.warm_up, 5)
        for scenario, (in_flight, rate) in CROWDS[tables, size].items():
            cpu, started = cpu_seconds(pid), time.perf_counter()
            count = len(waits := play(lines, size, server.frame, SECONDS, in_flight, rate))
            if not rate:
                yield f"`{scenario}`, commands a second", count / (time.perf_counter() - started)
            yield f"`{scenario}`, CPU µs a command", (cpu_seconds(pid) - cpu) / count * 1e6
            if rate:
                cuts = statistics.quantiles(waits, n=100)
                yield f"`{scenario}`, median ms", cuts[49] * 1000
                yield f"`{scenario}`, 99th percentile ms", cuts[98] * 1000


def idle(server):
    with server.running(IDLE[0]) as pid:
        time.sleep(0.3)
        before = resident_kib(pid)
        with seated(server, *IDLE) as lines:
            yield "`rss-5000`, KiB a connection", (resident_kib(pid) - before) / len(lines)


def main(runs="3"):
    os.sched_setaffinity(0, {LOAD_CORE})
    samples = defaultdict(lambda: defaultdict(list))
    servers = D6table(), Colyseus(), SocketIO(), OneView()
    # Turn about, so that noise falls on all alike.
    turns = [(each, loaded(each, *crowd)) for _ in range(int(runs)) for crowd in CROWDS for each in servers]
    for server, figures in turns + [(each, idle(each)) for each in servers]:
        for what, value in figures:
            samples[what][server.name].append(value)
    rows = []
    for what, by_server in samples.items():
        ours, *theirs, one_view = map(statistics.median, by_server.values())
        ratio = ours / max(theirs) if "a second" in what else min(theirs) / ours
        rows.append([what, ours, *theirs, f"{ratio:.2f}x", one_view])
    print_table(["", *(each.name for each in servers[:-1]), "Against the better", OneView.name], rows)


if __name__ == "__main__":
    main(*sys.argv[1:])
