"""Options and output that subcommands share."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

if TYPE_CHECKING:
    from d6table_server.stores import Store
    from d6table_server.table.table import Table

DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8766

TableName = Annotated[str, typer.Argument(metavar="TABLE")]
TableNames = Annotated[list[str] | None, typer.Argument(metavar="[TABLE]...")]
File = Annotated[Path, typer.Argument(metavar="FILE")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, a line for each result.")]
StoreOption = Annotated[
    str | None,
    typer.Option(
        envvar="D6TABLE_STORE",
        metavar="FILE|URL",
        help="An SQLite file, or redis://... [default: a file in your data folder]",
    ),
]


class Failure(Exception):
    """Printed as one line, with exit status 2."""


def _checked_url(url: str | None) -> str | None:
    if url and not re.fullmatch(r"https?://[^\s/?#]+[^\s?#]*", url, re.IGNORECASE):
        # It is not repeated, since it may be a whole link with its key.
        raise Failure("--url takes an address such as http://192.168.1.20:8766, with no ? or # in it.")
    return url


UrlOption = Annotated[
    str | None,
    typer.Option(
        envvar="D6TABLE_URL", callback=_checked_url, help="The address players reach the server at, for links."
    ),
]


def print_json(value: object) -> None:
    import orjson

    print(orjson.dumps(value).decode())


@contextmanager
def opened(store: str | None, *, create: bool = False) -> Iterator["Store"]:
    with closing(_open(store, create)) as opened_store:
        yield opened_store


def is_redis(store: str | None) -> bool:
    return (store or "").startswith(("redis://", "rediss://"))


def sqlite_path(store: str | None) -> Path:
    from platformdirs import user_data_path

    if store and "://" in store:
        raise Failure("--store takes the path of an SQLite file, or a redis:// or rediss:// address.")
    return Path(os.path.expanduser(store)) if store else user_data_path("d6table", appauthor=False) / "d6table.db"  # noqa: PTH111


def existing(path: Path) -> Path:
    if not path.exists():
        raise Failure(f"There is no store at {path}. `d6table serve` or `d6table table create` makes one.")
    return path


def _open(store: str | None, create: bool) -> "Store":
    import structlog

    from d6table_server.runtime import logs

    if not structlog.is_configured():
        # Unconfigured, it would write into an export on stdout.
        logs.configure("info")
    if store and is_redis(store):
        from d6table_server.stores.redis import RedisStore

        return RedisStore(store)

    from d6table_server.stores.sqlite import SqliteStore

    path = sqlite_path(store)
    return SqliteStore(path if create else existing(path))


def table_named(store: "Store", name: str) -> "Table":
    from d6table_server.table.table import Table

    if table := Table.load(store, id_of(store, name)):
        return table
    raise Failure(f"The table {name!r} has just been deleted.")


def id_of(store: "Store", name: str) -> str:
    from d6table_rules.catalog.rulebook import suggestion

    ids = store.names()
    if found := [id for each, id in ids.items() if each.casefold() == name.strip().casefold()]:
        return found[0]
    raise Failure(f"There is no table named {name!r}.{suggestion(name, ids)}")


def id_among(names: Mapping[str, str], given: str, kind: str) -> str:
    """`given` is an id or a name. `names` is by id."""
    from d6table_rules.catalog.rulebook import suggestion

    if given in names:
        return given
    ids = [id for id, name in names.items() if name.casefold() == given.strip().casefold()]
    if len(ids) > 1:
        raise Failure(f"Several {kind}s have that name. Give one of their ids: {', '.join(ids)}.")
    if not ids:
        raise Failure(f"There is no {kind} {given!r}.{suggestion(given, [*names, *names.values()])}")
    return ids[0]


def encounter_id(table: "Table", given: str | None) -> str | None:
    from d6table_rules.model.records import Encounter

    names = {each.id: each.name for each in table.state.all(Encounter)}
    return None if given is None else id_among(names, given, "encounter")


def ids_of(store: "Store", names: list[str] | None) -> dict[str, str]:
    """The ids of the named tables, or of all, by name."""
    return {name: id_of(store, name) for name in names} if names else store.names()


def as_gm(store: "Store", name: str, op: str, **args: object) -> dict[str, Any]:
    """Run one op directly on the store. A running server applies the change as it would another node's."""
    import secrets
    import time

    from msgspec import Raw, msgpack

    from d6table_protocol.messages import Command
    from d6table_rules.model.records import GM, Seat
    from d6table_server.stores import Behind, Head, StoreError
    from d6table_server.table.registry import QUERIES

    table, command = table_named(store, name), Command(secrets.token_hex(), op, Raw(msgpack.encode(args)))
    while True:
        gm = table.state.maps[Seat][GM]
        answer = table.query(gm, command) if op in QUERIES else table.command(gm, command, time.time())
        (outcome,) = store.append([table.next_append(starved=True)])
        if type(outcome) is Head:
            return answer(store) if callable(answer) else dict(msgpack.decode(answer)["result"])
        if type(outcome) is not Behind:
            raise outcome if isinstance(outcome, StoreError) else Failure(f"The table was {outcome} just now.")
        table.rewind()
        table.catch_up(*outcome)


@contextmanager
def reading(file: Path) -> Iterator[TextIO]:
    try:
        with file.open(encoding="utf-8-sig") as text:
            yield text
    except UnicodeDecodeError:
        if file.suffix == ".db":
            raise Failure(f"{file} is a copy of a whole store. `d6table backup restore` puts that back.") from None
        raise Failure(f"{file} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise Failure(f"Cannot read {file}: {error.strerror}.") from None


def known_url(store: "Store") -> str:
    """Where a server on this store was last reached."""
    return store.note("url") or f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"


def print_links(table: "Table", url: str) -> None:
    from d6table_server.hosting import keys_of

    print(table.listing.name)
    for who, key in zip(("GM", "Players", "Spectators"), keys_of(table).values(), strict=True):
        print(f"  {who:<12}{url.rstrip('/')}/#{key}", flush=True)
