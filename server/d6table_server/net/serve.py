"""Starts a server, runs it until a signal, and shuts it down after answering the requests it has accepted."""

import asyncio
import gc
import os
import signal
import socket
import ssl
import sys
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from typing import Any, NamedTuple

import structlog
from websockets.frames import CloseCode

from d6table_rules.catalog.rulebook import rulebook
from d6table_server.http.site import Site
from d6table_server.net import tunnel
from d6table_server.net.connection import Connection, Network, TunnelledConnection
from d6table_server.runtime import metrics
from d6table_server.runtime.hub import Hub
from d6table_server.stores import Store

log = structlog.get_logger()

BACKLOG = 4096
DRAIN_SECONDS, GOODBYE_SECONDS = 3, 1


class CannotListen(Exception):
    pass


class Settings(NamedTuple):
    host: str = "127.0.0.1"
    port: int = 0
    rate: int = 0
    accept_data_loss: bool = False
    tls: ssl.SSLContext | None = None
    metrics: tuple[str, int] | None = None
    url: str | None = None
    """The address that players reach it at, if it is known."""
    share: "Sharing | None" = None


class Sharing(NamedTuple):
    program: str
    on_address: Callable[[str], None]
    """Called whenever the tunnel is ready, since its address is new each time."""


@contextmanager
def _listening(host: str, port: int) -> Iterator[None]:
    try:
        yield
    except UnicodeError:
        raise CannotListen(f"{host!r} is not a host name.") from None
    except OSError as error:
        reason = error.strerror if isinstance(error, socket.gaierror) or not error.errno else os.strerror(error.errno)
        raise CannotListen(f"Cannot listen on {host} port {port}: {reason or error}. Choose another.") from None


@asynccontextmanager
async def serving(
    store: Store, settings: Settings, on_ticket: Callable[[str], None] | None = None
) -> AsyncIterator[int]:
    """Yields the port, which the system picks if given 0. `on_ticket` gets a key that opens the host's page once."""
    hub = Hub(store)
    network = Network(hub, Site(secure=settings.tls is not None, public_url=settings.url), settings.rate)
    store.serve(hub.on_news, accept_data_loss=settings.accept_data_loss)
    async with AsyncExitStack() as stack:
        stack.callback(hub.close)
        stack.callback(network.site.thread.shutdown, cancel_futures=True)
        if settings.metrics:
            with _listening(*settings.metrics):
                gauges = {"tables": hub.rooms.__len__, "connections": network.sockets.all.__len__}
                stack.enter_context(metrics.exposed(*settings.metrics, hub.counters, gauges))
        with _listening(settings.host, settings.port):
            server = await asyncio.get_running_loop().create_server(
                lambda: Connection(network), settings.host, settings.port, backlog=BACKLOG, ssl=settings.tls
            )
        if settings.share:
            # Entered first so that it ends last, once the clients behind it have had their answers.
            await stack.enter_async_context(_shared(network, settings.share))
        stack.push_async_callback(_drain, network)
        stack.callback(server.close)
        for task in (network.sockets.sweep(), hub.check_tables()):
            stack.callback(asyncio.create_task(task).cancel)
        if on_ticket:
            on_ticket(network.host.new_ticket())
        yield server.sockets[0].getsockname()[1]


@asynccontextmanager
async def _shared(network: Network, share: Sharing) -> AsyncIterator[None]:
    def on_address(address: str | None) -> None:
        network.site.public_url = address
        if address:
            share.on_address(address)

    loop = asyncio.get_running_loop()
    server = await loop.create_server(lambda: TunnelledConnection(network), tunnel.LOOPBACK, 0, backlog=BACKLOG)
    task = asyncio.create_task(tunnel.keep_open(share.program, server.sockets[0].getsockname()[1], on_address))
    try:
        yield
    finally:
        server.close()
        task.cancel()
        await asyncio.wait([task])


async def _drain(network: Network) -> None:
    """Take no more requests, answer those already accepted, and give clients a moment to read the answers."""
    for connection in network.sockets.all:
        if not connection.transport.is_closing():
            connection.transport.pause_reading()
    await network.hub.drain(DRAIN_SECONDS)
    for connection in list(network.sockets.all):
        connection.close(CloseCode.GOING_AWAY)
    for _ in range(int(GOODBYE_SECONDS / 0.01)):
        if network.sockets.all:
            await asyncio.sleep(0.01)
    for connection in list(network.sockets.all):
        connection.transport.abort()
    await asyncio.sleep(0)
    await network.hub.drain(GOODBYE_SECONDS)


async def until_stopped(on_ready: Callable[[], None]) -> None:
    """`on_ready` is called once the signal handlers are installed."""
    stopped, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda *_: loop.call_soon_threadsafe(stopped.set))
    on_ready()
    await stopped.wait()
    # make passes on a signal that the server has had already. Stopping takes seconds at most, so let it finish.
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)


def tune_interpreter() -> None:
    # Objects loaded by now are never freed, and play makes few reference cycles. Garbage collection stops every table,
    # so its young passes are kept small and its full passes rare.
    gc.freeze()
    gc.set_threshold(4_000, 1, 200)
    # While a worker is busy, the loop waits this long for the interpreter after each of a request's system calls.
    sys.setswitchinterval(0.00005)


def run(main: Coroutine[Any, Any, None]) -> None:
    # Read now, so that the first player does not wait for it and the garbage collector passes over it.
    rulebook()
    tune_interpreter()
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
