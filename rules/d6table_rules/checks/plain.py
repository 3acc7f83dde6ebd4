"""A check someone chooses to make, and its odds."""

from typing import NamedTuple

from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.actions import act, rehearse
from d6table_rules.characters.points import adjusted, spend_before
from d6table_rules.characters.pools import bare_pool, listing, pool_for, situations, skill_id
from d6table_rules.characters.sources import HARDER_CHECKS, circumstances
from d6table_rules.checks.context import InContext, checked, manner
from d6table_rules.checks.outcomes import Lift, lifting_difficulty
from d6table_rules.checks.reporting import (
    Audience,
    RollResult,
    acknowledge_blind,
    audience_for,
    count_run,
    is_blind,
    report,
)
from d6table_rules.checks.rolling import follow_up, kept, ready, roll_for
from d6table_rules.dice import odds
from d6table_rules.dice.codes import pool_code
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import Args, OwnCharacter, query, rule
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
    Value,
    Visibility,
    title,
)
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Invalid


class Roll(Args, kw_only=True):
    dice: DiceCode | None = None
    """A pool such as 4D, in place of a skill."""
    character: OwnCharacter | None = None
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
    character = game.find(Character, args.character) if args.character is not None else None
    if (args.dice is None) == (args.skill is None) or (args.skill is not None and not character):
        raise Invalid("A roll needs either dice, as in 4D, or a character and a skill.")
    skill = skill_id(args.skill or "")
    base = stated_difficulty(game, args, skill)
    tags = [*checked(game, args.context), *manner(opposed=base is None, unseen=args.visibility != "public")]
    extra = adjusted(game, args.bonus, args.boosts, free=not character)
    if character:
        spend_before(game, character, chi=args.chi, lucky=args.lucky)
        if args.action or args.actions:
            time = "action" if args.skill is None else _time_taken(game, character, skill)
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
        name, dice = (
            ("", pool_code(args.dice)) if args.dice is not None else _device_dice(game, character, args.gear, skill)
        )
        extra += [HARDER_CHECKS] * game.peek_options().harder_checks
        if args.chi and name:
            raise AgainstRules(f"Chi doubles a character's own dice, and these are the {name}'s.")
        extra += [Effect("Chi", (Modifier(dice=dice),))] * args.chi
        pool = bare_pool(game, character, name, dice, *tags, extra=[*situations(game, args.situation), *extra])
        pool = replace(pool, lucky=args.lucky)
    pool = ready(game, character, pool, chosen=True)
    return Prepared(character, skill, pool, None if base is None else pool.difficulty(base), args.context)


def _time_taken(game: Game, character: Character, id: str) -> str:
    """How long the skill takes. It is one action if something, such as a brain plug, eases its multiple actions."""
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


def _device_dice(game: Game, character: Character | None, id: str | None, skill: str) -> tuple[str, int]:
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


def make(
    game: Game,
    prepared: Prepared,
    faces: Faces | None,
    audience: Audience,
    *,
    secret_difficulty: bool = False,
    as_action: bool = False,
) -> RollResult:
    """Roll a prepared check, log it and keep it open."""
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
    if as_action and game.map and skill.partition(":")[0] == "running" and not is_blind(game, audience):
        count_run(character, check, new=True)
    result = report(game, character, check, "roll", f"rolls {pool.label}", rolled.facts())
    acknowledge_blind(game, character, pool, audience)
    if character:
        follow_up(game, character, rolled, check.throw, audience)
    return result


@rule("roll", "player")
def roll(game: Game, args: Roll) -> RollResult:
    """Make a check. A roll for the GM is seen by the roller and the GM, and a blind one by the GM alone."""
    as_action = args.action or bool(args.actions)
    return make(game, prepare(game, args), args.faces, audience_for(game, args.visibility), as_action=as_action)


class CheckOdds(Value):
    dice: int
    boosts: int
    modifiers: tuple[Modifier, ...]
    difficulty: int | None
    chance: float | None
    """Of success, if there is a difficulty."""
    at_least: dict[str, float]
    """The chance of success at each difficulty from 1 to 10."""
    complication: float


@query("odds.check", "player")
def check_odds(game: Game, args: Roll) -> CheckOdds:
    """The exact chances of a `roll` with the same arguments, and the modifiers it would have."""
    rehearse(game, args.character)
    _, _, pool, difficulty, _ = prepare(game, args)
    chances = pool.chances()
    return CheckOdds(
        dice=pool.dice,
        boosts=pool.boosts,
        modifiers=pool.modifiers,
        difficulty=difficulty,
        chance=None if difficulty is None else odds.at_least(chances, difficulty),
        at_least=odds.by_difficulty(chances),
        complication=odds.complication(pool.dice, pool.lucky, pool.clumsy) * (pool.sure is None),
    )
