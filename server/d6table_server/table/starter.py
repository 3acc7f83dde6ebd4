"""The table a new server starts with: a raid on a warehouse, ready to play, and a second scene backstage."""

from d6table_rules.engine.step import Request, step
from d6table_rules.model.records import GM, Seat
from d6table_server.stores import Listing, Store
from d6table_server.table.starter_journal import JOURNAL
from d6table_server.table.starter_scenes import CAST, DOCK, WAREHOUSE, Steps
from d6table_server.table.table import Table

NAME = "ESWAT raid"
RAID = CAST + WAREHOUSE + DOCK + JOURNAL


def create_starter(store: Store, steps: Steps = RAID, name: str = NAME) -> Listing:
    """The steps make its first state and not its history, so undo cannot take it apart."""
    table = Table(Listing.new(name))
    for op, args in steps:
        outcome = step(table.state, table.state.maps[Seat][GM], Request(op, args), table.chance)
        table.state.apply(outcome.differences)
    store.stage_blobs(table.listing.id, list(table.state.shelf.blobs.values()))
    store.create([(table.listing, 0, table.snapshot())])
    return table.listing
