"""Shares a rehearsal's fights among worker processes, and gives them back in order."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator
from contextlib import suppress
from math import ceil
from threading import Lock

from d6table_rules.tactics.rehearsal import Fight
from d6table_rules.tactics.rehearsal_scene import Scene
from d6table_rules.values.refusal import AgainstRules

WORKER = "d6table_server.rehearsals.worker"
FIGHTS_WORTH_A_WORKER = 20
"""Starting one costs about as much as playing this many."""
NICENESS = 10
ENVIRONMENT = {
    # numpy would otherwise set memory aside for a thread on each core.
    "OPENBLAS_NUM_THREADS": "1",
    # Every process then goes through a set in the same order.
    "PYTHONHASHSEED": "0",
}


class WorkerDied(Exception):
    def __init__(self) -> None:
        super().__init__("A process that plays the fights ended early, from a fault or for want of memory.")


def _start_worker() -> "subprocess.Popen[bytes]":
    """At low priority, and in a group of its own, since Ctrl-C is for the parent.

    A session of its own would not do: Linux shares the CPU equally among sessions, whatever their niceness.
    """
    # -P keeps the current folder off the import path.
    command, env, pipe = [sys.executable, "-P", "-m", WORKER], os.environ | ENVIRONMENT, subprocess.PIPE
    if sys.platform == "win32":
        flags = subprocess.BELOW_NORMAL_PRIORITY_CLASS | subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, creationflags=flags)
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env, process_group=0)
    os.setpriority(os.PRIO_PROCESS, process.pid, os.getpriority(os.PRIO_PROCESS, 0) + NICENESS)
    return process


class Workers:
    """Processes for one rehearsal. A pool's workers could not be stopped halfway, and would keep their memory."""

    def __init__(self, scene: Scene, seed: int, fights: int, count: int | None = None) -> None:
        """`count` is one for each core, unless given."""
        self._scene, self._seed, self._numbers = scene, seed, range(fights)
        self._count = min(count or min(os.cpu_count() or 1, ceil(fights / FIGHTS_WORTH_A_WORKER)), fights)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._lock, self._stopped = Lock(), False

    def fights(self) -> Generator[Fight, None, None]:
        """It blocks for each, and ends early after `stop`. Close it to end the processes."""
        try:
            for _ in range(self._count):
                with self._lock:
                    if self._stopped:
                        return
                    self._processes.append(_start_worker())
            for place, process in enumerate(self._processes):
                assert process.stdin
                pickle.dump((self._seed, self._numbers[place :: self._count], self._scene), process.stdin)
                process.stdin.flush()
            for number in self._numbers:
                output = self._processes[number % self._count].stdout
                assert output
                if isinstance(fight := pickle.load(output), str):
                    raise AgainstRules(f"The fight cannot be played: {fight}")
                yield fight
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            if not self._stopped:
                raise WorkerDied from None
        finally:
            self.stop()
            for process in self._processes:
                # Leaving the block closes its pipes and waits for it.
                with suppress(BrokenPipeError), process:
                    pass
                process.wait()

    def stop(self) -> None:
        """Any thread may call this."""
        with self._lock:
            self._stopped = True
            for process in self._processes:
                process.kill()
