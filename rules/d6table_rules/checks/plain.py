"""A check someone chooses to make, and its odds."""

from typing import Any, NamedTuple

from msgspec.structs import replace

from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.actions import act, rehearse
from d6table_rules.characters.points import ON_A_CHECK, adjusted, spend_before
from d6table_rules.characters.pools import bare_pool, listing, pool_for, situations, skill_id
from d6table_rules.characters.sources import HARDER_CHECKS, circumstances
from d6table_rules.checks.context import InContext, checked, manner
from d6table_rules.checks.open_checks import checks_of, close_checks, keep_check
from d6table_rules.checks.outcomes import Lift, bargain, lifting_difficulty, outcome
from d6table_rules.checks.rolling import against, follow_up, kept, ready, roll_for
from d6table_rules.dice import odds
from d6table_rules.dice.check import verdict
from d6table_rules.dice.codes import pool_code
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, Result, query, rule
from d6table_rules.model.log import Facts
from d6table_rules.model.pending import Context, Pool
from d6table_rules.model.records import GM, Character, LastCheck
from d6table_rules.values.bounded import (
    DiceCode,
    DiceCount,
    Difficulty,
    Faces,
    Label,
    MaxPoints,
    Ref,
    Refs,
    Shift,
    Visibility,
    title,
)
from d6table_rules.values.refusal import AgainstRules, Invalid


class Roll(Args, kw_only=True):
    dice: DiceCode | None = None
    """A pool such as 4D, in place of a skill."""
    character: Ref | None = None
    skill: Label | None = None
    """An attribute, a skill or a specialisation."""
    difficulty: Difficulty | None = None
    task: Ref | None = None
    """Takes the difficulty from the skill's table, or the gear's. A repair adds a weapon's or suit's complexity."""
    gear: Ref | None = None
    """The gear or implant whose task this is, or which rolls with dice of its own."""
    pounds: MaxPoints | None = None
    """Takes the difficulty from the lifting table."""
    lift: Lift = "overhead"
    bonus: Shift = 0
    """Dice more or fewer. Only the GM adds any, or Boosts, to a character's roll."""
    boosts: DiceCount = 0
    situation: Refs = ()
    context: InContext | None = None
    chi: bool = False
    lucky: bool = False
    limb: Ref | None = None
    action: bool = False
    """Counts it as one of this round's actions."""
    actions: DiceCount | None = None
    faces: Faces | None = None
    visibility: Visibility = "public"


class Prepared(NamedTuple):
    character: Character | None
    skill: str
    pool: Pool
    difficulty: int | None
    context: Context | None = None


def prepare(game: Game, args: Roll) -> Prepared:
    """Work out the pool and the difficulty, and pay for the roll."""
    character = game.own(Character, args.character) if args.character is not None else None
    if (args.dice is None) == (args.skill is None) or (args.skill is not None and not character):
        raise Invalid("A roll needs either dice, as in 4D, or a character and a skill.")
    skill = skill_id(args.skill or "")
    base = stated_difficulty(game, args, skill)
    tags = [*checked(game, args.context), *manner(opposed=base is None, unseen=args.visibility != "public")]
    extra = adjusted(game, args.bonus, args.boosts, free=not character)
    if character:
        character = spend_before(game, character, chi=args.chi, lucky=args.lucky)
        if args.action or args.actions:
            time = "action" if args.skill is None else _time(game, character, skill)
            extra += [] if time == "free" else act(game, character, args.actions, whole_round=time == "round")
            tags += ["multiple-actions"] * any(each.name == "Multiple actions" for each in extra)
    elif args.chi or args.lucky or args.action or args.actions or args.limb:
        raise Invalid("Chi, luck, limbs and actions belong to a character. Name one.")

    if character and args.skill is not None and not (args.gear and not args.task):
        pool = pool_for(
            game,
            character,
            skill,
            *tags,
            situation=args.situation,
            extra=extra,
            chi=args.chi,
            lucky=args.lucky,
            limb=args.limb,
        )
    else:
        name, dice = ("", pool_code(args.dice)) if args.dice is not None else _device(game, character, args.gear, skill)
        extra += [HARDER_CHECKS] * game.options.harder_checks
        if args.chi and name:
            raise AgainstRules(f"Chi doubles a character's own dice, and these are the {name}'s.")
        extra += [Effect("Chi", (Modifier(dice=dice),))] * args.chi
        pool = bare_pool(game, character, name, dice, *tags, extra=[*situations(game, args.situation), *extra])
        pool = replace(pool, lucky=args.lucky)
    pool = ready(game, character, pool, chosen=True)
    return Prepared(character, skill, pool, None if base is None else pool.difficulty(base), args.context)


def _time(game: Game, character: Character, id: str) -> str:
    """Whatever eases doing a skill several times a round, as a brain plug does, makes it quick enough for that."""
    skill, hurried = listing(game, id), f"{id.partition(':')[0]}+multiple-actions"
    sources = circumstances(game, character).sources
    if not skill or any(hurried in modifier.when for source in sources for modifier in source.modifiers):
        return "action"
    return skill.time


def stated_difficulty(game: Game, args: Roll, skill: str) -> int | None:
    if sum(each is not None for each in (args.difficulty, args.task, args.pounds)) > 1:
        raise Invalid("Set only one of a difficulty, a task and a weight to lift.")
    if args.pounds:
        return lifting_difficulty(args.pounds, args.lift)
    if args.task is None:
        return args.difficulty
    catalog = game.catalog
    if args.task == "repair" and args.gear and (trade := listing(game, skill)):
        machine = look_up(catalog.weapons | catalog.armor | catalog.landmates, args.gear, "weapon, armour or landmate")
        return (trade.difficulty or 0) + machine.complexity or 1
    owner = look_up(catalog.gear | catalog.implants, args.gear, "gear") if args.gear else listing(game, skill)
    return look_up(owner.tasks if owner else {}, args.task, "such task as")


def _device(game: Game, character: Character | None, id: str | None, skill: str) -> tuple[str, int]:
    implant = character.implants.get(id or "") if character else None
    if not character or not id or not (id in character.gear or (implant and not implant.disabled)):
        raise AgainstRules(f"That takes a working {title(id or 'device')}, which this character does not have.")
    device = game.catalog.implants[implant.model] if implant else look_up(game.catalog.gear, id, "gear")
    if getattr(device, "needs_computer", False) and "personal-computer" not in character.gear:
        raise AgainstRules(f"The {device.name} needs a personal computer.")
    dice = device.dice.get(skill) or device.dice.get(skill.partition(":")[0])
    if not dice:
        raise AgainstRules(f"The {device.name} has no dice of its own for {title(skill)}.")
    return device.name, (implant and implant.rating) or dice


def audience_for(game: Game, visibility: Visibility) -> tuple[str, ...] | None:
    return None if visibility == "public" else (game.seat.id,) if visibility == "gm" else (GM,)


def make(
    game: Game,
    prepared: Prepared,
    faces: Faces | None,
    audience: tuple[str, ...] | None,
    *,
    secret_difficulty: bool = False,
) -> Result:
    character, skill, pool, difficulty, context = prepared
    rolled = roll_for(game, character, pool, faces, secret=audience is not None)
    check = LastCheck(
        id=character.id if character else GM,
        check=game.chance.new_id(),
        skill=skill,
        successes=rolled.check.successes,
        difficulty=difficulty,
        secret_difficulty=secret_difficulty,
        audience=audience,
        throw=kept(game, character, rolled, secret=audience is not None),
        context=context,
    )
    result = report(game, character, check, "roll", f"rolls {rolled.subject()}", rolled.facts())
    acknowledge_blind(game, character, pool, audience)
    if character:
        follow_up(game, character, rolled, check.throw, audience)
    return result


def acknowledge_blind(game: Game, character: Character | None, pool: Pool, audience: tuple[str, ...] | None) -> None:
    """Tell a player that their blind roll was made. Not even its dice are counted, since a secret may change them."""
    if audience == (GM,) and not game.is_gm:
        verb = f"makes a blind roll{f' of {pool.name}' if pool.name else ''}: only the GM sees the result"
        game.log("blind", character, verb, audience=(game.seat.id,))
        if character:
            close_checks(game, character)


def takes_points(check: LastCheck) -> bool:
    return check.points < ON_A_CHECK and not (check.throw and check.throw.tn)


def report(game: Game, character: Character | None, check: LastCheck, kind: str, verb: str, facts: Facts) -> Result:
    """Log how a check now stands, keep it open for Character Points, and tell the sender what they may know."""
    shown = None if check.secret_difficulty else check.difficulty
    facts.update(against(check.successes, shown))
    is_test = bool(check.throw and check.throw.tn)
    complication = facts.get("complication", False)
    verb += f": {verdict(check.successes, shown, complication and not is_test)}"
    if complication and is_test:
        verb += ", a botch"
    blind = check.audience == (GM,) and not game.is_gm
    if character:
        if not is_test and (text := outcome(game, character, check.skill, check.successes, shown)):
            facts["outcome"] = text
        # A roll its players know nothing of must not close the one they can still spend points on.
        if check.audience is None or not character.owners or not set(character.owners).isdisjoint(check.audience):
            keep_check(game, check)
            facts["roll"], facts["revision"] = check.check, check.revision
            # Everyone reads this, so for an NPC it must not tell whether they have points.
            if takes_points(check) and (character.npc or game.latest(character).character_points):
                facts["check"] = check.check
    secret = against(check.successes, check.difficulty) if check.secret_difficulty else None
    game.log(kind, character, verb, audience=check.audience, secret=secret, **facts)
    result: dict[str, Any] = {} if blind else dict(facts)
    return {key: value for key, value in result.items() if key not in ("modifiers", "typed", "regular", "scores")}


def compare(game: Game, first: LastCheck, second: LastCheck) -> dict[str, Any]:
    """Say who wins an opposed check. In a bargain the first is the buyer."""
    margin = (first.successes - first.handicap) - (second.successes - second.handicap)
    winner, loser = (game.get(Character, each.id) for each in ((first, second) if margin >= 0 else (second, first)))
    facts = Facts(effect=abs(margin))
    if first.skill.partition(":")[0] == "bargain" and not (first.throw and first.throw.tn):
        facts["outcome"] = bargain(margin, first.price)
    game.log(
        "opposed",
        winner,
        "beats" if margin else "ties with",
        loser,
        f" by {abs(margin)}" if margin else "",
        audience=first.audience,
        **facts,
    )
    return {"margin": margin, "winner": winner.id if winner and margin else None, "outcome": facts.get("outcome")}


def conclude(game: Game, first: LastCheck, second: LastCheck) -> dict[str, Any]:
    """As `compare`, and each side notes what it has to beat, since the other may move on before it is bettered."""
    for side, other in ((first, second), (second, first)):
        if any(each.check == side.check for each in checks_of(game, side.id)):
            keep_check(game, replace(side, rival_score=other.successes - other.handicap))
    return compare(game, first, second)


@rule("roll", "player")
def roll(game: Game, args: Roll) -> Result:
    """Make a check. A roll for the GM is seen by the roller and the GM, and a blind one by the GM alone."""
    return make(game, prepare(game, args), args.faces, audience_for(game, args.visibility))


@query("odds.check", "player")
def check_odds(game: Game, args: Roll) -> Result:
    """The exact chances of a `roll` with the same arguments, and the modifiers it would have."""
    rehearse(game, args.character)
    _, _, pool, difficulty, _ = prepare(game, args)
    chance = None if difficulty is None else odds.at_least(pool.chances(), difficulty)
    facts = {"dice": pool.dice, "boosts": pool.boosts, "modifiers": pool.modifiers, "difficulty": difficulty}
    complication = odds.complication(pool.dice, pool.lucky, pool.clumsy) * (pool.sure is None)
    return facts | {"chance": chance} | odds.table(pool.chances(), complication)
