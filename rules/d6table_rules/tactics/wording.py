"""A plan in words. Its moves are made in the query's own draft, so that its odds are from where it would attack."""

from typing import NamedTuple

from msgspec.structs import asdict

from d6table_rules.characters.actions import FINISHED, stuck
from d6table_rules.characters.conditions import hindrance
from d6table_rules.combat.attack_args import Attack
from d6table_rules.combat.attack_odds import AttackOdds
from d6table_rules.combat.distances import Measure
from d6table_rules.combat.guesses import GuessedAttack
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import COMMANDS, QUERIES
from d6table_rules.gear.weapons import Handling, Reload, WithWeapon
from d6table_rules.lifecycle.healing import Treat
from d6table_rules.maps.moving import Move, Moved
from d6table_rules.model.records import Character
from d6table_rules.space.points import Path
from d6table_rules.tactics.plans import Plan, Purpose, Step
from d6table_rules.tactics.upkeep import chance_of_aid
from d6table_rules.values.refusal import Refusal

MOVES: dict[Purpose, str] = {
    "cover": "moves {metres} to a safer place",
    "aim": "moves {metres} for a better shot",
    "close": "advances {metres} on {name}",
    "lead": "advances {metres} to where {name} was last seen or heard",
    "search": "advances {metres} in search of the enemy",
    "away": "flees {metres}",
    "patient": "moves {metres} towards {name}",
}
FIRES = {"single": "shoots", "burst": "fires a burst at", "auto": "empties the clip at", "spray": "sprays"}
PLAIN = {
    "combat.stand": "stands up",
    "combat.full_dodge": "takes a Full Dodge",
    "combat.remove": "gets away, and leaves the fight",
    "door.set": "opens a door",
    "landmate.leave": "climbs out",
    "roll": "breaks into a run",
}


class Description(NamedTuple):
    text: str
    hit: float | None = None
    path: Path = ()


def describe(game: Game, fighter: Character, plan: Plan) -> Description:
    parts: list[str] = []
    path: Path = ()
    odds, hit = "", None
    try:
        for step in plan.steps:
            args = step.args
            if isinstance(args, Move):
                moved: Moved = COMMANDS["move"].run(game, args)
                metres, path = f"{round(moved.metres, 1):g} m", moved.path
                parts.append(MOVES[step.purpose].format(metres=metres, name=_name(game, step.about)))
            elif isinstance(args, Attack):
                words = _attack(game, fighter, args)
                found: AttackOdds = QUERIES["odds.attack"].run(game, GuessedAttack(**asdict(args)))
                parts.append(words + _caught(game, found) * (args.target is None))
                hit, odds = found.hit, _odds(found, args)
            else:
                parts.append(_other(game, fighter, step))
                if isinstance(args, Treat):
                    odds = (
                        f": {_percent(chance_of_aid(game, fighter, game.find(Character, args.patient)))} to save them"
                    )
    except Refusal as refusal:
        return Description(f"{fighter.name} {_listed([*parts, 'can do no more'])}: {refusal}", path=path)
    return Description(
        f"{fighter.name} {_listed(parts or [_idle(game, fighter)])}{odds}.{_afterwards(plan)}", hit, path
    )


def _idle(game: Game, fighter: Character) -> str:
    if reason := hindrance(game, fighter, "acts") or stuck(game, fighter):
        return f"is {reason}, and lets the turn pass"
    if fighter.tally and fighter.tally.finished:
        return f"{FINISHED[fighter.tally.finished]}, and stays put"
    return "stays put and waits"


def _name(game: Game, id: str | None) -> str:
    thing = game.thing(id)
    return thing.name if thing else "an enemy"


def _listed(parts: list[str]) -> str:
    return f"{', '.join(parts[:-1])} and {parts[-1]}" if len(parts) > 1 else parts[0]


def _percent(chance: float) -> str:
    return "under 1%" if 0 < chance < 0.005 else "over 99%" if 0.995 <= chance < 1 else f"{chance:.0%}"


def _attack(game: Game, fighter: Character, args: Attack) -> str:
    catalog, names = game.catalog, _listed([_name(game, id) for id in (args.target, *args.also)])
    if held := fighter.weapons.get(args.weapon):
        weapon = catalog.weapons[held.model]
        words = f"{'strikes' if weapon.difficulty else FIRES[args.mode]} {names} with the {weapon.name}"
    elif args.weapon in catalog.gear:
        words = f"throws a {catalog.gear[args.weapon].name.lower()}" + f" at {names}" * (args.target is not None)
    else:
        words = f"attacks {names} with {(catalog.moves[args.move] if args.move else catalog.skills[args.weapon]).name}"
    return words + " from the ground" * ("prone" in fighter.conditions)


def _caught(game: Game, odds: AttackOdds) -> str:
    return f" that would catch {_listed([_name(game, id) for id in odds.caught])}" if odds.caught else ""


def _odds(odds: AttackOdds, args: Attack) -> str:
    if args.target is None:
        return f": {_percent(odds.hit)} to land on the spot"
    if args.also:
        hits = {each.target: each.hit for each in odds.at_risk}
        return f": {_listed([_percent(hits[id]) for id in (args.target, *args.also)])} to hit"
    return f": {_percent(odds.hit)} to hit" + ("" if odds.through is None else f", {_percent(odds.through)} to hurt")


def _other(game: Game, fighter: Character, step: Step) -> str:
    catalog, args = game.catalog, step.args
    if isinstance(args, WithWeapon):
        held = fighter.weapons[args.weapon]
        if not isinstance(args, Reload):
            return f"{'draws' if isinstance(args, Handling) else 'lets go of'} the {catalog.weapons[held.model].name}"
        other = (
            f" with {catalog.ammunition[args.ammunition].name}" if args.ammunition not in (None, held.loaded) else ""
        )
        return f"reloads the {catalog.weapons[held.model].name}{other}"
    if isinstance(args, Treat):
        return f"gives first aid to {_name(game, args.patient)}"
    if isinstance(args, Measure):
        return f"closes to {args.metres:g} m from {_name(game, args.second)}"
    return PLAIN[step.op]


def _afterwards(plan: Plan) -> str:
    actions = getattr(plan.steps[-1].args, "actions", None) if plan.steps else None
    words = ""
    if actions and actions > 1:
        words = f" First of {actions} actions"
        words += ", with one kept to stand up." if plan.steps[-1].purpose == "stand-next" else "."
    return words + " Then they choose again." * plan.goes_on
