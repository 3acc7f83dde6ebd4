"""Damage under the house rules: damage boxes, stun, armour points and soaking."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Literal, NamedTuple, Self

from msgspec import Meta

from d6table_rules.campaign.common.shared import SHARED
from d6table_rules.campaign.common.target_numbers import USUAL_TN, make_test, skill_dice
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.conditions import IMPOSED, afflict
from d6table_rules.characters.pools import SOURCES, skill_id
from d6table_rules.characters.qualities import qualities
from d6table_rules.characters.sources import NO_PAIN, WOUND_PENALTY
from d6table_rules.characters.wounds import BODY_POINTS_SET, hurt, knock_down, set_body_points, wound_state
from d6table_rules.combat.damage import PROTECTION, WORN_THROUGH, Kinds, Protection
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Gather, Hook
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Block, Figure, form, stored
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.engine.timers import set_due, when_due
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.sessions import SESSION_STARTS
from d6table_rules.model.pending import Blow, Pool
from d6table_rules.model.records import FEW, Character, Thing
from d6table_rules.values.bounded import ATTRIBUTES, HOUR, DiceCount, Faces, Points, Value, counted
from d6table_rules.values.copies import plus, replace
from d6table_rules.values.limits import MAX_DICE
from d6table_rules.values.refusal import Invalid

BOXES, ARMOR_A_POINT, SOAKED_A_SUCCESS, DAMAGE_A_POWER = 10, 3, 2, 2
OWN_DICE = "tn", *ATTRIBUTES
"""Tags of the rolls that wounds count against. A device's rolls have none of them."""
ArmorKind = Literal["ballistic", "impact"]
Boxes = Annotated[int, Meta(ge=1, le=MAX_DICE)]


class Plating(NamedTuple):
    name: str
    kind: str
    points: int
    hardened: bool = False


PLATING: Gather[[Character], Plating] = Gather()
STUN_TAKEN: Amend[int, [Character, tuple[str, ...]]] = Amend()
"""Boxes of stun of these kinds, before they are resisted."""
DROPS: Hook[[Character], None] = Hook()
"""They have just fallen unconscious, or worse."""


class Body(Page, kw_only=True):
    collection, portable = "bodies", False
    shown = "stun", "worn"
    stun: DiceCount = 0
    """Boxes."""
    worn: Annotated[Mapping[ArmorKind, Points], FEW] = {}
    """Armor Value that armour points have lost this game session."""

    def checked(self, game: Game) -> Self:
        if self.stun > BOXES:
            raise Invalid(f"There are only {BOXES} boxes of stun.")
        set_stun(game, game.find(Character, self.id), self.stun)
        return self


def box(character: Character) -> int:
    """The Body Points in one box."""
    return -(-character.max_body_points // BOXES)


def boxes_taken(character: Character) -> int:
    return -((character.body_points - character.max_body_points) // box(character))


def can_heal(game: Game, character: Character) -> bool:
    return character.wound_state != "dead" and "beyond-medicine" not in qualities(game, character)


def _log_state(game: Game, character: Character, verb: str) -> None:
    state = character.wound_state
    game.log("healing", character, f"{verb} and is {state.replace('-', ' ')}", wound_state=state)


def mend(game: Game, character: Character, boxes: int) -> Character:
    set_body_points(game, character, character.body_points + boxes * box(character))
    _log_state(game, character, f"gets back {counted(boxes, 'box', 'es')}")
    return character


def bleed(game: Game, character: Character, boxes: int) -> Character:
    """Give up boxes by choice. It does not count as a hit, so it knocks nobody down."""
    set_body_points(game, character, character.body_points - boxes * box(character))
    _log_state(game, character, f"gives up {counted(boxes, 'box', 'es')}")
    return character


def resisted(game: Game, character: Character, boxes: int, skill: str, faces: Sequence[int] | None = None) -> int:
    pool = skill_dice(game, character, skill)
    return max(boxes - make_test(game, character, pool, USUAL_TN, " to resist stun", faces=faces).result, 0)


def stun(
    game: Game,
    character: Character,
    boxes: int,
    kinds: tuple[str, ...] = (),
    resist: str | None = "constitution",
    faces: Sequence[int] | None = None,
) -> int:
    """Deal boxes of stun. Returns how many are left after resisting."""
    if (boxes := STUN_TAKEN.apply(game, boxes, character, kinds)) and resist:
        boxes = resisted(game, character, boxes, resist, faces)
    game.log("damage", character, f"takes {counted(boxes, 'box', 'es')} of stun" if boxes else "takes no stun")
    if boxes:
        set_stun(game, character, min(Body.of(game, character).stun + boxes, BOXES))
    return boxes


def set_stun(game: Game, character: Character, boxes: int) -> None:
    Body.of(game, character).stun = boxes
    _start_fading(game, character)
    _knock_out_if_stun_is_too_much(game, character)


def _start_fading(game: Game, character: Character) -> None:
    if Body.of(game, character).stun and "stun-fades" not in character.due and character.wound_state != "dead":
        set_due(game, character, "stun-fades", HOUR)


def _knock_out_if_stun_is_too_much(game: Game, character: Character) -> None:
    boxes = Body.of(game, character).stun
    over = boxes * box(character) - character.body_points
    if boxes and over >= 0 and character.body_points > 0 and "unstoppable" not in qualities(game, character):
        if "unconscious" not in character.conditions:
            game.log("condition", character, "is knocked out by stun")
        first = character.due.get("stun-fades", game.clock.now + HOUR) - game.clock.now
        afflict(game, character, "unconscious", first + over // box(character) * HOUR)
        knock_down(game, character)


def hurt_by_stun(game: Game, character: Character, boxes: int) -> None:
    """For characters who take stun as real damage."""
    hurt(game, character, boxes * box(character))
    _log_state(game, character, f"loses {counted(boxes, 'box', 'es')}")


@when_due("stun-fades")
def _fade(game: Game, character: Character) -> None:
    body = Body.of(game, character)
    body.stun = max(body.stun - 1, 0)
    _start_fading(game, character)


@SHARED.on(BODY_POINTS_SET)
def _after_a_change(game: Game, character: Character, before: Character) -> None:
    if before.wound_state == "dead":
        _start_fading(game, character)
    if character.body_points < before.body_points:
        _knock_out_if_stun_is_too_much(game, character)
        if character.body_points <= 0 < before.body_points and "unstoppable" not in qualities(game, character):
            DROPS(game, character)


@SHARED.on(IMPOSED)
def _after_a_condition(game: Game, character: Character, id: str) -> None:
    if id in ("unconscious", "just-died") and "unstoppable" not in qualities(game, character):
        DROPS(game, character)


@SHARED.on(SOURCES)
def _stun_penalty(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    """Stun counts with real wounds towards the wound penalty."""
    if not ((body := game.get(Body, character.id)) and body.stun):
        return ()
    with_stun = wound_state(character.body_points - body.stun * box(character), character.max_body_points)
    already = WOUND_PENALTY.get(character.wound_state, 1 if "stun" in character.conditions else 0)
    penalty = WOUND_PENALTY.get(with_stun, 0) - already
    return [Effect("Stun boxes", (Modifier(when=OWN_DICE, unless=NO_PAIN, dice=-penalty),))] if penalty > 0 else ()


def _kind(blow: Blow) -> ArmorKind:
    return "ballistic" if "ballistic" in blow.kinds else "impact"


def _soft_left(game: Game, character: Character, kind: ArmorKind) -> int:
    points = sum(each.points for each in PLATING.all(game, character) if each.kind == kind and not each.hardened)
    return max(points * ARMOR_A_POINT - Body.of(game, character).worn.get(kind, 0), 0)


@SHARED.on(PROTECTION)
def _armor_points(game: Game, protection: Protection, target: Thing, blow: Blow) -> Protection:
    if type(target) is not Character:
        return protection
    kind = _kind(blow)
    if not (layers := [each for each in PLATING.all(game, target) if each.kind == kind]):
        return protection
    reasons = [Modifier(f"{each.name}: +{each.points * ARMOR_A_POINT} AV") for each in layers]
    if worn := Body.of(game, target).worn.get(kind):
        reasons.append(Modifier(f"Worn: -{worn} AV"))
    return replace(
        protection,
        soft=protection.soft + _soft_left(game, target, kind),
        hardened=protection.hardened + sum(each.points for each in layers if each.hardened) * ARMOR_A_POINT,
        reasons=(*protection.reasons, *reasons),
    )


@SHARED.on(WORN_THROUGH)
def _wear(game: Game, character: Character, blow: Blow) -> None:
    if _soft_left(game, character, kind := _kind(blow)):
        body = Body.of(game, character)
        body.worn = plus(body.worn, kind)


@SHARED.on(SESSION_STARTS)
def _renew(game: Game) -> None:
    for body in game.all(Body):
        body.worn = {}


def shrug_off(game: Game, target: Thing, blow: Blow, why: str) -> Blow:
    game.log("armor", target, "is immune to that", audience=target.owners, modifiers=(Modifier(f"{why}: immune"),))
    return replace(blow, amount=0, beyond=0)


def soak(game: Game, character: Character, blow: Blow, name: str, pool: Pool, tn: int = USUAL_TN) -> Blow:
    """Roll to reduce a blow. If the attacker is hidden, the roll is as secret as the blow."""
    audience = character.owners if is_secret(game.thing(blow.source)) else None
    successes = make_test(game, character, pool, tn, " to soak", audience=audience).result
    soaked = min(successes * SOAKED_A_SUCCESS, blow.amount)
    return replace(blow, amount=blow.amount - soaked, modifiers=(*blow.modifiers, Modifier(f"{name}: -{soaked}")))


class Stun(ForCharacter, kw_only=True):
    boxes: Boxes
    kinds: Kinds = ()
    resist: bool = True
    faces: Faces | None = None


class StunDealt(Value):
    boxes: int
    """After resisting."""


@SHARED.rule("stun.deal", "owner")
def deal_stun(game: Game, args: Stun) -> StunDealt:
    """Deal boxes of stun, each a tenth of full Body Points. Constitution at TN 4 takes one off for each success."""
    character, kinds = game.find(Character, args.character), tuple(map(skill_id, args.kinds))
    return StunDealt(stun(game, character, args.boxes, kinds, "constitution" if args.resist else None, args.faces))


@SHARED.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if character:
        figures = (
            Figure("Boxes taken", boxes_taken(character), BOXES),
            stored("Stun boxes", Body.of(game, character), "stun", BOXES),
        )
        action = form("Deal stun", "stun.deal", "boxes", "kinds", "resist", character=character.id)
        yield Block("Damage boxes", f"A box is {counted(box(character), 'Body Point')}.", figures, actions=(action,))
