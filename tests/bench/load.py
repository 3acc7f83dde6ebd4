"""Tables of clients, and the generator that keeps them busy. For Linux, with `cc`."""

import ctypes
import itertools
import json
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import measuring  # noqa: F401
from lines import join, request
from msgspec import msgpack

from support.server import cli

COMMAND = {"id": "^A00000000", "args": {"target": "cop", "dice": "6D", "label": "^U00000000"}}
DAMAGE = request("damage", COMMAND["args"], id=COMMAND["id"])


def new_tables(address, count):
    return list(
        map(json.loads, cli("table", "create", *range(count), "--json", "--store", address).stdout.splitlines())
    )


def seat_table(ports, keys, size):
    """A GM, five players who share a character, and spectators, dealt out to the ports in turn."""
    ports = itertools.cycle(ports)
    gm = join(next(ports), keys["gm_key"])
    players = [join(next(ports), keys["invite_key"], name=f"Player {seat}") for seat in range(5)]
    owners = [msgpack.decode(each.welcome)["seat"] for each in players]
    gm.do("character.create", id="cop", name="Cop", template="cop", body_points=1_000_000, owners=owners)
    return [gm, *players, *(join(next(ports), keys["spectator_key"]) for _ in range(size - 6))]


@cache
def _compiled():
    with tempfile.TemporaryDirectory() as folder:
        source = Path(__file__).with_suffix(".c")
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", f"{folder}/load.so", source], check=True)
        return ctypes.CDLL(f"{folder}/load.so").play, (ctypes.c_double * (1 << 22))()


def play(lines, size, frame, seconds, in_flight, rate=0):
    """How many seconds each command took. `load.c` says what the arguments mean."""
    run, waits = _compiled()
    sockets = (ctypes.c_int * len(lines))(*(line.socket.fileno() for line in lines))
    load = in_flight, ctypes.c_double(rate), ctypes.c_double(seconds)
    count = run(sockets, len(lines) // size, size, ctypes.create_string_buffer(frame), len(frame), *load, waits)
    assert count > 0, "an update was lost, repeated or out of order"
    return waits[:count]
