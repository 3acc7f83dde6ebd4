"""Compares each seat's copy of a change in a full export with the GM's, which is checked against the seeds."""

from collections.abc import Iterator

from msgspec.structs import replace

from d6table_protocol.messages import Map
from d6table_rules.dice.draws import Draw
from d6table_server.fair_dice.verify.entries import BLANK
from d6table_server.fair_dice.verify.exports import Seen, Told
from d6table_server.fair_dice.verify.ledger import named


def disagreements(told: Told) -> Iterator[str]:
    gm = told.gm
    known = {_dice(entry) for entry in gm.rolls} if gm else set()
    for seen in filter(None, (told.public, *(seen for _, seen in told.private))):
        if seen.seq != told.seq or _public_draws(seen) != _public_draws(told.public):
            yield f"{named(*seen.rolls)} Its seats were not all told of the same draws."
        for entry in seen.rolls:
            if _dice(entry) not in known:
                yield f"{named(entry)} The GM was shown other dice."
    result = told.done.get("result") if told.done and told.op == "roll" else None
    faces = result.get("faces") if isinstance(result, dict) else None
    if faces and gm and all(entry.get("faces") != faces for entry in gm.log):
        yield f"{named(*gm.rolls)} Its sender was told other faces."


def _dice(entry: Map) -> str:
    return repr([entry.get(name) for name in (*BLANK, "regular", "amount")])


def _public_draws(seen: Seen | None) -> list[Draw]:
    return [replace(draw, entry=None) for draw in seen.draws if draw.source == "public"] if seen else []
