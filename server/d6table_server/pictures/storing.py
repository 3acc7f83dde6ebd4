"""Keeps a picture in the store as one blob for each tile.

A tile's address is its blob's id, which is a hash. The blob has a salt made from the table's secret, so the address
cannot be worked out from the picture, nor from another tile's.
"""

import hmac
import re
from typing import Any

from msgspec import DecodeError, Struct, json, msgpack

from d6table_rules.model.map import Picture
from d6table_rules.values.refusal import Invalid
from d6table_server.pictures.limits import MAX_TABLE_BYTES, MB
from d6table_server.pictures.reports import Contents, Kind, Tile
from d6table_server.stores import Listing, Store, blob_id, in_batches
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
    if carried := set(contents.carried):
        moved = store_tiles(store, table, [each for each in tiles if each.place in carried])
        args = json.decode(re.sub("[0-9a-f]{64}", lambda old: moved.get(old[0], old[0]), json.encode(args).decode()))
        tiles = [each for each in tiles if each.place not in carried]
    if contents.pixels:
        holder = args if kind == "map" else args["file"]["records"]["map"][0]
        holder["picture"] = store_picture(store, table, contents.pixels, tiles)
    return args


def store_picture(store: Store, table: Listing, pixels: tuple[int, int], tiles: list[Tile]) -> Picture:
    addresses = store_tiles(store, table, tiles)
    return Picture(hash=blob_id(msgpack.encode(addresses)), width=pixels[0], height=pixels[1], tiles=addresses)


def store_tiles(store: Store, table: Listing, tiles: list[Tile], *, for_player: bool = False) -> dict[str, str]:
    """Their addresses, by place. Every tile is durable on return, so no change can name one that a crash has lost."""
    addresses: dict[str, str] = {}
    blobs: dict[str, bytes] = {}
    for tile in tiles:
        salt = hmac.digest(table.secret, f"tile {tile.place} ".encode() + tile.full, "sha256")
        address = addresses[tile.place] = blob_id(blob := msgpack.encode(StoredTile(salt, tile.full, tile.small)))
        blobs[address] = blob
    _make_room(store, table.id, blobs, for_player=for_player)
    for batch in in_batches(blobs.values(), BATCH_BYTES):
        store.put_blobs(table.id, batch)
    return addresses


def _make_room(store: Store, table: str, blobs: dict[str, bytes], *, for_player: bool) -> None:
    """Players stop at half of the limit, so that they cannot use up the room for maps."""

    def excess() -> int:
        sizes = {id: each.size for id, each in store.blobs(table).items()} | {
            id: len(each) for id, each in blobs.items()
        }
        return sum(sizes.values()) - MAX_TABLE_BYTES // (2 if for_player else 1)

    if excess() > 0:
        remove_unused_blobs(store, table)
        if (over := excess()) > 0:
            if for_player:
                raise Invalid("The room that is left for this table's pictures is the GM's. Ask the GM to free some.")
            raise Invalid(
                f"That would put this table's pictures {-(-over // MB):,} MB over their limit of "
                f"{MAX_TABLE_BYTES // MB:,} MB. A picture's room is freed once no scene uses it and undo can no longer "
                "bring it back."
            )


def stored_tile(store: Store, table: str, address: str) -> StoredTile | None:
    """None for any other kind of blob too, so that an address can fetch nothing but a tile."""
    blob = store.blob(table, address)
    try:
        return msgpack.decode(blob, type=StoredTile) if blob else None
    except DecodeError:
        return None
