"""Finding the links that a table has revoked, so that going back to an earlier state does not bring them back."""

from contextlib import suppress

from d6table_rules.engine.edits import Edit, reader
from d6table_rules.model.records import Seat
from d6table_server.stores import Store
from d6table_server.table.history import read_change
from d6table_server.table.replica import UNREADABLE

Generations = dict[str, int]
"""By seat, the first generation of its key that has not been revoked."""


def unrevoked_generations(store: Store, table: str) -> Generations:
    """It reads every change that is intact, so it works on a damaged table too."""
    generations: Generations = {}
    for _, data in store.intact_changes(table):
        with suppress(*UNREADABLE):
            for edit in read_change(data).edits:
                if edit.collection == Seat.collection and (generation := _generation_after(edit)):
                    generations[edit.id] = generation
    return generations


def _generation_after(edit: Edit) -> int | None:
    """Removing a seat revokes its key too."""
    before, after = map(reader(Seat.collection), (edit.before, edit.after))
    if after is None:
        return int((before or {}).get("generation", 0)) + 1
    return after.get("generation")
