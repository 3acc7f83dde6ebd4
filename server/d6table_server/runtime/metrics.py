"""Prometheus metrics. The server increments plain counters, which are read at each scrape."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True)
class Counters:
    changes: int = 0
    commits: int = 0
    commit_seconds: float = 0
    conflicts: int = 0
    failures: int = 0
    dropped: int = 0
    failed_hellos: int = 0


COUNTERS = {
    "changes": "Changes stored by this node",
    "commits": "Trips to the store",
    "commit_seconds": "Time those took",
    "conflicts": "Batches run again because another writer was first",
    "failures": "Batches the store failed on",
    "dropped": "Clients dropped for falling behind",
    "failed_hellos": "Hellos refused for their key",
}


@contextmanager
def exposed(host: str, port: int, counters: Counters, gauges: dict[str, Callable[[], int]]) -> Iterator[None]:
    """Serve the metrics on a port of their own, so that making the game public does not make them public."""
    from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
    from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
    from prometheus_client.registry import Collector

    class Reader(Collector):
        def collect(self) -> Iterator[Any]:
            for name, meaning in COUNTERS.items():
                yield CounterMetricFamily(f"d6table_{name}", meaning, getattr(counters, name))
            for name, read in gauges.items():
                yield GaugeMetricFamily(f"d6table_{name}", f"Open {name}", read())

    registry = CollectorRegistry()
    registry.register(Reader())
    ProcessCollector(registry=registry)
    server, _ = start_http_server(port, host, registry)
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
