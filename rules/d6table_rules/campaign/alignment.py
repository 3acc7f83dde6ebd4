"""Saint and sinner: two scores that only the GM sees, and the powers that they open."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal, Self

from msgspec import Meta
from msgspec.structs import replace

from d6table_rules.campaign.bridge import boxes
from d6table_rules.campaign.bridge.declarations import (
    Declaration,
    PoolKind,
    check_pool,
    declare,
    declared,
    declared_block,
    draw,
    lend,
    take,
    with_modifiers,
)
from d6table_rules.campaign.bridge.entries import Entry, check_held, load, names
from d6table_rules.campaign.bridge.karma import PAYER, Karma, Pay, pay_karma, unspent
from d6table_rules.campaign.bridge.magic import post
from d6table_rules.campaign.bridge.particulars import Particulars, essence
from d6table_rules.campaign.bridge.shared import Percent, Someone, influence, is_lead, present
from d6table_rules.campaign.bridge.target_numbers import attempt_test, own_dice_of, skill_dice
from d6table_rules.catalog import look_up
from d6table_rules.characters.advancement import spend_points
from d6table_rules.characters.pools import SOURCES
from d6table_rules.characters.qualities import QUALITIES, Quality
from d6table_rules.characters.wounds import PULPED
from d6table_rules.checks.trials import consequence
from d6table_rules.combat.actions import act
from d6table_rules.combat.attack import AIMING, Aim, marks_for
from d6table_rules.dice.targets import LOWEST
from d6table_rules.game import Game
from d6table_rules.gear.inventory import awake
from d6table_rules.limits import MAX_POINTS
from d6table_rules.modifiers import Modifier, Source
from d6table_rules.modules import LISTS, Module
from d6table_rules.pages import Page
from d6table_rules.panels import Action, Block, Row, button, form, stored
from d6table_rules.pending import Exchange, Trial
from d6table_rules.records import FEW, Character, Thing
from d6table_rules.refusal import AgainstRules, Invalid
from d6table_rules.rule import ForCharacter
from d6table_rules.sessions import SESSION_STARTS
from d6table_rules.timers import set_due, when_due
from d6table_rules.values import DAY, ROUND, DiceCount, Difficulty, Faces, Points, Ref, Refs, counted, offering, title

ALIGNMENT = Module("alignment", "Alignment", "Secret scores for saint and sinner, which open powers.")

Side = Literal["saint", "sinner"]
PRICE, WISH = 5, "moon-granted-wish"


class Power(Entry, kw_only=True):
    side: Side
    threshold: int
    karma: int = 0
    declared: bool = False


POWERS = load("powers", Power)


class Alignment(Page, kw_only=True):
    collection = "alignment"
    shown = "powers", "within_reach"
    saint: Percent = 0
    sinner: Percent = 0
    powers: Refs = ()
    within_reach: Refs = ()
    """All that a player is told of the scores."""

    def checked(self, game: Game) -> Self:
        check_held(POWERS, self.powers, "power")
        return replace(
            self, within_reach=tuple(id for id, each in POWERS.items() if getattr(self, each.side) >= each.threshold)
        )

    def can_use(self, id: str) -> bool:
        return id in self.powers and id in self.within_reach


class Wish(Page, kw_only=True):
    """Karma that is on loan to a saint for the round."""

    collection, portable = "wishes", False
    lenders: Annotated[dict[Ref, Points], FEW] = {}
    had: Points = 0


@ALIGNMENT.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    return {"powers": names(POWERS)}


@ALIGNMENT.on(SESSION_STARTS)
def _luck(game: Game) -> None:
    for page in game.all(Alignment):
        if page.can_use("luck-of-the-faithful") and (character := game.get(Character, page.id)):
            payer = PAYER.apply(game, character)
            Karma.write(game, payer, lent=Karma.of(game, payer).lent + 1)
            game.log_privately("karma", character, "has the Luck of the Faithful: 1 more KP")


class Add(ForCharacter, kw_only=True):
    side: Side
    points: Annotated[int, Meta(ge=-100, le=100)]
    only: bool = False
    """Leaves the other score as it is."""


@ALIGNMENT.rule("alignment.add", "gm")
def add(game: Game, args: Add) -> None:
    """Raise one score and lower the other by as much, each within 0 to 100. No player is told."""
    character = game.find(Character, args.character)
    page = Alignment.of(game, character)
    moved = {side: args.points if side == args.side else -args.points * (not args.only) for side in ("saint", "sinner")}
    page = game.put(
        replace(page, **{side: min(max(getattr(page, side) + by, 0), 100) for side, by in moved.items()}).checked(game)
    )
    game.log("alignment", character, f"stands at saint {page.saint} and sinner {page.sinner}", audience=())


class Learn(ForCharacter, kw_only=True):
    power: Annotated[Ref, offering("powers")]


@ALIGNMENT.rule("power.learn", "owner")
def learn(game: Game, args: Learn) -> None:
    """Learn a power that is within reach, for 5 Character Points."""
    character, power = game.own(Character, args.character), look_up(POWERS, args.power, "power")
    page = Alignment.of(game, character)
    if args.power in page.powers:
        raise AgainstRules(f"{character.name} knows {power.name} already.")
    if args.power not in page.within_reach:
        raise AgainstRules(f"{power.name} is not within {character.name}'s reach.")
    Alignment.write(game, spend_points(game, character, PRICE, power.name), powers=(*page.powers, args.power))


class Use(Pay, kw_only=True):
    power: Annotated[Ref, offering("powers")]
    target: Someone | None = None
    """A blessing's patient, the saint for whom an ally starts a wish, or a curved bullet's second target."""
    dice: DiceCount = 0
    """How many go to that second target. Half, unless given."""
    boxes: Difficulty | None = None
    option: Literal["resist-stun", "painless", "sorcery"] | None = None
    """For Heart of Evil, or a blessing by sorcery."""
    actions: DiceCount | None = None
    faces: Faces | None = None


@ALIGNMENT.rule("power.use", "owner")
def use(game: Game, args: Use) -> None:
    """Use a power. Those for an attack are declared first, and wait for it."""
    character, power = game.own(Character, args.character), look_up(POWERS, args.power, "power")
    holder = game.find(Character, args.target) if args.power == WISH and args.target is not None else character
    if not Alignment.of(game, holder).can_use(args.power) or holder.wound_state == "dead":
        raise AgainstRules(f"{power.name} is not something that {game.name(holder)} can call on just now.")
    if args.power != WISH or holder.id != character.id:
        awake(game, character, power.name)
    if args.power == "luck-of-the-faithful":
        raise AgainstRules(f"{power.name} works by itself, as each game session starts.")
    if args.power in declared(game, character) or (args.power == WISH and WISH in holder.conditions):
        raise AgainstRules(f"{power.name} is waiting already.")
    burns = args.power == "left-hand-of-god"
    paid = pay_karma(game, character, power.karma + burns, args.harmony, burn=burns)
    game.log("power", character, f"calls on {power.name}" + f", for {paid}" * any(paid))
    if power.declared:
        _declare(game, character, args)
    elif args.power == "blessing-of-the-holy":
        _bless(game, character, args)
    elif args.power == "heart-of-evil":
        _harden(game, character, args)
    elif args.power == WISH:
        influence(game, ALIGNMENT, holder, WISH, seconds=ROUND)
        Wish.write(game, set_due(game, holder, "wish", ROUND), had=Karma.of(game, PAYER.apply(game, holder)).lent)
    else:
        post(game, character, "asks for a small miracle")


def _bless(game: Game, healer: Character, args: Use) -> None:
    patient = healer if args.target is None else game.find(Character, args.target)
    if not boxes.can_heal(game, patient) or patient.wound_state == "unhurt" or "blessed" in patient.due:
        raise AgainstRules(f"{game.name(patient)} is unhurt, past such help, or has been blessed within the day.")
    penalty = act(game, healer, args.actions)
    if args.option != "sorcery":
        pool = skill_dice(game, healer, "presence", extra=penalty)
    elif dice := Particulars.of(game, healer).magic.get("sorcery"):
        pool = own_dice_of(game, healer, "Sorcery", dice, "spell", extra=penalty)
    else:
        raise AgainstRules(f"{healer.name} has no sorcery.")
    set_due(game, patient, "blessed", DAY)
    trial = Trial("a-blessing", 1, subject=patient.id, graded=True)
    attempt_test(game, game.latest(healer), pool, max(10 - essence(game, patient), LOWEST), trial, args.faces)


@consequence("a-blessing")
def _blessed(game: Game, healer: Character, trial: Trial) -> None:
    patient = game.get(Character, trial.subject)
    if (
        patient
        and boxes.can_heal(game, patient)
        and (healed := min(trial.successes, healer.attributes["presence"], boxes.boxes_taken(patient)))
    ):
        boxes.mend(game, patient, healed)
        boxes.stun(game, game.latest(healer), healed, resist="presence")


def _harden(game: Game, character: Character, args: Use) -> None:
    taken = boxes.Body.of(game, character).stun
    if args.option == "painless":
        influence(game, ALIGNMENT, character, "heart-of-evil", seconds=ROUND)
    elif args.option != "resist-stun":
        raise Invalid("Heart of Evil takes the option resist-stun or painless.")
    elif not taken:
        raise AgainstRules(f"{character.name} has no stun to resist.")
    else:
        boxes.set_stun(game, character, boxes.resisted(game, character, taken, "constitution", args.faces))


@ALIGNMENT.on(QUALITIES)
def _painless(game: Game, character: Character) -> tuple[Quality, ...]:
    return ("painless",) if "heart-of-evil" in character.conditions else ()


def _can_spare(character: Character, count: int) -> None:
    if character.body_points - count * boxes.box(character) <= PULPED:
        raise AgainstRules(
            f"Losing {counted(count, 'box', 'es')} would leave {character.name} at {PULPED} Body Points or less."
        )


def _declare(game: Game, character: Character, args: Use) -> None:
    if args.power != "blackguard":
        second = game.find(Thing, args.target).id if args.target is not None and args.power == "bullet-curve" else None
        declare(game, character, args.power, Declaration(args.dice * bool(second), target=second))
    elif args.boxes:
        _can_spare(character, args.boxes)
        declare(game, character, args.power, Declaration(args.boxes))
    else:
        raise Invalid("Blackguard takes the number of boxes to give up.")


@ALIGNMENT.on(SOURCES)
def _no_pain_in_the_attack(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if "attack" in tags and "blackguard" in declared(game, character):
        tags.add("painless")
    return ()


@ALIGNMENT.on(AIMING)
def _declared_powers(game: Game, exchange: Exchange, aim: Aim) -> Exchange:
    attacker, harm = aim.attacker, exchange.harm
    if not declared(game, attacker) or harm.blast:
        return exchange
    is_shot = "fire-weapons" in exchange.pool.tags
    if is_shot and take(game, attacker, "headshot"):
        modifiers = (*harm.modifiers, Modifier("Headshot: +4, and no armour", damage=3))
        harm = replace(harm, add=harm.add + 4, ignores=MAX_POINTS, modifiers=modifiers)
    if given := take(game, attacker, "blackguard"):
        _can_spare(attacker, given.dice)
        lost = attacker.body_points - boxes.bleed(game, attacker, given.dice).body_points
        harm = replace(harm, beyond=lost, modifiers=(*harm.modifiers, Modifier(f"Blackguard: +{lost} past armour")))
    exchange = replace(exchange, harm=harm)
    curve = take(game, attacker, "bullet-curve") if is_shot and len(exchange.marks) == 1 else None
    if not curve:
        return exchange
    return _round_cover(game, exchange) if curve.target is None else _split(game, exchange, aim, curve)


def _round_cover(game: Game, exchange: Exchange) -> Exchange:
    covers = {each.name for each in game.catalog.situations.values() if each.group == "cover"}
    pool = replace(
        exchange.pool, modifiers=tuple(each for each in exchange.pool.modifiers if each.source not in covers)
    )
    pool = with_modifiers(pool, Modifier("Bullet Curve", difficulty=1))
    return replace(exchange, pool=pool, marks=(replace(exchange.marks[0], behind=None),))


def _split(game: Game, exchange: Exchange, aim: Aim, curve: Declaration) -> Exchange:
    second, whole = game.find(Thing, curve.target or ""), exchange.pool.dice
    if not 0 < (dice := curve.dice or whole // 2) < whole or second.id in (aim.target.id, aim.attacker.id):
        raise AgainstRules(
            f"The bullet's {whole}D go to two other targets, at least 1D each. Take it back, or aim elsewhere."
        )
    marks = marks_for(game, aim.attacker, second, aim.wielded, replace(aim.args, distance=None, behind=None))
    onward = with_modifiers(exchange.pool, Modifier("Bullet Curve", dice=dice - whole, difficulty=2))
    then = replace(exchange, pool=onward, marks=marks, faces=None, harm=replace(exchange.harm, beyond=0))
    return replace(exchange, pool=with_modifiers(exchange.pool, Modifier("Bullet Curve", dice=-dice)), then=then)


class Lend(ForCharacter, kw_only=True):
    saint: Someone
    karma: DiceCount = 0
    dice: DiceCount = 0
    pool: PoolKind = "combat"
    boxes: DiceCount = 0


@ALIGNMENT.rule("wish.lend", "owner")
def lend_to(game: Game, args: Lend) -> None:
    """While a Moon-Granted Wish lasts, lend the saint karma or pool dice for the round, or give boxes to heal them."""
    ally, saint = game.own(Character, args.character), game.find(Character, args.saint)
    if WISH not in saint.conditions or ally.id == saint.id:
        raise AgainstRules(f"No wish is being granted to {game.name(saint)} that {ally.name} could join.")
    awake(game, ally, "helping")
    if not (args.karma or args.dice or args.boxes):
        raise Invalid("Give some karma, dice or boxes.")
    game.log("power", ally, "lends their strength to", saint)
    lender, borrower = PAYER.apply(game, ally), PAYER.apply(game, saint)
    if args.karma > unspent(game, lender):
        raise AgainstRules(f"{ally.name} has {unspent(game, lender)} KP of their own to lend.")
    if args.karma:
        Karma.write(game, lender, spent=Karma.of(game, lender).spent + args.karma)
        Karma.write(game, borrower, lent=Karma.of(game, borrower).lent + args.karma)
        lenders = Wish.of(game, saint).lenders
        Wish.write(game, saint, lenders=lenders | {lender.id: lenders.get(lender.id, 0) + args.karma})
    if args.dice:
        check_pool(game, ally, args.pool, args.dice)
        draw(game, ally, args.pool, args.dice)
        lend(game, saint, args.pool, args.dice)
    if args.boxes:
        if not boxes.can_heal(game, saint) or saint.wound_state == "unhurt":
            raise AgainstRules(f"{game.name(saint)} is unhurt, or past such help.")
        _can_spare(ally, args.boxes)
        boxes.bleed(game, ally, args.boxes)
        boxes.mend(game, saint, args.boxes)


@when_due("wish")
def _give_back(game: Game, saint: Character) -> None:
    wish, borrower = Wish.of(game, saint), PAYER.apply(game, saint)
    for lender in present(game, tuple(wish.lenders)):
        lent = Karma.of(game, borrower).lent
        back = min(wish.lenders[lender.id], max(lent - wish.had, 0))
        Karma.write(game, borrower, lent=lent - back)
        Karma.write(game, lender, spent=max(Karma.of(game, lender).spent - back, 0))
    game.remove(wish)


ASKED = {
    "blessing-of-the-holy": ("target",),
    "bullet-curve": ("target", "dice"),
    "heart-of-evil": ("option",),
    "blackguard": ("boxes",),
}


def _row(character: Character, page: Alignment, id: str) -> Row:
    who: dict[str, Any] = {"character": character.id, "power": id}
    actions = list[Action]()
    if id not in page.powers:
        actions.append(button(f"Learn ({PRICE} CP)", "power.learn", **who))
    elif page.can_use(id) and id != "luck-of-the-faithful":
        actions.append(
            form("Use", "power.use", *ASKED[id], **who) if id in ASKED else button("Use", "power.use", **who)
        )
    state = "ready" if page.can_use(id) else "dormant" if id in page.powers else "can be learnt"
    return Row((POWERS[id].name, state), tuple(actions), POWERS[id].text, faint=state == "dormant")


@ALIGNMENT.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        everyone = (
            [each for each in game.all(Character) if is_lead(game, each) or game.get(Alignment, each.id)]
            if game.is_gm
            else []
        )
        pages = ((each, Alignment.of(game, each)) for each in everyone)
        rows = (
            Row((each.name, str(page.saint), str(page.sinner)), bar=(page.saint - page.sinner) / 100)
            for each, page in pages
        )
        yield Block(
            "Alignment",
            "Only the GM sees the scores.",
            columns=("Character", "Saint", "Sinner") * game.is_gm,
            rows=tuple(rows),
        )
        return
    page, id = Alignment.of(game, character), character.id
    if game.is_gm:
        figures = tuple(stored(title(side), page, side, 100) for side in ("saint", "sinner"))
        yield Block(
            "Scores",
            "No player sees these.",
            figures,
            actions=(form("Shift", "alignment.add", "side", "points", "only", character=id),),
        )
    known = tuple(_row(character, page, each) for each in POWERS if each in page.powers or each in page.within_reach)
    wishes = (
        form("Start a saint's wish", "power.use", "target", character=id, power=WISH),
        form("Lend to a wish", "wish.lend", "saint", "karma", "dice", "pool", "boxes", character=id),
    )
    yield Block("Powers", "" if known else "None is within reach.", rows=known, actions=wishes)
    yield from declared_block(game, character)
