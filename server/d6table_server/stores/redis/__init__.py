"""The shared store: any number of nodes on one Redis or Redis Cluster, none of which owns a table.

A table's keys carry its id as hash tag. Its log is a stream, whose entries are numbered by their last change.
"""

import secrets
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from msgspec import DecodeError, json
from redis import ReadOnlyError, Redis, RedisCluster, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException
from redis.retry import Retry

from d6table_server.stores import (
    FORMAT,
    Append,
    Attendance,
    Behind,
    BlobInfo,
    Head,
    Listing,
    OnNews,
    Outcome,
    Stored,
    StoreError,
    between,
    blob_id,
    checked_blob,
    pack,
    unpack,
)
from d6table_server.stores.redis import scripts
from d6table_server.stores.redis.news import Listener

NAMES, NOTES = "d6table:{tables}:names", "d6table:{tables}:notes"
PARTS = "table", "log", "news", "turn", "attendance", "lease", "blobs", "blob_info"
TIMEOUT_SECONDS = 5
ATTENDANCE_SECONDS = 10
DURABLE = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
ACCEPT = "or pass --accept-data-loss"


def _keys(table: str, *parts: str) -> list[str]:
    return [f"d6table:{{{table}}}:{part}" for part in parts]


def _groups(entries: list[Any]) -> list[tuple[int, bytes]]:
    return [(int(id.partition(b"-")[0]), fields[3]) for id, fields in entries]


def _blob_values(blobs: Sequence[bytes]) -> list[str | bytes]:
    return [value for data in blobs for value in (blob_id(data), json.encode([len(data), time.time()]), data)]


class RedisStore:
    shared = True

    def __init__(self, url: str) -> None:
        self.name = "Redis"
        self._node = secrets.token_hex(8)
        self._listeners: dict[str, Listener] = {}
        self._on_news: OnNews = lambda *_: None
        # No retries: after a failure, reading the log shows what was stored. A cluster's pipeline may still send an
        # append twice, and the second is then refused as `Behind`.
        options: dict[str, Any] = {"retry": Retry(NoBackoff(), 0), "protocol": 2}
        options |= {"socket_timeout": TIMEOUT_SECONDS, "socket_connect_timeout": TIMEOUT_SECONDS}
        try:
            parts = urlsplit(url)
            self.name = f"{parts.scheme}://{parts.hostname}:{parts.port or 6379}"
            self._redis: Any = Redis.from_url(url, **options)
            # redis-py passes on whatever follows the `?`, and rejects a wrong option only here.
            pool = self._redis.connection_pool
            if pool.connection_class(**pool.connection_kwargs).encoder.decode_responses:
                raise StoreError("d6table stores bytes. Take decode_responses out of the Redis address.")
        except TypeError:
            raise StoreError(f"An option after the ? is not one that redis-py takes for {self.name}.") from None
        except ValueError:
            raise StoreError("That is not a Redis address. One looks like redis://:password@host:6379/0.") from None
        with self._as_store_error():
            info = self._redis.info()
            if int(str(info["redis_version"]).partition(".")[0]) < 7:
                raise StoreError(f"{self.name} is Redis {info['redis_version']}, and d6table needs 7 or later.")
            self._cluster = bool(info.get("cluster_enabled"))
            if self._cluster:
                self._redis.close()
                self._redis = RedisCluster.from_url(url, **options)

    def _primaries(self) -> list[Any]:
        return (
            [self._redis.get_redis_connection(node) for node in self._redis.get_primaries()]
            if self._cluster
            else [self._redis]
        )

    def serve(self, on_news: OnNews, *, accept_data_loss: bool) -> None:
        self._on_news = on_news
        with self._as_store_error():
            try:
                self._redis.eval(scripts.PUBLISH, 1, *_keys("tables", "news"))
            except ResponseError as error:
                raise StoreError(
                    f"{self.name} must allow scripts, and the channels &d6table:*. It says: {error}"
                ) from None
            for primary in () if accept_data_loss else self._primaries():
                try:
                    settings = primary.config_get(*DURABLE)
                except ResponseError:
                    settings = {}
                if DURABLE.keys() - settings.keys():
                    raise StoreError(
                        f"{self.name} hides its settings, so it may lose answered commands. Allow CONFIG GET, {ACCEPT}."
                    )
                if wrong := [f"{name} {value}" for name, value in DURABLE.items() if settings[name] != value]:
                    raise StoreError(f"{self.name} could lose answered commands. Set {', '.join(wrong)}, {ACCEPT}.")

    def close(self) -> None:
        for listener in self._listeners.values():
            listener.stopped.set()
        for listener in self._listeners.values():
            listener.join()
        self._redis.close()

    def _entries(self) -> dict[bytes, tuple[str, str]]:
        with self._as_store_error():
            return {
                folded: json.decode(entry, type=tuple[str, str])
                for folded, entry in sorted(self._redis.hgetall(NAMES).items())
            }

    def names(self) -> dict[str, str]:
        return dict(self._entries().values())

    def stage(self, table: str, seq: int, changes: list[bytes]) -> None:
        with self._as_store_error():
            self._redis.xadd(*_keys(table, "log"), {"tag": "", "changes": pack(changes)}, id=f"{seq}-0")

    def create(self, tables: Sequence[tuple[Listing, int, bytes]]) -> None:
        """A table is unreachable until it is in `NAMES`. One script adds them all, so all are created or none."""
        with self._as_store_error():
            pipeline, entries = self._redis.pipeline(transaction=False), []
            for listing, seq, snapshot in tables:
                fields = {"format": FORMAT, "seq": seq, "tag": "", "snapshot": snapshot, "snapshot_seq": seq}
                pipeline.hset(*_keys(listing.id, "table"), mapping=listing._asdict() | fields)
                entries += [listing.name.casefold(), json.encode([listing.name, listing.id]).decode()]
            pipeline.execute()
            if taken := self._redis.eval(scripts.LIST, 1, NAMES, *entries):
                for listing, _, _ in tables:
                    self._redis.unlink(*_keys(listing.id, *PARTS))
                raise StoreError(f"There is a table named {tables[taken - 1][0].name!r} already. No table was made.")

    def delete(self, table: str) -> None:
        with self._as_store_error():
            self._redis.unlink(*_keys(table, *PARTS))
            for folded, (_, id) in self._entries().items():
                if id == table:
                    self._redis.hdel(NAMES, folded)

    def note(self, key: str) -> str | None:
        with self._as_store_error():
            value: bytes | None = self._redis.hget(NOTES, key)
        return None if value is None else value.decode()

    def set_note(self, key: str, value: str) -> None:
        with self._as_store_error():
            self._redis.hset(NOTES, key, value)

    def load(self, table: str, recent: int) -> Stored | None:
        with self._as_store_error():
            if not (found := self._redis.eval(scripts.LOAD, 2, *_keys(table, "table", "log"), recent)):
                return None
            name, secret, epoch, version, seq, tag, snapshot, entries = found
            if int(version) > FORMAT:
                raise StoreError(f"A table in {self.name} was written by a newer d6table. Upgrade to open it.")
            listing = Listing(table, name.decode(), secret, epoch.decode())
            return Stored(listing, Head(int(seq), tag.decode()), snapshot, unpack(_groups(entries)))

    def changes(self, table: str, first: int, last: int) -> list[bytes]:
        (log,) = _keys(table, "log")
        with self._as_store_error():
            entries = self._redis.xrange(log, first, last) + self._redis.xrange(log, last + 1, "+", count=1)
            return between([(int(id.partition(b"-")[0]), fields[b"changes"]) for id, fields in entries], first, last)

    def append(self, appends: Sequence[Append]) -> list[Outcome]:
        heads = [
            Head(each.after.seq + len(each.changes), secrets.token_hex(8)) if each.changes else each.after
            for each in appends
        ]
        try:
            with self._as_store_error():
                pipeline = self._redis.pipeline(transaction=False)
                for each, head in zip(appends, heads, strict=True):
                    keys = _keys(each.listing.id, "table", "log", "news", "turn", "blobs", "blob_info")
                    known = each.listing.epoch, each.after.seq, each.after.tag, self._node, int(each.starved)
                    values = *known, head.seq, head.tag, pack(each.changes), each.snapshot or b""
                    pipeline.execute_command(
                        "EVAL", scripts.APPEND, len(keys), *keys, *values, *_blob_values(each.blobs)
                    )
                replies = pipeline.execute(raise_on_error=False)
                if not self._cluster and any(isinstance(reply, ReadOnlyError) for reply in replies):
                    # It has been made a replica. A new connection may find the new primary under the same name.
                    self._redis.connection_pool.disconnect(inuse_connections=False)
                return [self._outcome(*each) for each in zip(appends, heads, replies, strict=True)]
        except StoreError as error:
            return [error] * len(appends)

    def _outcome(self, append: Append, head: Head, reply: Any) -> Outcome:
        match reply:
            case b"stored":
                return head
            case b"deleted":
                return "deleted"
            case b"rolled-back":
                return "rolled-back"
            case []:
                return Behind(append.after, [])
            case [*_, (_, fields)]:
                return Behind(Head(_groups(reply)[-1][0], fields[1].decode()), unpack(_groups(reply)))
        return StoreError(f"Cannot use the store {self.name}: {reply}")

    def put_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        if not self._put_blobs(_keys(table, "blobs", "blob_info", "table"), blobs):
            raise StoreError("The table has been deleted.")

    def stage_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        self._put_blobs(_keys(table, "blobs", "blob_info"), blobs)

    def _put_blobs(self, keys: list[str], blobs: Sequence[bytes]) -> bool:
        with self._as_store_error():
            return bool(self._redis.eval(scripts.PUT_BLOBS, len(keys), *keys, *_blob_values(blobs)))

    def blob(self, table: str, id: str) -> bytes | None:
        with self._as_store_error():
            return checked_blob(table, id, self._redis.hget(*_keys(table, "blobs"), id))

    def blobs(self, table: str) -> dict[str, BlobInfo]:
        with self._as_store_error():
            found = self._redis.hgetall(*_keys(table, "blob_info"))
            return {id.decode(): json.decode(info, type=BlobInfo) for id, info in found.items()}

    def drop_blobs(self, table: str, ids: Sequence[str], stored_before: float) -> None:
        with self._as_store_error():
            self._redis.eval(scripts.DROP_BLOBS, 2, *_keys(table, "blobs", "blob_info"), stored_before, *ids)

    def watch(self, tables: Set[str]) -> None:
        wanted: dict[str, dict[bytes, str]] = {name: {} for name in self._listeners}
        with self._as_store_error():
            for table in tables:
                (channel,) = _keys(table, "news")
                node = self._redis.get_node_from_key(channel) if self._cluster else None
                if (name := node.name if node else "") not in self._listeners:
                    self._listeners[name] = Listener(
                        self._redis.get_redis_connection(node) if node else self._redis, self._on_message
                    )
                wanted.setdefault(name, {})[channel.encode()] = table
        for name, channels in wanted.items():
            self._listeners[name].wanted = channels

    def _on_message(self, table: str, message: bytes) -> None:
        if not message.endswith(self._node.encode()):
            self._on_news(table, not message or message.startswith(b"attendance"))

    def attendance(self, here: Mapping[str, Attendance]) -> Mapping[str, Attendance]:
        with self._as_store_error():
            pipeline = self._redis.pipeline(transaction=False)
            for table, seats in here.items():
                values = self._node, json.encode(seats, order="sorted"), ATTENDANCE_SECONDS
                pipeline.execute_command("EVAL", scripts.ATTEND, 2, *_keys(table, "attendance", "news"), *values)
            replies = zip(here, pipeline.execute(), strict=True)
        return {table: sum((Counter(json.decode(each)) for each in nodes), Counter[str]()) for table, nodes in replies}

    def lease(self, table: str, holder: str, seconds: int) -> bool:
        with self._as_store_error():
            return bool(self._redis.eval(scripts.LEASE, 1, *_keys(table, "lease"), holder, seconds))

    @contextmanager
    def _as_store_error(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, RedisClusterException, OSError, DecodeError) as error:
            raise StoreError(
                f"Cannot use the store {self.name}: {' '.join(str(error).split()) or type(error).__name__}"
            ) from error
