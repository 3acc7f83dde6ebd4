"""`d6table serve`."""

import socket
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from d6table_server.cli.common import DEFAULT_HOST, DEFAULT_PORT, Failure, StoreOption, UrlOption, opened, print_links

if TYPE_CHECKING:
    from d6table_server.stores.sqlite import SqliteStore

EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def _address(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _greet(store: "SqliteStore", url: str, *, links: bool) -> None:
    """A store that has never had a table gets the starter, whose links are printed at every start."""
    from d6table_server.hub import load_table
    from d6table_server.starter import starter_table

    if not store.note("starter") and not store.listings():
        starter = starter_table()
        store.create([(starter.listing, starter.snapshot())], starter=starter.listing.id)
    if links and (table := load_table(store, store.note("starter") or "")):
        print_links(table, url)


def serve(
    host: Annotated[str, typer.Option(envvar="D6TABLE_HOST", help="0.0.0.0 lets other machines in.")] = DEFAULT_HOST,
    port: Annotated[int, typer.Option(envvar="D6TABLE_PORT", min=0, max=65535)] = DEFAULT_PORT,
    store: StoreOption = None,
    rate_limit: Annotated[
        int, typer.Option(envvar="D6TABLE_RATE_LIMIT", min=0, help="Commands a second a seat. 0 is no limit.")
    ] = 50,
    url: UrlOption = None,
    links: Annotated[bool, typer.Option(envvar="D6TABLE_LINKS", help="Print the starter table's links.")] = True,
    log_level: Annotated[
        Literal["debug", "info", "warning", "error"], typer.Option(envvar="D6TABLE_LOG_LEVEL")
    ] = "info",
) -> None:
    """Run the server. Its first start makes a table with a scene ready to play."""
    from d6table_server import logs
    from d6table_server.serve import CannotListen, log, run, serving, until_stopped

    async def main(store: "SqliteStore") -> None:
        async with serving(store, host, port, rate_limit) as bound:
            # Nothing here awaits, so it is done before the first client's table is loaded.
            public = url or _address(socket.gethostname() if host in EVERYWHERE else host, bound)
            store.set_note("url", public)
            store.set_note("local", _address(EVERYWHERE.get(host, host), bound))
            _greet(store, public, links=links)
            log.info("listening", host=host, port=bound, store=str(store.path))
            await until_stopped()
        log.info("stopped")

    logs.configure(log_level)
    with opened(store, create=True) as opened_store:
        opened_store.lock()
        try:
            run(main(opened_store))
        except CannotListen as error:
            raise Failure(error) from None
