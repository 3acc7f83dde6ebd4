"""The list of tables: one hash, from each name in lower case to the name and the table's id."""

from collections.abc import Sequence
from typing import Any

from msgspec import DecodeError, json

from d6table_server.stores import Listing
from d6table_server.stores.redis import scripts
from d6table_server.stores.redis.table import RedisTable, keys_of

KEY = "d6table:{tables}:names"


def entry_of(listing: Listing) -> tuple[str, bytes]:
    return listing.name.casefold(), json.encode([listing.name, listing.id])


def add(redis: Any, listings: Sequence[Listing]) -> str | None:
    """Add them all, or else none. Returns the name that is taken, if one is."""
    values = [value for each in listings for value in entry_of(each)]
    taken: int = redis.eval(scripts.LIST, 1, KEY, *values)
    return listings[taken - 1].name if taken else None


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
