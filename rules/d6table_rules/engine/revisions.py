"""How an encounter's contents are put on the shelf and read back.

Each edit is a layer that names the one below it, so it costs its own size. An encounter's record holds only the hash
of its top layer, which makes undo and duplicating a matter of one field. Once the layers outweigh the whole copy at
the bottom, a new whole copy takes their place, so reading stays quick.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct, convert, json, msgpack
from msgspec.structs import asdict

from d6table_rules.engine.edits import Edit, apply_edit, checked_edit
from d6table_rules.engine.shelf import Contents, Shelf
from d6table_rules.engine.state import Difference, Draft, State
from d6table_rules.model.map import Picture
from d6table_rules.model.records import KINDS, Character, Encounter, Landmate, Map, Record
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import NotFound

FEWEST_LAYERS, MOST_LAYERS = 30, 500


class Layer(Struct, array_like=True):
    below: str | None
    picture: Picture | None
    """One that the edits set. It is repeated here, uncompressed, so that the store can tell that it is in use."""
    edits: bytes
    portraits: tuple[str, ...] = ()
    """Repeated for the same reason."""


def _put_layer(shelf: Shelf, below: str | None, differences: list[Difference]) -> tuple[str, int]:
    picture = next((changed.get("picture") for _, after, changed in differences if type(after) is Map), None)
    edits = zlib.compress(msgpack.encode(list(map(checked_edit, differences))))
    portraits = tuple(each for _, after, changed in differences if after and (each := changed.get("portrait")))
    return shelf.put(data := msgpack.encode(Layer(below, picture, edits, portraits))), len(data)


def _records(state: State) -> tuple[Record, ...]:
    return tuple(record for kind in KINDS.values() for record in state.all(kind))


def read_revision(shelf: Shelf, revision: str) -> Contents:
    unread: list[tuple[Layer, int]] = []
    hash: str | None = revision
    while hash and hash not in shelf.opened:
        if not (data := shelf.get(hash)):
            raise NotFound("That encounter's contents are missing from the store. Discard it, or import it again.")
        unread.append((layer := msgpack.decode(data, type=Layer), len(data)))
        hash = layer.below
    records, layers, allowance = shelf.opened[hash] if hash else Contents(())
    if unread:
        state = State(records)
        for layer, size in reversed(unread):
            layers, allowance = (layers + 1, allowance - size) if layer.below else (0, size)
            draft = Draft(state)
            for edit in msgpack.decode(zlib.decompress(layer.edits), type=list[Edit]):
                apply_edit(draft, edit)
            state.apply(draft.finish())
        records = _records(state)
    return shelf.keep_open(revision, Contents(records, layers, allowance))


def contents_of(shelf: Shelf, encounter: Encounter) -> Contents:
    if encounter.revision:
        return read_revision(shelf, encounter.revision)
    return Contents(paired((*encounter.characters, *encounter.landmates, *encounter.cover, *_old_pages(encounter))))


def _old_pages(encounter: Encounter) -> Iterator[Record]:
    for id, pages in encounter.pages.items():
        for collection, fields in json.decode(pages).items():
            yield convert(fields | {"id": id}, KINDS[collection])


def paired(records: Iterable[Record]) -> tuple[Record, ...]:
    """The same, but that each pilot and landmate name each other, and neither names anything that is not among them."""
    records = tuple(records)
    characters = {each.id for each in records if type(each) is Character}
    suits: dict[str | None, str]
    suits = {each.pilot: each.id for each in records if type(each) is Landmate and each.pilot in characters}
    return tuple(_paired(each, suits) for each in records)


def _paired(record: Record, suits: Mapping[str | None, str]) -> Record:
    if type(record) is Character:
        return replace(record, landmate=suits.get(record.id))
    return replace(record, pilot=None) if type(record) is Landmate and suits.get(record.pilot) != record.id else record


def write_whole(shelf: Shelf, encounter: Encounter, records: Iterable[Record]) -> None:
    """Make these the encounter's contents."""
    records = _records(State(records))
    revision, size = _put_layer(shelf, None, [(None, each, asdict(each)) for each in records])
    _move_to(shelf, encounter, revision, Contents(records, 0, size))


def write_edits(shelf: Shelf, encounter: Encounter, differences: list[Difference]) -> None:
    records, layers, allowance = contents_of(shelf, encounter)
    (state := State(records)).apply(differences)
    if not encounter.revision or layers >= (FEWEST_LAYERS if allowance < 0 else MOST_LAYERS):
        write_whole(shelf, encounter, _records(state))
    else:
        revision, size = _put_layer(shelf, encounter.revision, differences)
        _move_to(shelf, encounter, revision, Contents(_records(state), layers + 1, allowance - size))


def _move_to(shelf: Shelf, encounter: Encounter, revision: str, contents: Contents) -> None:
    encounter.revision = revision
    encounter.characters, encounter.landmates, encounter.cover, encounter.pages = (), (), (), {}
    encounter.summarise(shelf.keep_open(revision, contents).records)
