"""Has a file read by a worker process, so that a decoder's crash or memory never touches the server."""

import os
import subprocess
import sys
from collections.abc import Callable
from typing import IO

import msgspec

from d6table_rules.values.refusal import Invalid
from d6table_server.pictures import reports
from d6table_server.pictures.reports import Contents, Job, Tile

OnProgress = Callable[[int, int], object]
"""Called with how much is done, and out of how much."""
WORKER = "d6table_server.pictures.worker"
DIED = "The process that reads files was stopped, perhaps for want of memory. Try a smaller picture."


class Reader:
    """One process for one file. A pool's worker could not be stopped halfway, and would keep its memory."""

    def __init__(self, file: IO[bytes], job: Job) -> None:
        self._process = subprocess.Popen(
            # -P keeps the current folder off the import path, and -W a decoder's warnings out of the log.
            [sys.executable, "-P", "-Wignore", "-m", WORKER, msgspec.json.encode(job).decode()],
            stdin=file,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the parent, which then stops the worker.
            start_new_session=True,
            # numpy would otherwise set memory aside for a thread on each core.
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )

    def result(self, on_progress: OnProgress) -> tuple[Contents, list[Tile]]:
        """Blocks until the worker has ended."""
        tiles: list[Tile] = []
        with self._process as process:
            assert process.stdout
            try:
                for report in reports.read(process.stdout):
                    if isinstance(report, Contents):
                        return report, tiles
                    if not isinstance(report, Tile):
                        raise Invalid(report.cause)
                    tiles.append(report)
                    on_progress(len(tiles), report.of)
            finally:
                self.stop()
        raise Invalid(DIED)

    def stop(self) -> None:
        """Any thread may call this."""
        self._process.kill()
