"""Who may know of a thing, and under what name.

This file and the three projections are the only ones that decide what a seat may know. A rule asks them, and never
reads a thing's `hidden`, `unseen`, `mask` or `concealed` itself.
"""

from msgspec import Struct

from d6table_rules.engine.state import Records
from d6table_rules.model.records import GM, Character, Landmate, Thing


class Viewer(Struct, eq=False, gc=False):
    """One seat's point of view. With no seat, it is that of a spectator: what everyone may know."""

    seat: str | None

    def among(self, seats: tuple[str, ...]) -> bool:
        """Whether this is one of the seats, or the GM's. Every other question is answered through this one."""
        return self.seat == GM or self.seat in seats

    def is_gm(self) -> bool:
        return self.among(())

    def owns(self, thing: Thing, records: Records) -> bool:
        return self.among(records.owners(thing))

    def knows_of(self, thing: Thing | None, records: Records) -> bool:
        """Whether they may know where it is and what it does now."""
        return thing is not None and (not (thing.hidden or thing.unseen) or self.owns(thing, records))

    def has_met(self, thing: Thing | None, records: Records) -> bool:
        """Whether it has a place in their roster and their order, which one who has passed out of view keeps."""
        return thing is not None and (is_listed(thing) or self.owns(thing, records))

    def knows_figures(self, thing: Thing, records: Records) -> bool:
        """Whether they may see its Body Points or Hit Points, what it loses, and the modifiers on its rolls."""
        return not has_secret_figures(thing) or self.owns(thing, records)

    def name_of(self, thing: Thing, records: Records) -> str:
        return thing.mask if thing.mask and not self.owns(thing, records) else thing.name


def is_secret(*things: Thing | None) -> bool:
    """Whether any of them is hidden or out of sight, so that dice and log entries about it must be secret too."""
    for thing in things:  # noqa: SIM110 (a generator takes three times as long, and every roll asks this)
        if thing and (thing.hidden or thing.unseen):
            return True
    return False


def is_hidden(thing: Thing) -> bool:
    """Whether the GM has hidden it, wherever the party is looking."""
    return thing.hidden


def is_listed(thing: Thing) -> bool:
    """Whether everyone's roster has it."""
    return not thing.hidden and (not thing.unseen or thing.last_seen is not None)


def owners_if_secret(actor: Thing | None, *others: Thing | None) -> tuple[str, ...] | None:
    """An `audience` for a log entry or a roll: the actor's players if any of these is secret, or else None for all."""
    return actor.owners if actor and is_secret(actor, *others) else None


def has_secret_figures(thing: Thing) -> bool:
    """Only the owners of an NPC or a concealed landmate see its numbers."""
    return (type(thing) is Character and thing.npc) or (type(thing) is Landmate and thing.concealed)


def is_masked(thing: Thing) -> bool:
    return bool(thing.mask)


def public_name(thing: Thing) -> str:
    """The name that everyone but its owners sees."""
    return thing.mask or thing.name
