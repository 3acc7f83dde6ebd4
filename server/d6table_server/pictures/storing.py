"""Keeps a picture in the store as one blob for each tile.

A tile's address is its blob's id, which is a hash. The blob has a salt made from the table's secret, so the address
cannot be worked out from the picture, nor from another tile's.
"""

import hmac
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import DecodeError, Struct, msgpack

from d6table_rules.model.map import Picture
from d6table_rules.values.refusal import Invalid
from d6table_server.pictures.limits import MAX_TABLE_BYTES, MB
from d6table_server.pictures.reports import Contents, Kind, Tile
from d6table_server.stores import Listing, Store, blob_id
from d6table_server.table.unused_blobs import remove_unused_blobs

BATCH_BYTES = MB
"""The store holds up commits while it writes a batch."""


class StoredTile(Struct, forbid_unknown_fields=True):
    salt: bytes
    full: bytes
    small: bytes


def stored_args(store: Store, table: Listing, kind: Kind, contents: Contents, tiles: list[Tile]) -> dict[str, Any]:
    """Stores the picture, if there is one. Returns the arguments of `map.import` or `encounter.import`."""
    args = contents.args
    if contents.pixels:
        holder = args if kind == "map" else args["file"]["records"]["map"][0]
        holder["picture"] = store_picture(store, table, contents.pixels, tiles)
    return args


def store_picture(store: Store, table: Listing, pixels: tuple[int, int], tiles: list[Tile]) -> Picture:
    """Every tile is durable on return, so a change can never name one that a crash has lost."""
    addresses: dict[str, str] = {}
    blobs: dict[str, bytes] = {}
    for tile in tiles:
        salt = hmac.digest(table.secret, f"tile {tile.place} ".encode() + tile.full, "sha256")
        address = addresses[tile.place] = blob_id(blob := msgpack.encode(StoredTile(salt, tile.full, tile.small)))
        blobs[address] = blob
    _make_room(store, table.id, blobs)
    for batch in _batches(blobs.values()):
        store.put_blobs(table.id, batch)
    return Picture(hash=blob_id(msgpack.encode(addresses)), width=pixels[0], height=pixels[1], tiles=addresses)


def _make_room(store: Store, table: str, blobs: dict[str, bytes]) -> None:
    def excess() -> int:
        sizes = {id: each.size for id, each in store.blobs(table).items()} | {
            id: len(each) for id, each in blobs.items()
        }
        return sum(sizes.values()) - MAX_TABLE_BYTES

    if excess() > 0:
        remove_unused_blobs(store, table)
        if (over := excess()) > 0:
            raise Invalid(
                f"That would put this table's pictures {-(-over // MB):,} MB over their limit of "
                f"{MAX_TABLE_BYTES // MB:,} MB. A picture's room is freed once no scene uses it and undo can no longer "
                "bring it back."
            )


def _batches(blobs: Iterable[bytes]) -> Iterator[list[bytes]]:
    batch: list[bytes] = []
    for blob in blobs:
        batch.append(blob)
        if sum(map(len, batch)) >= BATCH_BYTES:
            yield batch
            batch = []
    if batch:
        yield batch


def stored_tile(store: Store, table: str, address: str) -> StoredTile | None:
    """None for any other kind of blob too, so that an address can fetch nothing but a tile."""
    blob = store.blob(table, address)
    try:
        return msgpack.decode(blob, type=StoredTile) if blob else None
    except DecodeError:
        return None
