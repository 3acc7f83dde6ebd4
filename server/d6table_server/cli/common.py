"""Options and output that subcommands share."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from d6table_server.stores.sqlite import SqliteStore
    from d6table_server.table import Table

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8766

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, a line for each result.")]
StoreOption = Annotated[
    str | None,
    typer.Option(envvar="D6TABLE_STORE", metavar="FILE", help="The SQLite file. [default: in your data folder]"),
]
UrlOption = Annotated[
    str | None, typer.Option(envvar="D6TABLE_URL", help="The address players reach the server at, for links.")
]


class Failure(Exception):
    """Printed as one line, with exit status 2."""


def print_json(value: object) -> None:
    import orjson

    print(orjson.dumps(value).decode())


@contextmanager
def opened(store: str | None, *, create: bool = False) -> Iterator["SqliteStore"]:
    from platformdirs import user_data_path

    from d6table_server.stores.sqlite import SqliteStore

    if store and "://" in store:
        raise Failure("--store takes the path of an SQLite file. This version has no other kind of store.")
    path = Path(store).expanduser() if store else user_data_path("d6table", appauthor=False) / "d6table.db"
    if not create and not path.exists():
        raise Failure(f"There is no store at {path}. `d6table serve` or `d6table table create` makes one.")
    with closing(SqliteStore(path)) as opened_store:
        yield opened_store


def keys_of(table: "Table") -> dict[str, str]:
    from d6table_rules.records import GM, INVITE, SPECTATOR, Seat

    return {f"{id}_key": table.keys.of(table.state.maps[Seat][id]) for id in (GM, INVITE, SPECTATOR)}


def print_links(table: "Table", url: str) -> None:
    print(table.listing.name)
    for who, key in zip(("GM", "Players", "Spectators"), keys_of(table).values(), strict=True):
        print(f"  {who:<12}{url.rstrip('/')}/#{key}", flush=True)
