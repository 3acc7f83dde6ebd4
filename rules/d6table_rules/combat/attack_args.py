"""What is declared with an attack."""

from d6table_rules.checks.context import InContext
from d6table_rules.combat.blasts import Nearby
from d6table_rules.combat.wielding import Mode
from d6table_rules.engine.rule import Args, OwnFighter
from d6table_rules.model.map import Point
from d6table_rules.values.bounded import DiceCount, Faces, Metres, Ref, Refs, Shift


class Attack(Args, kw_only=True):
    attacker: OwnFighter
    target: Ref | None = None
    at: Point | None = None
    """For a grenade: a point on the map, in place of a target."""
    weapon: Ref = "brawling"
    """A weapon or grenade that the attacker carries, or else Brawling or Martial Arts."""
    distance: Metres | None = None
    """Metres. The map gives it. Off the map it is the last distance between the two, or else short range."""
    actions: DiceCount | None = None
    """Declares this round's actions, if that is still open."""
    mode: Mode = "single"
    move: Ref | None = None
    situation: Refs = ()
    context: InContext | None = None
    bonus: Shift = 0
    """Dice more or fewer. Only the GM adds any."""
    chi: bool = False
    lucky: bool = False
    pulled: bool = False
    off_hand: bool = False
    """The second of two guns."""
    also: Refs = ()
    """A spray's other targets."""
    bystanders: Refs = ()
    """Others in a spray's arc. The map adds those who stand in it."""
    nearby: Nearby = {}
    """For a grenade: others, with their metres from the target. Anyone left out is where they were last said to be."""
    behind: Ref | None = None
    """The cover that hides the target fully."""
    in_the_open: bool = False
    """The GM's ruling that the target has no cover, whatever the map says."""
    limb: Ref | None = None
    """The attacker's cyber-limb to use."""
    at_limb: Ref | None = None
    """The target's cyber-limb, for a called shot."""
    faces: Faces | None = None
    """The attack roll alone."""
