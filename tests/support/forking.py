"""Runs `d6table` in a process forked from one that has imported it already, which saves a second each time."""

import multiprocessing
import os
import signal
import sys
from functools import cache
from multiprocessing import forkserver
from pathlib import Path
from subprocess import CompletedProcess
from tempfile import NamedTemporaryFile
from unittest.mock import patch


@cache
def _context():
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["support.preloaded"])
    # Before Python 3.12.8 the fork server is not given this process's import path.
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1])):
        forkserver.ensure_running()
    return context


def _run(args, environment, out, err):
    from d6table_server.cli import main

    for stream, path in ((sys.stdout, out), (sys.stderr, err)):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), stream.fileno())
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["d6table", *args]
    main()


class Forked:
    """As much of `subprocess.Popen` as the tests use. `out` and `err` are the paths of files that exist."""

    def __init__(self, args, out, err):
        self._process = _context().Process(target=_run, args=(list(map(str, args)), dict(os.environ), out, err))
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, which):
        if self.poll() is None:
            os.kill(self.pid, which)

    def wait(self, timeout=None):
        self._process.join(timeout)
        assert self.poll() is not None, "it is still running"
        return self.poll()


def run_forked(args):
    """As `subprocess.run` with its output captured as text."""
    with NamedTemporaryFile("r", encoding="utf-8") as out, NamedTemporaryFile("r", encoding="utf-8") as err:
        process = Forked(args, out.name, err.name)
        try:
            return CompletedProcess(args, process.wait(120), out.read(), err.read())
        finally:
            process.send_signal(signal.SIGKILL)
