"""The dice of a damage roll, for attacks and explosions alike."""

from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.combat.damage import exposed
from d6table_rules.engine.game import Game
from d6table_rules.model.pending import Blow
from d6table_rules.model.records import Thing
from d6table_rules.values.bounded import Value
from d6table_rules.values.copies import replace


class DamagePool(Value, cache_hash=True):
    dice: int
    add: int
    off: int
    """Dice that are rolled and subtracted, when the target is of a larger scale."""
    modifiers: tuple[Modifier, ...] = ()

    def roll(self, game: Game, blow: Blow, target: Thing) -> Blow:
        """The blow with its amount, draw and modifiers filled in."""
        dice = game.dice(exposed(game, target), game.thing(blow.source))
        draw, modifiers = game.draw("damage", self.dice, dice, add=self.add, less=self.off), self.modifiers
        if self.off:
            modifiers += (Modifier(f"Scale: {self.off}D take off {sum(draw.less)}"),)
        return replace(blow, amount=draw.result, draws=(draw,), modifiers=modifiers)
