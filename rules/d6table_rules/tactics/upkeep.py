"""What a fighter does with an action besides attacking."""

from math import dist

from d6table_rules.characters.conditions import hindrance
from d6table_rules.characters.pools import pool_for
from d6table_rules.characters.qualities import qualities
from d6table_rules.checks.plain import Roll
from d6table_rules.combat import reactions
from d6table_rules.combat.distances import between
from d6table_rules.combat.manoeuvres import FullDodge, Stand
from d6table_rules.combat.marks import WALK
from d6table_rules.dice.odds import at_least
from d6table_rules.engine.game import Game
from d6table_rules.gear.weapons import Reload
from d6table_rules.lifecycle.healing import CARE, Treat, tries_today
from d6table_rules.maps.positions import REACH
from d6table_rules.model.map import Point
from d6table_rules.model.pending import Mark
from d6table_rules.model.records import Character
from d6table_rules.tactics.hunting import follow
from d6table_rules.tactics.places import CAUTION, FACE_TO_FACE, walk_towards
from d6table_rules.tactics.plans import Step
from d6table_rules.tactics.turn import NEGLIGIBLE, Option, Turn
from d6table_rules.values.copies import replace

SAVING_A_LIFE = 1.2
SLIM_CHANCE = 0.08
"""First aid that is less likely to work is more likely to be bungled."""
DODGED = (0, 0.25, 0.5, 0.65, 0.8)
"""About how much of the harm to come a Full Dodge keeps off, by its dice."""


def stand_up(turn: Turn, actions: int) -> Option:
    step = Step("combat.stand", Stand(character=turn.id, actions=turn.declaring(actions)))
    return Option(0, (step,), turn.declaring(actions) or 0)


def run(turn: Turn, actions: int) -> Step | None:
    """A roll for more metres, once a round."""
    if not turn.can_act or turn.tally.runs or turn.prone or not turn.ground:
        return None
    if pool_for(turn.game, turn.fighter, "running", "opposed").dice < actions:
        return None
    return Step("roll", Roll(character=turn.id, skill="running", action=True, actions=turn.declaring(actions)))


def full_dodge(turn: Turn, spot: Point | None) -> Option | None:
    if turn.tally.taken or hindrance(game := turn.game, fighter := turn.fighter, "reacts"):
        return None
    pool = reactions.planned(game, fighter, Mark(turn.id, 0), replace(reactions.dodge(game, fighter), full=True))
    if (worth := turn.exposure(spot) * DODGED[min(pool.dice, len(DODGED) - 1)]) < NEGLIGIBLE:
        return None
    return Option(worth * CAUTION[turn.fighter.stance], (Step("combat.full_dodge", FullDodge(character=turn.id)),))


def top_up(turn: Turn) -> Option | None:
    """Reload a gun that is half empty."""
    for key, held in turn.fighter.weapons.items() if turn.can_act else ():
        clip = turn.game.catalog.weapons[held.model].ammo
        if clip and held.ammo * 2 <= clip and held.loaded in turn.fighter.gear and not turn.fighter.two_guns:
            return Option(0, (Step("weapon.reload", Reload(character=turn.id, weapon=key)),))
    return None


def chance_of_aid(game: Game, medic: Character, patient: Character) -> float:
    pool = pool_for(game, medic, "first-aid")
    return at_least(pool.chances(), pool.difficulty(CARE["dying"].first_aid + tries_today(patient, "first-aid")))


def first_aid(turn: Turn) -> Option | None:
    """For the dying ally who is likeliest to be saved. With no enemy in sight it may be a walk towards them."""
    game, fighter, tally = turn.game, turn.fighter, turn.tally
    if "first-aid-kit" not in fighter.gear or fighter.landmate or tally.taken or tally.declared > 1 or not turn.can_act:
        return None
    best = None
    for ally in turn.known.allies:
        patient, at = ally.character, ally.at
        if patient.wound_state != "dying" or ally.suit or "beyond-first-aid" in patient.conditions:
            continue
        chance = chance_of_aid(game, fighter, patient)
        if chance < SLIM_CHANCE or "beyond-medicine" in qualities(game, patient):
            continue
        treat = Step("heal.first_aid", Treat(character=turn.id, patient=patient.id))
        if turn.at and at:
            steps = _reach_and(turn, turn.at, patient.id, at, treat)
        else:
            steps = (treat,) if (between(game, fighter, patient) or 0) <= WALK else ()
        if steps and (not best or chance * SAVING_A_LIFE > best.worth):
            best = Option(chance * SAVING_A_LIFE, steps)
    return best


def _reach_and(turn: Turn, here: Point, id: str, there: Point, treat: Step) -> tuple[Step, ...]:
    if not (ground := turn.ground) or (dist(here, there) <= REACH and ground.costs[here, there] is not None):
        return (treat,)
    if (
        turn.fighter.stance == "hold"
        or turn.prone
        or not (walk := walk_towards(turn, ground, here, there, FACE_TO_FACE))
    ):
        return ()
    steps, end = follow(turn, walk, "patient", id), walk.path[-1]
    if dist(end, there) <= REACH and ground.costs[end, there] is not None:
        return (*steps, treat)
    return () if turn.known.enemies else steps
