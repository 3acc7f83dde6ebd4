"""One character's check against another's."""

from d6table_rules.characters.actions import act
from d6table_rules.characters.points import spend_before
from d6table_rules.characters.pools import listing, pool_for, skill_id, skill_name
from d6table_rules.checks.ability import can_respond
from d6table_rules.checks.context import InContext, checked, manner, tags_of
from d6table_rules.checks.reporting import OpposedResult, audience_for, report, report_winner
from d6table_rules.checks.rolling import follow_up, kept, ready, roll_for
from d6table_rules.engine.game import Game
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.pending import Context, Pool
from d6table_rules.model.records import Character, LastCheck
from d6table_rules.values.bounded import DiceCount, Faces, Label, Money, Ref, Refs
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import Forbidden, Invalid


class Opposed(ForCharacter, kw_only=True):
    skill: Label
    rival: Ref
    rival_skill: Label | None = None
    """Unless given, the one the catalogue sets against it, as Search against Stealth, or else the same."""
    situation: Refs = ()
    context: InContext | None = None
    """Its target is the rival."""
    rival_situation: Refs = ()
    """What hinders the rival, as darkness does a searcher. For the GM."""
    action: bool = False
    """Counts it as one of this round's actions."""
    actions: DiceCount | None = None
    chi: bool = False
    lucky: bool = False
    price: Money | None = None
    """In a bargain, the asking price. Whoever starts the check is the buyer."""
    faces: Faces | None = None
    rival_faces: Faces | None = None
    secret: bool = False
    """Seen by the roller and the GM alone."""


def _rival_pool(game: Game, rival: Character, skill: str, situation: Refs, tags: Refs) -> Pool:
    """A rival who cannot roll gets no dice. Refusing instead would let a player probe the rival's sheet unlogged."""
    if can_respond(game, rival, skill):
        return pool_for(game, rival, skill, *tags, situation=situation)
    return Pool(skill_name(skill, listing(game, skill)), 0)


@rule("roll.opposed", "owner")
def opposed(game: Game, args: Opposed) -> OpposedResult:
    """Both roll, and more successes wins. Either side may then spend Character Points."""
    character, rival = game.find(Character, args.character), game.find(Character, args.rival)
    if character.id == rival.id:
        raise Invalid("An opposed check takes two different characters.")
    spend_before(game, character, chi=args.chi, lucky=args.lucky)
    if args.rival_situation and not game.is_gm:
        raise Forbidden("Only the GM says what hinders the rival.")
    skill = skill_id(args.skill)
    usual = found.opposed_by if (found := listing(game, skill)) else None
    rival_skill = skill_id(args.rival_skill or usual or skill)
    penalty = act(game, character, args.actions) if args.action or args.actions else []
    checked(game, args.context)
    context = replace(args.context or Context(), target=rival.id) if game.modules else None
    # Rolling against someone hidden would give them away.
    unseen = args.secret or is_secret(character, rival)
    both = manner(opposed=True, unseen=unseen)
    tags = *both, *tags_of(context)
    pool = pool_for(
        game, character, skill, *tags, situation=args.situation, extra=penalty, chi=args.chi, lucky=args.lucky
    )
    rival_context = context and Context(character.id)
    rival_pool = _rival_pool(game, rival, rival_skill, args.rival_situation, (*both, *tags_of(rival_context)))
    sides = (
        (character, rival, skill, ready(game, character, pool, chosen=True), context, args.faces),
        (rival, character, rival_skill, ready(game, rival, rival_pool, chosen=False), rival_context, args.rival_faces),
    )
    audience = audience_for(game, "gm" if unseen else "public")
    id = game.chance.new_id()
    checks: list[LastCheck] = []
    for roller, other, rolls, pool, context, faces in sides:
        rolled = roll_for(game, roller, pool, faces, secret=audience is not None)
        check = LastCheck(
            id=roller.id,
            check=id,
            skill=rolls,
            successes=rolled.check.successes,
            audience=audience,
            rival=other.id,
            leads=not checks,
            handicap=pool.added_difficulty,
            price=args.price,
            throw=kept(game, roller, rolled, secret=audience is not None or not game.commands(roller)),
            context=context,
        )
        report(game, roller, check, "roll", f"rolls {pool.label}", rolled.facts())
        if game.commands(roller):
            follow_up(game, roller, rolled, check.throw, audience)
        checks.append(check)
    return report_winner(game, *checks)
