"""A rehearsal's dice, which have nothing to do with any table's."""

import secrets
from random import Random

from d6table_server.fair_dice.dice_streams import Streams


def new_seed() -> int:
    """Short enough to read out."""
    return secrets.randbelow(1_000_000)


def dice_for_fight(seed: int, number: int) -> Streams:
    """Each fight has its own, so it does not matter which process plays it."""
    return Streams(random_bytes=Random(f"{seed}:{number}").randbytes)


def dice_for_scene() -> Streams:
    """Setting a scene makes ids, which are then the same in every rehearsal of it."""
    return Streams(random_bytes=Random("scene").randbytes)
