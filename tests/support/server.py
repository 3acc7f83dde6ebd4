"""A real `d6table serve` process on a loopback port of its own."""

import json
import os
import re
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import closing
from pathlib import Path

from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.starter import create_starter
from d6table_server.table.starter_scenes import CAST
from support.forking import Forked, run_forked

D6TABLE = str(Path(sys.executable).with_name("d6table"))
LOOPBACK = urllib.request.build_opener(urllib.request.ProxyHandler({}))
"""Opens a URL with no proxy, whatever the environment says."""


def _may_fork(program, options):
    """A benchmark, or a test of how the program starts, gets a process that begins from nothing."""
    return not options and program == (D6TABLE,) and "PYTEST_CURRENT_TEST" in os.environ


def cli(*args, check=True, program=(D6TABLE,), **options):
    """Runs a command to its end. It has nothing to read, unless the options for `subprocess.run` give it something."""
    if _may_fork(program, options):
        done = run_forked(args)
    else:
        options.setdefault("input", "")
        done = subprocess.run([*program, *map(str, args)], capture_output=True, text=True, timeout=120, **options)
    assert not check or done.returncode == 0, done.stderr
    return done


class Server:
    """It keeps its port and its store across restarts. An empty store gets the starter table.

    Most tests want the raid's people without its map, and that is what a store of the server's own gets by default.
    """

    def __init__(self, folder, *options, store=None, program=(D6TABLE,), whole_raid=False):
        self.folder, self.options, self.program = Path(folder), options, program
        self.store, self.port, self.process = store or self.folder / "store.db", 0, None
        self.folder.mkdir(exist_ok=True)
        self.seeds_store = not (store or whole_raid) and program == (D6TABLE,)

    def start(self, **popen):
        if self.seeds_store and not self.store.exists():
            with closing(SqliteStore(self.store)) as store:
                create_starter(store, CAST)
        self.process = self._run(["serve", "--port", str(self.port), *self.options], "out", "err", **popen)
        while not (
            listening := [
                line for line in self.err.splitlines(keepends=True) if '"listening"' in line and line.endswith("\n")
            ]
        ):
            assert self.process.poll() is None, self.err
            time.sleep(0.02)
        self.port = json.loads(listening[0])["port"]
        return self

    def _run(self, args, out, err, **popen):
        args, out, err = [*args, "--store", self.store], self.folder / out, self.folder / err
        with out.open("w") as stdout, err.open("w") as stderr:
            if not _may_fork(self.program, popen):
                return subprocess.Popen([*self.program, *args], stdout=stdout, stderr=stderr, **popen)
        return Forked(args, out, err)

    def _ask(self, *args):
        return json.loads(cli(*args, "--json", "--store", self.store, program=self.program).stdout.splitlines()[0])

    def stop(self, how=signal.SIGKILL):
        self.process.send_signal(how)
        return self.process.wait(30)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()

    @property
    def out(self):
        return (self.folder / "out").read_text()

    @property
    def err(self):
        return (self.folder / "err").read_text()

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    @property
    def printed_keys(self):
        """The starter table's `gm`, `invite` and `spectator` keys, as the server printed them when it started."""
        return {seat: key for key, seat in re.findall(r"#(\w+\.(gm|invite|spectator)\.\S+)", self.out)}

    def keys(self, *name):
        """`gm_key`, `invite_key` and `spectator_key` of the named table, or of the first."""
        return self._ask("table", "links", *name)

    def create(self, name):
        return self._ask("table", "create", name)

    def link(self, key):
        return f"{self.url}#{key}"
