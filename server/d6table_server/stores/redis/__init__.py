"""The shared store: any number of nodes on one Redis or Redis Cluster, none of which owns a table.

A table's keys carry its id as hash tag. Its log is a stream, whose entries are numbered by their last change.
"""

import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import structlog
from msgspec import DecodeError, json
from redis import ReadOnlyError, Redis, RedisCluster, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException
from redis.retry import Retry

from d6table_server.stores import (
    Append,
    Attendance,
    Behind,
    BlobInfo,
    Damaged,
    Head,
    Listing,
    OnNews,
    Outcome,
    Remains,
    Stored,
    StoreError,
    blob_id,
    checksums,
    name_of,
    new_epoch,
)
from d6table_server.stores.redis import names, scripts
from d6table_server.stores.redis.news import Listener
from d6table_server.stores.redis.table import PARTS, RedisTable, fields_of, keys_of, seq_of

log = structlog.get_logger()

NOTES = "d6table:{tables}:notes"
RELAY = b"relay "
TIMEOUT_SECONDS = 5
ATTENDANCE_SECONDS = 10
DURABLE = {
    "appendonly": "yes",
    "appendfsync": "always",
    "no-appendfsync-on-rewrite": "no",
    "maxmemory-policy": "noeviction",
}
ACCEPT = "or pass --accept-data-loss"


class RedisStore:
    shared = True

    def __init__(self, url: str) -> None:
        self.name = "Redis"
        self._node = secrets.token_hex(8)
        self._listeners: dict[str, Listener] = {}
        self._on_news: OnNews = lambda *_: None
        self._on_relay: Callable[[str, bytes], None] = lambda *_: None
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
                self._redis.eval(scripts.PUBLISH, 1, *keys_of("tables", "news"))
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
            for id in names.unsettled(names.entries(self._redis).values()):
                names.settle(self._redis, id)
            # Done now, so that no table in play waits for it. What an older node creates later is done when opened.
            for name, id in self.names().items():
                try:
                    RedisTable(self._redis, id).upgrade()
                except StoreError as error:
                    log.error("a table could not be upgraded", table=name, error=str(error))

    def close(self) -> None:
        for listener in self._listeners.values():
            listener.stopped.set()
        for listener in self._listeners.values():
            listener.join()
        self._redis.close()

    def names(self) -> dict[str, str]:
        with self._as_store_error():
            return names.ids_by_name(self._redis)

    def stage(self, table: str, seq: int, changes: list[bytes]) -> None:
        with self._as_store_error():
            entry = {"tag": "", "changes": checksums.pack(table, seq, changes)}
            self._redis.xadd(*keys_of(table, "log"), entry, id=f"{seq}-0")

    def create(self, tables: Sequence[tuple[Listing, int, bytes]]) -> None:
        """A table is unreachable until it has a name. One script adds them all, so all are created or none."""
        with self._as_store_error():
            pipeline = self._redis.pipeline(transaction=False)
            for listing, seq, snapshot in tables:
                pipeline.hset(*keys_of(listing.id, "table"), mapping=fields_of(listing, seq, seq, snapshot))
            pipeline.execute()
            if taken := names.add(self._redis, [listing for listing, _, _ in tables]):
                for listing, _, _ in tables:
                    self._redis.unlink(*keys_of(listing.id, *PARTS))
                raise StoreError(f"There is a table named {taken!r} already. No table was made.")

    def delete(self, table: str) -> None:
        with self._as_store_error():
            listed = [folded for folded, (_, id) in names.entries(self._redis).items() if id == table]
            self._redis.unlink(*keys_of(table, *PARTS))
            for folded in listed:
                self._redis.hdel(names.KEY, folded)

    def rename(self, table: str, name: str) -> None:
        with self._as_store_error():
            if not (stored := self.load(table)):
                return
            (key,), listing = keys_of(table, "table"), stored.listing._replace(name=name)
            epoch, origin, snapshot = self._redis.hmget(key, "epoch", "origin", "snapshot")
            # A snapshot that is written meanwhile is replaced by this older one, which the log still leads on from.
            origin, snapshot = (checksums.renamed(table, each, name) for each in (origin, snapshot))
            names.settle(self._redis, table)
            if stored.listing.name.casefold() != name.casefold() and names.add(self._redis, [listing]):
                raise StoreError(f"There is a table named {name!r} already.")
            fields = "name", name, "epoch", new_epoch(), "origin", origin, "snapshot", snapshot
            is_renamed = self._redis.eval(scripts.SET_IF_SAME_EPOCH, 1, key, epoch, *fields)
            names.settle(self._redis, table)
            if not is_renamed:
                raise StoreError("The table was renamed, repaired or deleted just now, so its name was not changed.")

    def note(self, key: str) -> str | None:
        with self._as_store_error():
            value: bytes | None = self._redis.hget(NOTES, key)
        return None if value is None else value.decode(errors="replace")

    def set_note(self, key: str, value: str) -> None:
        with self._as_store_error():
            self._redis.hset(NOTES, key, value)

    def load(self, table: str) -> Stored | None:
        with self._reading(table) as stored:
            return stored.load()

    def changes(
        self, table: str, first: int, last: int, most_bytes: int | None = None, from_end: bool = False
    ) -> list[bytes]:
        with self._reading(table) as stored:
            return stored.changes(first, last, most_bytes, from_end)

    def append(self, appends: Sequence[Append]) -> list[Outcome]:
        heads = [
            Head(each.after.seq + len(each.changes), secrets.token_hex(8)) if each.changes else each.after
            for each in appends
        ]
        try:
            with self._as_store_error():
                pipeline = self._redis.pipeline(transaction=False)
                for each, head in zip(appends, heads, strict=True):
                    keys = keys_of(each.listing.id, "table", "log", "news", "turn")
                    known = each.listing.epoch, each.after.seq, each.after.tag, self._node, int(each.starved)
                    group = checksums.pack(each.listing.id, head.seq, each.changes)
                    saved = checksums.pack_snapshot(each.listing, head.seq, each.snapshot) if each.snapshot else b""
                    values = *known, head.seq, head.tag, group, saved
                    pipeline.execute_command("EVAL", scripts.APPEND, len(keys), *keys, *values)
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
            case [*_, (id, fields)]:
                groups, last = (entry[-1] for _, entry in reply), seq_of(id)
                try:
                    changes = checksums.read_changes(append.listing.id, groups, append.after.seq + 1, last)
                except Damaged:
                    # The table is then loaded again, which names the damage.
                    return "rolled-back"
                return Behind(Head(last, fields[1].decode(errors="replace")), changes)
        return StoreError(f"Cannot use the store {self.name}: {reply}")

    def put_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        if not self._put_blobs(keys_of(table, "blobs", "blob_times", "table"), blobs):
            raise StoreError("The table has been deleted.")

    def stage_blobs(self, table: str, blobs: Sequence[bytes]) -> None:
        self._put_blobs(keys_of(table, "blobs", "blob_times"), blobs)

    def _put_blobs(self, keys: list[str], blobs: Sequence[bytes]) -> bool:
        values = [value for data in blobs for value in (blob_id(data), data)]
        with self._as_store_error():
            return bool(self._redis.eval(scripts.PUT_BLOBS, len(keys), *keys, time.time(), *values))

    def blob(self, table: str, id: str) -> bytes | None:
        with self._reading(table):
            data = self._redis.hget(*keys_of(table, "blobs"), id.encode(errors="surrogateescape"))
            return None if data is None else checksums.checked_blob(id, data)

    def blobs(self, table: str) -> dict[str, BlobInfo]:
        with self._as_store_error():
            found = self._redis.eval(scripts.LIST_BLOBS, 2, *keys_of(table, "blobs", "blob_times"))
            return {id.decode(errors="surrogateescape"): BlobInfo(size, float(at)) for id, size, at in found}

    def drop_blobs(self, table: str, ids: Sequence[str], stored_before: float) -> None:
        with self._as_store_error():
            fields = [id.encode(errors="surrogateescape") for id in ids]
            self._redis.eval(scripts.DROP_BLOBS, 2, *keys_of(table, "blobs", "blob_times"), stored_before, *fields)

    def remains(self, table: str) -> Remains:
        with self._reading(table) as stored:
            return stored.remains()

    def intact_changes(self, table: str) -> Iterator[tuple[int, bytes]]:
        with self._reading(table) as stored:
            yield from stored.intact_changes()

    def mend(self, listing: Listing, head: int | None, seq: int, snapshot: bytes, lost: Mapping[int, bytes]) -> bool:
        with self._reading(listing.id) as stored:
            return stored.mend(listing, head, seq, snapshot, lost)

    def back_up(self) -> str | None:
        """Copies of Redis are its operator's to take."""
        return None

    def probe(self, size: int) -> None:
        with self._as_store_error():
            self._redis.eval(scripts.PROBE, 1, *keys_of("tables", "probe"), bytes(size))

    def relay(self, table: str, data: bytes) -> None:
        with self._as_store_error():
            self._redis.eval(scripts.PUBLISH, 1, *keys_of(table, "news"), RELAY + data + self._node.encode())

    def receive_relays(self, receiver: Callable[[str, bytes], None]) -> None:
        self._on_relay = receiver

    def watch(self, tables: Set[str]) -> None:
        wanted: dict[str, dict[bytes, str]] = {name: {} for name in self._listeners}
        with self._as_store_error():
            for table in tables:
                (channel,) = keys_of(table, "news")
                node = self._redis.get_node_from_key(channel) if self._cluster else None
                if (name := node.name if node else "") not in self._listeners:
                    self._listeners[name] = Listener(
                        self._redis.get_redis_connection(node) if node else self._redis, self._on_message
                    )
                wanted.setdefault(name, {})[channel.encode()] = table
        for name, channels in wanted.items():
            self._listeners[name].wanted = channels

    def _on_message(self, table: str, message: bytes) -> None:
        if message.endswith(self._node.encode()):
            return
        if message.startswith(RELAY):
            self._on_relay(table, message[len(RELAY) : -len(self._node)])
        else:
            self._on_news(table, not message or message.startswith(b"attendance"))

    def attendance(self, here: Mapping[str, Attendance]) -> Mapping[str, Attendance]:
        with self._as_store_error():
            pipeline = self._redis.pipeline(transaction=False)
            for table, seats in here.items():
                values = self._node, json.encode(seats, order="sorted"), ATTENDANCE_SECONDS
                pipeline.execute_command("EVAL", scripts.ATTEND, 2, *keys_of(table, "attendance", "news"), *values)
            replies = zip(here, pipeline.execute(), strict=True)
        return {table: sum((Counter(json.decode(each)) for each in nodes), Counter[str]()) for table, nodes in replies}

    def lease(self, table: str, holder: str, seconds: int) -> bool:
        with self._as_store_error():
            return bool(self._redis.eval(scripts.LEASE, 1, *keys_of(table, "lease"), holder, seconds))

    @contextmanager
    def _reading(self, table: str) -> Iterator[RedisTable]:
        """Puts the table's name on any damage found."""
        try:
            with self._as_store_error():
                yield RedisTable(self._redis, table)
        except Damaged as damage:
            damage.table = name_of(self, table)
            raise

    @contextmanager
    def _as_store_error(self) -> Iterator[None]:
        try:
            yield
        except (RedisError, RedisClusterException, OSError, DecodeError) as error:
            raise StoreError(
                f"Cannot use the store {self.name}: {' '.join(str(error).split()) or type(error).__name__}"
            ) from error
