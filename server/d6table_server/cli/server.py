"""`d6table serve`."""

import os
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from d6table_server.cli.common import (
    DEFAULT_HOST,
    DEFAULT_PORT,
    Failure,
    StoreOption,
    UrlOption,
    known_url,
    opened,
    print_links,
)

if TYPE_CHECKING:
    import ssl

    from d6table_server.stores import Store

OUTSIDE_ADDRESS = "198.51.100.1"
"""Reserved for documentation, so the route to it is the default one."""
MOST_TABLES_PRINTED = 3
"""With more, their QR codes would push the Host link out of sight."""


def _option(name: str, help: str = "", **more: Any) -> Any:
    return typer.Option(envvar=f"D6TABLE_{name}", help=help, **more)


def _address(host: str, port: int, *, secure: bool) -> str:
    if host in ("0.0.0.0", "::"):
        # A certificate is issued for a host name, but a phone can seldom look one up on a home network.
        host = socket.gethostname() if secure or host == "::" else _address_on_the_network()
    scheme, name = "https" if secure else "http", f"[{host}]" if ":" in host else host
    return f"{scheme}://{name}:{port}"


def _address_on_the_network() -> str:
    """Connecting a datagram socket selects the outgoing interface, and sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((OUTSIDE_ADDRESS, 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()


def _tls(certificate: Path | None, key: Path | None) -> "ssl.SSLContext | None":
    import ssl

    if not certificate:
        if key:
            raise Failure("--tls-key needs --tls-cert.")
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except OSError as error:
        raise Failure(
            f"Cannot use {certificate} and its key, which must be PEM with no passphrase: {error.strerror}."
        ) from None
    return context


def _set_up_store(store: "Store") -> None:
    """Remove what killed imports have left, and give the starter to a store that has never had a table."""
    from d6table_server.stores import StoreError
    from d6table_server.table.starter import create_starter
    from d6table_server.table.unfinished_imports import remove_abandoned

    # Tidying must not keep a server from starting.
    with suppress(StoreError):
        remove_abandoned(store)
    if not store.note("used") and not store.names():
        # Another node that started at the same moment may have made it first.
        with suppress(StoreError):
            create_starter(store)
    if store.names():
        store.set_note("used", "yes")


def _print_links(store: "Store", ids: Iterable[str], url: str, *, qr: bool = False) -> None:
    from d6table_server.hosting import keys_of
    from d6table_server.net.serve import log
    from d6table_server.stores import Damaged
    from d6table_server.table.table import Table

    for id in ids:
        try:
            if table := Table.load(store, id):
                print_links(table, url)
                if qr:
                    _print_qr_code(f"{url}/#{keys_of(table)['invite_key']}")
        except Damaged as damage:
            # The other tables are still served.
            log.error("the store is damaged", error=str(damage))


def _print_qr_code(link: str) -> None:
    import segno

    print("Players can scan this:")
    segno.make(link, micro=False).terminal(compact=True, border=2)


def _announce_tunnel(store: str | None, url: str, *, links: bool) -> None:
    """The server's own connection to the store is in use by now, so this opens another."""
    print(f"Shared at {url} until the server stops. The address is new each time.")
    with opened(store) as another:
        another.set_note("url", url)
        ids = another.names().values()
        if links and 0 < len(ids) <= MOST_TABLES_PRINTED:
            _print_links(another, ids, url, qr=True)
        else:
            print("The host's page and `d6table table links` have each table's links.")


def _print_host_link(store: "Store", url: str, *, replace: bool = False) -> None:
    from d6table_server.hosting import host_key

    print(f"{'Host':<14}{url.rstrip('/')}/#{host_key(store, replace=replace)}")


def _is_at_a_desktop() -> bool:
    has_screen = sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return bool(has_screen) and sys.stdout.isatty() and "SSH_CONNECTION" not in os.environ


def _open_browser(link: str) -> None:
    import threading
    import webbrowser

    # With some browsers this does not return until they are closed.
    threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()


def host_link(
    store: StoreOption = None,
    url: UrlOption = None,
    replace: Annotated[bool, typer.Option("--replace", help="Make a new link, and shut out the old one.")] = False,
) -> None:
    """Print the link to the host's page.

    There tables are made, renamed, backed up, restored and deleted.
    """
    with opened(store) as opened_store:
        _print_host_link(opened_store, url or known_url(opened_store), replace=replace)


def serve(
    host: Annotated[str, _option("HOST", "0.0.0.0 lets other machines in.")] = DEFAULT_HOST,
    port: Annotated[int, _option("PORT", min=0, max=65535)] = DEFAULT_PORT,
    store: StoreOption = None,
    rate_limit: Annotated[
        int, _option("RATE_LIMIT", "Commands a second a seat. 0 turns off all rate limits.", min=0)
    ] = 50,
    url: UrlOption = None,
    share: Annotated[
        bool, typer.Option("--share", envvar="D6TABLE_SHARE", help="Give public https links, through cloudflared.")
    ] = False,
    links: Annotated[bool, _option("LINKS", "Print the Host link and the starter table's links.")] = True,
    browser: Annotated[bool, _option("BROWSER", "Open the host's page, if run at a desktop's terminal.")] = True,
    tls_cert: Annotated[
        Path | None, _option("TLS_CERT", "Serve https with this PEM certificate chain.", exists=True)
    ] = None,
    tls_key: Annotated[
        Path | None, _option("TLS_KEY", "Its private key, if in a file of its own.", exists=True)
    ] = None,
    metrics_port: Annotated[
        int | None, _option("METRICS_PORT", "Serve Prometheus metrics here.", min=1, max=65535)
    ] = None,
    metrics_host: Annotated[str, _option("METRICS_HOST")] = DEFAULT_HOST,
    accept_data_loss: Annotated[
        bool, _option("ACCEPT_DATA_LOSS", "Run on a Redis that may lose answered commands.")
    ] = False,
    log_level: Annotated[Literal["debug", "info", "warning", "error"], _option("LOG_LEVEL")] = "info",
) -> None:
    """Run the server. Its first start makes a table with a scene ready to play."""
    import asyncio

    from d6table_server.net.serve import CannotListen, Settings, Sharing, log, run, serving, until_stopped
    from d6table_server.net.tunnel import TunnelError, find_program
    from d6table_server.runtime import logs
    from d6table_server.table.starter import NAME as STARTER

    def on_tunnel(address: str) -> None:
        asyncio.get_running_loop().run_in_executor(None, partial(_announce_tunnel, store, address, links=links))

    if share and url:
        raise Failure("--share makes up its own address. Leave out --url.")
    try:
        sharing = Sharing(find_program(), on_tunnel) if share else None
    except TunnelError as error:
        raise Failure(error) from None
    metrics = (metrics_host, metrics_port) if metrics_port else None
    settings = Settings(host, port, rate_limit, accept_data_loss, _tls(tls_cert, tls_key), metrics, url, sharing)

    async def main(store: "Store") -> None:
        tickets: list[str] = []
        async with serving(store, settings, tickets.append if browser and _is_at_a_desktop() else None) as bound:
            # Nothing here awaits, so it is done before the first client's table is loaded.
            _set_up_store(store)
            address = url or _address(host, bound, secure=bool(tls_cert))
            # Links to this machine would be passed on by mistake in place of the tunnel's.
            if links and not share and (starter := store.names().get(STARTER)):
                _print_links(store, [starter], address)
            store.set_note("url", address)
            if links:
                _print_host_link(store, address)
            for ticket in tickets:
                _open_browser(f"{address.rstrip('/')}/#{ticket}")
            if share:
                print("Opening a tunnel. Its links will follow in a few seconds.")
            await until_stopped(lambda: log.info("listening", host=host, port=bound, store=store.name))
        log.info("stopped")

    logs.configure(log_level)
    with opened(store, create=True) as opened_store:
        try:
            run(main(opened_store))
        except CannotListen as error:
            raise Failure(error) from None
