"""`d6table table ...`. These work on the store, whether or not a server has it open."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from d6table_rules.limits import MAX_NAME
from d6table_server.cli.common import (
    DEFAULT_HOST,
    DEFAULT_PORT,
    AsJson,
    Failure,
    StoreOption,
    UrlOption,
    keys_of,
    opened,
    print_json,
    print_links,
)

if TYPE_CHECKING:
    from d6table_server.stores import Listing
    from d6table_server.stores.sqlite import SqliteStore
    from d6table_server.table import Table

app = typer.Typer(help="Create, list and delete tables, and print their links.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(metavar="NAME")]
SERVER_SECONDS = 20


def _listing(store: "SqliteStore", name: str) -> "Listing":
    from d6table_rules.catalog import suggestion

    listings = {each.name.lower(): each for each in store.listings()} | {each.name: each for each in store.listings()}
    if found := listings.get(name.strip()) or listings.get(name.strip().lower()):
        return found
    raise Failure(f"There is no table named {name!r}.{suggestion(name, listings)}")


def _table(store: "SqliteStore", listing: "Listing") -> "Table":
    from d6table_server.hub import load_table

    if table := load_table(store, listing.id):
        return table
    raise Failure(f"The table {listing.name!r} has just been deleted.")


def _show(store: "SqliteStore", table: "Table", url: str | None, *, as_json: bool) -> None:
    if as_json:
        print_json({"table": table.listing.name} | keys_of(table))
    else:
        print_links(table, url or store.note("url") or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}")


@app.command()
def create(
    names: Annotated[list[str], typer.Argument(metavar="NAME...")],
    store: StoreOption = None,
    url: UrlOption = None,
    as_json: AsJson = False,
) -> None:
    """Make empty tables and print their links."""
    from d6table_server.stores import Listing
    from d6table_server.table import Table

    for name in names:
        if not name.strip() or len(name) > MAX_NAME or not name.isprintable():
            raise Failure(f"A table's name is 1 to {MAX_NAME} printable characters, which {name[:MAX_NAME]!r} is not.")
    tables = [Table(Listing.new(name.strip())) for name in names]
    with opened(store, create=True) as opened_store:
        opened_store.create([(table.listing, table.snapshot()) for table in tables])
        for table in tables:
            _show(opened_store, table, url, as_json=as_json)


@app.command("list")
def list_tables(store: StoreOption = None, as_json: AsJson = False) -> None:
    """Print the tables' names."""
    with opened(store) as opened_store:
        for listing in opened_store.listings():
            if as_json:
                print_json({"table": listing.name})
            else:
                print(listing.name)


@app.command()
def links(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None,
    store: StoreOption = None,
    url: UrlOption = None,
    as_json: AsJson = False,
) -> None:
    """Print the links of some tables, or of all."""
    with opened(store) as opened_store:
        for listing in [_listing(opened_store, name) for name in names] if names else opened_store.listings():
            _show(opened_store, _table(opened_store, listing), url, as_json=as_json)


@app.command()
def delete(
    name: Name, store: StoreOption = None, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False
) -> None:
    """Delete a table and its whole history, for good."""
    with opened(store) as opened_store:
        listing = _listing(opened_store, name)
        try:
            yes = yes or typer.confirm(f"Delete {listing.name!r} and its whole history?", err=True)
        except typer.Abort:
            yes = False
        if not yes:
            raise Failure("Nothing was deleted. Answer y, or pass --yes.")
        opened_store.delete(listing.id)
    print(f"Deleted {listing.name}.")


@app.command()
def content(name: Name, file: Annotated[Path, typer.Argument(metavar="FILE")], store: StoreOption = None) -> None:
    """Load house content from a TOML file into a table."""
    import asyncio

    try:
        toml = file.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise Failure(f"{file} is not UTF-8 text, which TOML must be. Save it as UTF-8.") from None
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}.") from None
    with opened(store) as opened_store:
        key = keys_of(_table(opened_store, _listing(opened_store, name)))["gm_key"]
        result = asyncio.run(_as_gm(opened_store, key, "content.load", toml=toml))
    print(f"Loaded {', '.join(result['entries'])}.")


async def _as_gm(store: "SqliteStore", key: str, op: str, **args: Any) -> dict[str, Any]:
    """Only a server writes changes. Use the one that has the store open, or else be one for a moment."""
    import asyncio
    from contextlib import AsyncExitStack

    from d6table_protocol.client import Client, Refusal
    from d6table_server import logs
    from d6table_server.serve import serving
    from d6table_server.stores.sqlite import StoreInUse

    logs.configure("error")
    async with AsyncExitStack() as stack:
        try:
            store.lock()
            address = f"http://{DEFAULT_HOST}:{await stack.enter_async_context(serving(store, DEFAULT_HOST, 0, 0))}"
        except StoreInUse:
            address = store.note("local") or ""
        try:
            async with asyncio.timeout(SERVER_SECONDS), Client(f"{address}/#{key}") as client:
                return await client.command(op, **args)
        except Refusal as refusal:
            raise Failure(refusal) from None
        except (OSError, ValueError):
            raise Failure(f"A server has the store open, and does not answer at {address}.") from None
