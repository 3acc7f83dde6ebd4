"""What the benchmarks share. Importing it puts the tests' `support` on the path."""

import os
import resource
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))
resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)


def cpu_seconds(pid):
    return sum(int(each.read_text().split()[0]) for each in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def resident_kib(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1024


def milliseconds(work, *args, **options):
    started = time.perf_counter()
    work(*args, **options)
    return (time.perf_counter() - started) * 1000


def typical(work, repeats=9):
    return statistics.median(milliseconds(work) for _ in range(repeats))


def figure(value):
    if isinstance(value, str):
        return value
    return f"{value:,.{0 if value >= 20 else 1 if value >= 2 else 2}f}"


def print_table(headings, rows):
    lines = [headings, ["---"] * len(headings), *rows]
    print("".join(f"| {' | '.join(map(figure, line))} |\n" for line in lines), flush=True)
