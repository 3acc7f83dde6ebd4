"""Ways in which a module can make a character an exception to the rules for wounds, healing and awareness."""

from typing import Literal

from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Gather, Hook
from d6table_rules.model.records import Character

Quality = Literal[
    "painless",  # Wounds cost no dice and no actions, and do not knock them down.
    "unfeeling",  # Never stunned, dazed, knocked out or afraid.
    "unstoppable",  # Conscious and able to act, whatever their Body Points.
    "deathless",  # No death checks, and no pulping.
    "beyond-medicine",  # Rest, first aid and medical bays do nothing.
    "helpless",  # Unconscious, and nothing wakes them.
    "alert",  # Never surprised, and reacts to attackers they cannot see.
    "absent",  # Passed over when the GM asks everyone for a roll.
    "soaks",  # Rolls against damage in a way of their own.
    "limitless",  # Attributes have no maximum.
]
Intent = Literal["fight", "leave-the-fight", "aim"]

QUALITIES: Gather[[Character], Quality] = Gather()
VETOES: Hook[[Character, Intent], None] = Hook()
"""A handler raises a refusal if the character may not do it."""
NONE: frozenset[Quality] = frozenset()


def qualities(game: Game, character: Character) -> frozenset[Quality]:
    """Only a module gives any."""
    return frozenset(QUALITIES.all(game, character)) if game.modules else NONE
