"""The list of tables: one hash, from each name in lower case to the name and the table's id.

In a cluster no script can write both the list and a table. So a rename adds the new entry, changes the table, and then
removes the old entry. While a table has two entries, the one that agrees with the table counts.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from msgspec import DecodeError, json

from d6table_server.stores import Listing
from d6table_server.stores.redis import scripts
from d6table_server.stores.redis.table import RedisTable, keys_of

KEY = "d6table:{tables}:names"


def _entry(name: str, table: str) -> tuple[str, bytes]:
    return name.casefold(), json.encode([name, table])


def add(redis: Any, listings: Sequence[Listing]) -> str | None:
    """Add them all, or else none. Returns the name that is taken, if one is."""
    values = [value for each in listings for value in _entry(each.name, each.id)]
    taken: int = redis.eval(scripts.LIST, 1, KEY, *values)
    return listings[taken - 1].name if taken else None


def settle(redis: Any, table: str) -> None:
    """Leave a table one entry, with the name that it holds."""
    if saved := RedisTable(redis, table).saved("origin"):
        redis.eval(scripts.LIST_ONLY_AS, 1, KEY, table, *_entry(saved.name, table))


def unsettled(listed: Iterable[tuple[str, str]]) -> list[str]:
    """The tables that are being renamed, or whose rename was killed."""
    return [id for id, count in Counter(id for _, id in listed).items() if count > 1]


def ids_by_name(redis: Any) -> dict[str, str]:
    listed = entries(redis).values()
    doubled = unsettled(listed)
    own = dict(zip(doubled, _own_names(redis, doubled), strict=True))
    return {name: id for name, id in listed if own.get(id, name) == name}


def _decoded(entry: bytes) -> tuple[str, str]:
    try:
        return json.decode(entry, type=tuple[str, str])
    except (DecodeError, UnicodeDecodeError):
        return "", ""


def _own_names(redis: Any, ids: list[str]) -> list[str]:
    pipeline = redis.pipeline(transaction=False)
    for id in ids:
        pipeline.hget(*keys_of(id, "table"), "name")
    return [(name or b"").decode(errors="replace") for name in pipeline.execute()]


def entries(redis: Any) -> dict[bytes, tuple[str, str]]:
    """Each table holds its name too. Where an entry disagrees, the table is looked for among all the keys."""
    listed = {folded: _decoded(entry) for folded, entry in sorted(redis.hgetall(KEY).items())}
    own = _own_names(redis, [id for _, id in listed.values()])
    if doubtful := {folded for folded, name in zip(listed, own, strict=True) if not name or listed[folded][0] != name}:
        ids = [key.decode().partition("{")[2].partition("}")[0] for key in redis.scan_iter("d6table:{*}:table", 1000)]
        for id, name in zip(ids, _own_names(redis, ids), strict=True):
            if (folded := name.casefold().encode()) in doubtful:
                saved = RedisTable(redis, id).saved("origin")
                listed[folded] = saved.name if saved else name, id
    return {folded: entry for folded, entry in listed.items() if entry[1]}
