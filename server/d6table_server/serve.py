"""A server's life: listen, serve until told to stop, then answer what is in hand and close."""

import asyncio
import gc
import os
import signal
import socket
import sys
from collections.abc import AsyncIterator, Coroutine
from contextlib import asynccontextmanager
from typing import Any

import structlog
from websockets.frames import CloseCode

from d6table_server.hub import Hub
from d6table_server.network import Connection, Network
from d6table_server.site import Site
from d6table_server.stores import Store

log = structlog.get_logger()

BACKLOG = 4096


class CannotListen(Exception):
    pass


@asynccontextmanager
async def serving(store: Store, host: str, port: int, rate: int) -> AsyncIterator[int]:
    """Yields the port, which the system picks if given 0."""
    network = Network(Hub(store, rate), Site())
    try:
        server = await asyncio.get_running_loop().create_server(
            lambda: Connection(network), host, port, backlog=BACKLOG
        )
    except OSError as error:
        reason = error.strerror if isinstance(error, socket.gaierror) or not error.errno else os.strerror(error.errno)
        raise CannotListen(
            f"Cannot listen on {host} port {port}: {reason or error}. Choose another --host or --port."
        ) from None
    sweeping = asyncio.create_task(network.sweep())
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        sweeping.cancel()
        server.close()
        for connection in network.connections:
            connection.transport.pause_reading()
        await asyncio.gather(*network.tasks)
        await network.hub.drain()
        for connection in list(network.connections):
            connection.close(CloseCode.GOING_AWAY)
            connection.transport.close()
        await asyncio.sleep(0)
        network.hub.close()


async def until_stopped() -> None:
    stopped, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stopped.set))
    await stopped.wait()


def run(main: Coroutine[Any, Any, None]) -> None:
    # What is loaded by now stays for good, and commands make few cycles: the collector can look less often.
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
    if sys.platform == "win32":
        loop_factory = None
    else:
        import resource

        from uvloop import new_event_loop as loop_factory

        # Each spectator is a file descriptor, and the usual soft limit is 1,024.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (max(soft, 10_240) if hard == resource.RLIM_INFINITY else hard, hard)
        )
    with asyncio.Runner(loop_factory=loop_factory) as runner:
        runner.get_loop().set_exception_handler(
            lambda _, context: log.error(context["message"], exc_info=context.get("exception"))
        )
        runner.run(main)
