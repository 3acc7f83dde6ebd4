"""What a fighter should do next, by their stance and from what their side knows."""

from math import dist

from d6table_rules.characters.actions import stuck
from d6table_rules.characters.conditions import hindrance
from d6table_rules.combat.distances import Measure
from d6table_rules.combat.marks import WALK
from d6table_rules.combat.order import Combatant
from d6table_rules.engine.game import Game
from d6table_rules.gear.landmates import Leave
from d6table_rules.model.map import Point
from d6table_rules.model.records import Character, Combat
from d6table_rules.tactics.attacks import best_attack
from d6table_rules.tactics.ground import Ground
from d6table_rules.tactics.hunting import follow, hunt
from d6table_rules.tactics.places import (
    FACE_TO_FACE,
    best_spot,
    offence,
    offences,
    prefers_melee,
    safest_spot,
    walk_towards,
)
from d6table_rules.tactics.plans import Plan, Step
from d6table_rules.tactics.turn import NEGLIGIBLE, UNMEASURED, Option, Turn, can_act
from d6table_rules.tactics.upkeep import first_aid, full_dodge, run, stand_up, top_up
from d6table_rules.values.copies import all_but, replace

TOO_POOR = 0.55
"""One who advances closes in when their best attack has less than this share of its worth at short range."""
GOT_AWAY = 30
"""In metres from where an enemy was last known to be."""


def decide(game: Game, fighter: Character) -> Plan:
    """For the one whose turn it is. It changes nothing and rolls nothing."""
    combat, tally = game.peek(Combat, "combat"), fighter.tally
    if not combat or not tally or hindrance(game, fighter, "acts"):
        return Plan()
    if stuck(game, fighter):
        climbs_out = fighter.landmate and can_act(combat, tally)
        return Plan((Step("landmate.leave", Leave(character=fighter.id)),), goes_on=True) if climbs_out else Plan()
    turn = Turn(game, combat, fighter, tally)
    if fighter.stance == "flee":
        return _flee(turn)
    if fighter.id in (memory := turn.known.memory).fleeing:
        turn.known.memory = replace(memory, fleeing=all_but(memory.fleeing, fighter.id))
    return _fight(turn) if turn.known.enemies else _with_nobody_in_sight(turn)


def _with_nobody_in_sight(turn: Turn) -> Plan:
    if turn.prone and turn.can_act:
        return turn.plan(*stand_up(turn, 1).steps, goes_on=turn.ground is not None)
    if aid := first_aid(turn):
        return turn.plan(*aid.steps, goes_on=aid.steps[-1].op == "door.set")
    if option := top_up(turn):
        return turn.plan(*option.steps, goes_on=turn.ground is not None)
    hunts = turn.fighter.stance == "advance" and turn.fighter.side != "neutral" and not turn.prone and turn.metres >= 1
    return (hunts and turn.ground and turn.at and hunt(turn, turn.ground, turn.at)) or turn.plan()


def _fight(turn: Turn) -> Plan:
    if turn.prone and turn.can_act and _should_stand(turn):
        return turn.plan_for((), stand_up(turn, 2))
    moves, spot = _take_position(turn)
    if moves and moves[-1].op == "door.set":
        return turn.plan(*moves, goes_on=True)
    # Off the map, a round that is spent closing in has no attack worth making.
    attack, aid = best_attack(turn, spot) if spot or not moves else None, first_aid(turn)
    if aid and (not attack or aid.worth > attack.worth):
        return turn.plan(*aid.steps)
    if attack and not _prefers_to_dodge(turn, spot, attack):
        return turn.plan_for(moves, attack)
    if not attack and moves and moves[-1].purpose == "close" and (step := _run_to_close(turn, spot, moves[-1].about)):
        return turn.plan(*moves, step, goes_on=True)
    if dodge := full_dodge(turn, spot):
        return turn.plan(*moves, *dodge.steps)
    option = stand_up(turn, 1) if turn.prone and turn.can_act else top_up(turn)
    return turn.plan_for(moves, option) if option else turn.plan(*moves)


def _prefers_to_dodge(turn: Turn, spot: Point | None, attack: Option) -> bool:
    """Only the cautious give up an attack for it, and only when they are hurt or can do little."""
    if turn.fighter.stance != "cautious" or not (dodge := full_dodge(turn, spot)):
        return False
    is_badly_hurt = turn.fighter.wound_state in ("seriously-wounded", "mortally-wounded")
    return dodge.worth > attack.worth * (1 if is_badly_hurt else 10)


def _should_stand(turn: Turn) -> bool:
    """The prone shoot as well as ever and are harder to hit, so they get up only for a reason."""
    tally, stance = turn.tally, turn.fighter.stance
    if stance == "advance" and tally.acted:
        return True
    here = offence(turn, turn.at)
    if here < NEGLIGIBLE or any(prefers_melee(turn, each) for each in turn.known.enemies[:1]):
        return True
    if stance == "hold" or not turn.ground or not turn.at:
        return False
    if here >= TOO_POOR * max(offences(turn, turn.ground, turn.at)):
        return False
    return here < TOO_POOR * offence(turn, best_spot(turn, turn.ground, turn.at, must_attack=True))


def _take_position(turn: Turn) -> tuple[tuple[Step, ...], Point | None]:
    """The steps that take them there, and the place."""
    ground, at, stance = turn.ground, turn.at, turn.fighter.stance
    if turn.prone or turn.metres < 1:
        return (), at
    if not ground or not at:
        return _close_off_the_map(turn) if stance == "advance" else (), None
    in_danger = turn.known.is_in_danger(at)
    if stance == "hold" and not in_danger:
        return (), at
    # Once they have acted, they move again only if they have lost their target.
    if turn.tally.acted and not turn.tally.runs and not in_danger and offence(turn, at) > NEGLIGIBLE:
        return (), at
    spot = best_spot(turn, ground, at, must_attack=turn.can_attack)
    if stance != "hold" and not in_danger and (closing := _close_in(turn, ground, at, offence(turn, spot))):
        return closing
    if spot == at:
        return (), at
    return turn.move((at, spot), "aim" if turn.exposure(spot) >= turn.exposure(at) else "cover"), spot


def _close_in(turn: Turn, ground: Ground, at: Point, best: float) -> tuple[tuple[Step, ...], Point] | None:
    """Go for the nearest enemy who could be hurt much more from close by. The cautious go only to strike at once."""
    for enemy in turn.known.enemies:
        worths, melee = turn.arsenal.steady[enemy.figure], prefers_melee(turn, enemy)
        if not enemy.at or worths[UNMEASURED] < NEGLIGIBLE or turn.known.is_in_danger(enemy.at):
            continue
        is_poor = best < TOO_POOR * worths[UNMEASURED]
        if melee and (aspect := turn.aspect(enemy, at)) and aspect.in_reach:
            return (), at
        if not is_poor and not (melee and dist(at, enemy.at) <= turn.metres + FACE_TO_FACE):
            continue
        if not (walk := walk_towards(turn, ground, at, enemy.at, FACE_TO_FACE)):
            continue
        end = walk.path[-1]
        pays_now = worths[turn.aspect(enemy, end)] > best
        if (pays_now or (is_poor and turn.fighter.stance == "advance")) and (
            steps := follow(turn, walk, "close", enemy.id)
        ):
            return steps, end
    return None


def _close_off_the_map(turn: Turn) -> tuple[Step, ...]:
    """Once a round, when every enemy is too far off, take a walk's worth off the distance to the nearest."""
    if not turn.first_segment or turn.tally.acted:
        return ()
    ranged = []
    for enemy in turn.known.enemies:
        worths, aspect = turn.arsenal.steady[enemy.figure], turn.aspect(enemy, None)
        if worths[UNMEASURED] < NEGLIGIBLE:
            continue
        if not aspect or not aspect.metres or aspect.metres <= WALK or worths[aspect] >= TOO_POOR * worths[UNMEASURED]:
            return ()
        ranged.append((aspect.metres, enemy.id))
    if not ranged:
        return ()
    metres, id = min(ranged)
    return (Step("distance.set", Measure(first=turn.id, second=id, metres=round(metres - WALK, 2)), "close", id),)


def _run_to_close(turn: Turn, spot: Point | None, id: str | None) -> Step | None:
    """With a second action for the blow, if a fair run would reach."""
    enemy = next(each for each in turn.known.enemies if each.id == id)
    if not spot or not enemy.at or not prefers_melee(turn, enemy):
        return None
    return run(turn, 2 if dist(spot, enemy.at) <= WALK else 1)


def _flee(turn: Turn) -> Plan:
    """They leave the fight in a later round than they start to run, once they are clear of it."""
    known, ground, at = turn.known, turn.ground, turn.at
    is_running = turn.id in known.memory.fleeing
    if not is_running:
        known.memory = replace(known.memory, fleeing=(*known.memory.fleeing, turn.id))
    if turn.prone:
        return turn.plan(*stand_up(turn, 1).steps, goes_on=True) if turn.can_act else turn.plan()
    spot = safest_spot(turn, ground, at) if ground and at and turn.metres >= 1 else at
    if is_running and turn.first_segment and turn.metres == WALK and not turn.tally.acted and _is_clear(turn, spot):
        return turn.plan(Step("combat.remove", Combatant(combatant=turn.id)))
    moves = turn.move((at, spot), "away") if at and spot and spot != at else ()
    if dodge := full_dodge(turn, spot):
        return turn.plan(*moves, *dodge.steps)
    if moves and (step := run(turn, 1)):
        return turn.plan(*moves, step, goes_on=True)
    return turn.plan(*moves, goes_on=bool(moves and turn.tally.runs))


def _is_clear(turn: Turn, next_spot: Point | None) -> bool:
    """Off the map, a round's running is enough. On it they must be out of sight, and far off or at a dead end."""
    if not (at := turn.at):
        return True
    if any(turn.aspect(each, at) for each in turn.known.enemies if each.at):
        return all(dist(at, each) > 2 * GOT_AWAY for each in turn.known.memory.leads.values())
    return next_spot == at or all(dist(at, each) > GOT_AWAY for each in turn.known.memory.leads.values())
