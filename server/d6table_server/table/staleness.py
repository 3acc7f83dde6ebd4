"""Refuses a command if the turn or the clock has moved on since its sender last saw the table."""

from d6table_rules.engine.rule import Args
from d6table_rules.values.refusal import Stale
from d6table_server.table.history import Change, decoded

TURN = frozenset({"round", "segment", "turn"})


def refuse_if_stale(missed: list[Change] | None, seat: str, args: Args) -> None:
    """`missed` are the changes that the sender had not seen, or None if there are too many to tell.

    Only the seat's own updates are read, so a refusal gives away nothing hidden.
    """
    if missed is None:
        raise Stale("Too much has happened since you pressed that, so it was not done.")
    actor = getattr(args, "attacker", None) or getattr(args, "character", None)
    for change in missed:
        patch = (decoded(change.update_for(seat)) or {}).get("patch", {})
        if "combat" in patch and (patch["combat"] is None or not TURN.isdisjoint(patch["combat"])):
            raise Stale("The turn had moved on when that arrived, so it was not done.")
        if "now" in patch.get("clock", ()):
            raise Stale("The clock had moved on when that arrived, so it was not done.")
        tally = (patch.get("characters", {}).get(actor) or {}).get("tally") or {}
        if "acted" in tally and change.seat != seat:
            raise Stale("Someone else had acted for that character when that arrived, so it was not done.")
