"""The GM asks for a roll."""

from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import can_try, listing, pool_for, skill_id, skill_name
from d6table_rules.characters.qualities import qualities
from d6table_rules.checks.ability import can_respond, why_unresponsive
from d6table_rules.checks.context import InContext, checked, manner, tags_of
from d6table_rules.checks.plain import Prepared, Roll, make, stated_difficulty
from d6table_rules.checks.rolling import ready
from d6table_rules.dice import odds
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import Answer, PromptKind, has_player
from d6table_rules.engine.rule import Args, rule
from d6table_rules.model.pending import Pool, Request
from d6table_rules.model.records import GM, Character, Choice
from d6table_rules.values.bounded import Difficulty, Label, MaxPoints, Ref, Refs, Visibility
from d6table_rules.values.refusal import AgainstRules

REQUEST = PromptKind("request", Request)


class Ask(Args, kw_only=True):
    characters: Refs = ()
    """Every conscious character with a player, unless given."""
    skill: Label
    difficulty: Difficulty | None = None
    task: Ref | None = None
    """Takes the difficulty from the skill's table, or the gear's."""
    gear: Ref | None = None
    pounds: MaxPoints | None = None
    secret_difficulty: bool = False
    situation: Refs = ()
    context: InContext | None = None
    visibility: Visibility = "public"


@rule("roll.request", "gm")
def request(game: Game, args: Ask) -> None:
    """Ask one, some or all players for a roll. A character without a player rolls at once."""
    skill = skill_id(args.skill)
    name = skill_name(skill, listing(game, skill))
    asked = [game.find(Character, id) for id in dict.fromkeys(args.characters)]
    for each in asked:
        if "absent" in qualities(game, each):
            raise AgainstRules(f"{each.name} is busy elsewhere, and cannot be asked to roll.")
        if reason := why_unresponsive(game, each, skill):
            raise AgainstRules(f"{each.name} is {reason}, and cannot be asked to roll {name}.")
    asked = asked or [
        each
        for each in game.all(Character)
        if has_player(each) and can_respond(game, each, skill)
        if "absent" not in qualities(game, each)
    ]
    if not asked:
        raise AgainstRules(f"No player has a character who can roll {name}. Name the characters to ask.")
    difficulty = stated_difficulty(
        game, Roll(difficulty=args.difficulty, task=args.task, gear=args.gear, pounds=args.pounds), skill
    )
    checked(game, args.context)
    wanted = Request(skill, difficulty, args.secret_difficulty, args.situation, args.visibility, args.context)
    game.log(
        "request", None, f"asks for a roll of {name}", audience=tuple(seat for each in asked for seat in each.owners)
    )
    for character in asked:
        pool = _pool(game, character, wanted, "quoted")
        if not has_player(character):
            _roll(game, character, wanted, None)
            continue
        text, chance = f"The GM asks for {name} ({pool.dice}D)", None
        if difficulty and not args.secret_difficulty:
            text += f" against {pool.difficulty(difficulty)}"
            chance = odds.at_least(pool.chances(), pool.difficulty(difficulty))
        REQUEST.ask(game, character, f"{text}.", [Choice("roll", "Roll", chance)], wanted)


def _pool(
    game: Game, character: Character, wanted: Request, *more: str, chi: bool = False, lucky: bool = False
) -> Pool:
    tags = *tags_of(wanted.context), *manner(opposed=wanted.difficulty is None, unseen=wanted.visibility != "public")
    return pool_for(game, character, wanted.skill, *tags, *more, situation=wanted.situation, chi=chi, lucky=lucky)


@REQUEST.on_answer
def _roll(game: Game, character: Character, wanted: Request, answer: Answer | None) -> None:
    if not can_try(game, character, wanted.skill):
        return
    if reason := why_unresponsive(game, character, wanted.skill):
        game.log_privately("request", character, f"is {reason}, and cannot make the roll that was asked for")
        return
    chi, lucky = (answer.chi, answer.lucky) if answer else (False, False)
    spend_before(game, character, chi=chi, lucky=lucky)
    pool = _pool(game, character, wanted, chi=chi, lucky=lucky)
    pool = ready(game, character, pool, chosen=False)
    difficulty = wanted.difficulty and pool.difficulty(wanted.difficulty)
    prepared = Prepared(character, wanted.skill, pool, difficulty, wanted.context)
    audience = {"public": None, "gm": character.owners, "blind": (GM,)}[wanted.visibility]
    make(game, prepared, answer.faces if answer else None, audience, secret_difficulty=wanted.secret_difficulty)
