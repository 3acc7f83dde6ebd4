"""The dice of a damage roll, for attacks and explosions alike."""

from typing import NamedTuple

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.dice.sources import Dice
from d6table_rules.model.pending import Blow
from d6table_rules.values.copies import replace


class DamagePool(NamedTuple):
    dice: int
    add: int
    off: int
    """Dice that are rolled and subtracted, when the target is of a larger scale."""
    modifiers: tuple[Modifier, ...] = ()

    def roll(self, blow: Blow, dice: Dice) -> Blow:
        """The blow with its amount, faces and modifiers filled in."""
        faces, off = dice.roll(self.dice), sum(dice.roll(self.off))
        modifiers = (*self.modifiers, Modifier(f"Scale: {self.off}D take off {off}")) if self.off else self.modifiers
        return replace(blow, amount=max(sum(faces) + self.add - off, 0), faces=tuple(faces), modifiers=modifiers)
