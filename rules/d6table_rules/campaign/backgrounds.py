"""Backgrounds: what a character does for a living, and what they once did."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Self, get_args

from msgspec import Meta
from msgspec.structs import replace

from d6table_rules.campaign import fame
from d6table_rules.campaign.bridge.declarations import POOLS, PoolKind
from d6table_rules.campaign.bridge.entries import (
    NATURES,
    Entry,
    at_creation,
    catalogue,
    creation_block,
    grant,
    is_new,
    lacks,
    load,
    names,
    require,
)
from d6table_rules.campaign.bridge.goods import TERMS, Kind, Terms
from d6table_rules.campaign.bridge.karma import Karma
from d6table_rules.campaign.bridge.living import (
    DAY_JOBS,
    FREE_LIFESTYLES,
    NEEDS_APPROVAL,
    Free,
    Lifestyle,
    Living,
    at_level,
    level,
)
from d6table_rules.campaign.bridge.missions import MISSION_ENDS, PAY, TEAM, Mission
from d6table_rules.campaign.bridge.particulars import TAGS, Particulars, has_tag
from d6table_rules.campaign.bridge.petitions import WAITING, petitioned
from d6table_rules.campaign.bridge.shared import influence
from d6table_rules.campaign.bridge.target_numbers import attempt_test, skill_dice
from d6table_rules.catalog import look_up
from d6table_rules.characters.advancement import spend_points
from d6table_rules.characters.budgets import SKILL_LIMIT, attribute_limit
from d6table_rules.characters.conditions import lift
from d6table_rules.characters.pools import SOURCES, attribute_of, listing, own_dice, skill_id
from d6table_rules.characters.qualities import qualities
from d6table_rules.checks.context import named
from d6table_rules.checks.trials import consequence
from d6table_rules.game import Game
from d6table_rules.gear.inventory import credit
from d6table_rules.gear.trade import INCOMES
from d6table_rules.modifiers import Effect, Modifier, Source
from d6table_rules.modules import LISTS, Module
from d6table_rules.pages import Page
from d6table_rules.panels import Action, Block, Figure, Row, button, form
from d6table_rules.pending import Trial
from d6table_rules.records import FEW, Character
from d6table_rules.refusal import AgainstRules, Invalid
from d6table_rules.rule import ForCharacter, Result
from d6table_rules.timers import MONTH_ENDS
from d6table_rules.values import DiceCount, Faces, Label, Ref, Refs, Value, as_id, counted, offering, title

BACKGROUNDS = Module("backgrounds", "Backgrounds", "A current and an abandoned walk of life for each new character.")

DRY, STAYS_ASHORE = "dry-mission", "sits-out"
HIDDEN_ARMS = Effect("Well-hidden arms", (Modifier(difficulty=2),))


class Pick(Value):
    among: str = "tags"
    tags: tuple[str, ...] = ()
    count: int = 1
    dice: int = 1
    apart: bool = False


class Sourcing(Value):
    kinds: tuple[Kind, ...] = ()
    """All goods, if there are none."""
    availability: int = 0
    index: int = 0
    no_index: bool = False
    percent_off: int = 0


class Benefits(Value, kw_only=True):
    modifiers: tuple[Modifier, ...] = ()
    tags: dict[str, int] = {}
    job: int = 0
    income: int = 0
    free: Lifestyle = "street"
    at_most: Lifestyle = "luxury"
    sourcing: tuple[Sourcing, ...] = ()


class Background(Entry, kw_only=True):
    slot: bool = True
    for_life: bool = False
    approval: bool = False
    rules_out: str | None = None
    never_tag: str | None = None
    grants: dict[str, int] = {}
    magic: dict[str, int] = {}
    picks: tuple[Pick, ...] = ()
    money: int = 0
    fame: int = 0
    karma: int = 0
    pool: PoolKind | None = None
    more_pay: int = 0
    tags: dict[str, int] = {}
    income: int = 0
    free: Lifestyle = "street"
    sourcing: tuple[Sourcing, ...] = ()
    while_current: Benefits = Benefits()
    once_abandoned: tuple[str, ...] = ()

    def benefits(self, current: bool) -> Iterator[Benefits]:
        yield Benefits(
            modifiers=self.modifiers, tags=self.tags, income=self.income, free=self.free, sourcing=self.sourcing
        )
        yield self.while_current if current else Benefits(tags=dict.fromkeys(self.once_abandoned, 1))


LISTED = load("backgrounds", Background)
BENEFITS = {(id, current): tuple(each.benefits(current)) for id, each in LISTED.items() for current in (True, False)}
EFFECTS = {
    key: Effect(LISTED[key[0]].name, tuple(modifier for each in benefits for modifier in each.modifiers))
    for key, benefits in BENEFITS.items()
}


class Past(Page, kw_only=True):
    collection = "backgrounds"
    shown = "current", "abandoned", "left", "hometown", "pools", "host", "on_top"
    current: Refs = ()
    abandoned: Refs = ()
    """From the start."""
    left: Refs = ()
    """Abandoned since."""
    hometown: Ref | None = None
    pools: dict[PoolKind, DiceCount] = {}
    host: Lifestyle = "street"
    """How a socialite's friends keep them this month."""
    on_top: Annotated[dict[Label, DiceCount], FEW] = {}
    """Dice from current backgrounds, which do not count towards the starting maximums."""

    def checked(self, game: Game) -> Self:
        for id in (*self.current, *self.abandoned, *self.left):
            look_up(LISTED, id, "background")
        return self

    def held(self) -> Iterator[tuple[str, bool]]:
        yield from ((id, True) for id in self.current)
        yield from ((id, False) for id in self.abandoned + self.left)


def _benefits(game: Game, character: Character) -> Iterator[tuple[str, Benefits]]:
    if page := game.get(Past, character.id):
        yield from ((LISTED[key[0]].name, each) for key in page.held() for each in BENEFITS[key])


def _is_now(game: Game, id: str | None, background: str) -> bool:
    page = game.get(Past, id)
    return page is not None and background in page.current


@BACKGROUNDS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    towns = (each.hometown for each in game.all(Past) if game.is_gm or game.seat.id in each.readers(game))
    return {"backgrounds": names(LISTED), "places": {town: title(town) for town in towns if town}}


@BACKGROUNDS.on(SOURCES)
def _modifiers(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    sources = []
    if "spot-arms" in tags and not game.keeps_secrets and _is_now(game, named(tags, "target"), "assassin"):
        sources.append(HIDDEN_ARMS)
    if page := game.get(Past, character.id):
        sources += [EFFECTS[key] for key in page.held()]
        if page.hometown and f"place={page.hometown}" in tags:
            tags.add("at-home")
            dice = 2 if "private-eye" in page.current else 1
            sources.append(Effect("Hometown", (Modifier(when=("streetwise", "lore"), dice=dice),)))
    return sources


@BACKGROUNDS.on(TAGS)
def _tags(game: Game, character: Character) -> Iterator[str]:
    return (tag for _, each in _benefits(game, character) for tag, count in each.tags.items() for _ in range(count))


@BACKGROUNDS.on(INCOMES)
def _incomes(game: Game, character: Character) -> Iterator[tuple[str, int]]:
    return ((name.lower(), DAY_JOBS[each.job] + each.income) for name, each in _benefits(game, character))


@BACKGROUNDS.on(FREE_LIFESTYLES)
def _free(game: Game, character: Character) -> Iterator[Free]:
    yield from (Free(each.free, name) for name, each in _benefits(game, character))
    if _is_now(game, character.id, "socialite"):
        yield Free(Past.of(game, character).host, "friends")


@BACKGROUNDS.on(NEEDS_APPROVAL)
def _not_for_them(game: Game, character: Character, lifestyle: Lifestyle) -> bool:
    for name, each in _benefits(game, character):
        if level(lifestyle) > level(each.at_most):
            raise AgainstRules(f"A {name.lower()} lives no better than {each.at_most}.")
    return False


@BACKGROUNDS.on(TERMS)
def _sourcing(game: Game, terms: Terms, character: Character, bill: bool) -> Terms:
    for name, benefits in _benefits(game, character):
        for each in benefits.sourcing:
            if not each.kinds or not set(each.kinds).isdisjoint(terms.kinds):
                terms = terms.easier(name, each.availability) if each.availability and not bill else terms
                terms = terms.at_index(name, 1 if each.no_index else max(terms.street_index - each.index, 1))
                terms = terms.cheaper(name, each.percent_off) if each.percent_off else terms
    return terms


@BACKGROUNDS.on(POOLS)
def _pools(game: Game, character: Character) -> Iterable[tuple[PoolKind, int]]:
    return Past.of(game, character).pools.items()


@BACKGROUNDS.on(PAY)
def _better_pay(game: Game, pay: dict[str, int]) -> dict[str, int]:
    more = {page.id: sum(LISTED[id].more_pay for id in page.current) for page in game.all(Past)}
    return {id: cut + cut * more.get(id, 0) // 100 for id, cut in pay.items()}


def _find_a_host(game: Game, character: Character) -> None:
    faces = tuple(game.dice(secret=True).roll(1))
    host = Past.write(game, character, host=at_level(faces[0] - 1)).host
    game.log_privately("money", character, f"lives {host} on friends this month", faces=faces)


@BACKGROUNDS.on(MONTH_ENDS)
def _new_hosts(game: Game) -> None:
    for page in sorted(game.all(Past), key=lambda each: each.id):
        if (
            "socialite" in page.current
            and (character := game.get(Character, page.id))
            and character.wound_state != "dead"
        ):
            _find_a_host(game, character)


def options(game: Game, pick: Pick) -> list[str] | None:
    """None where any name will do."""
    skills = {id: each for id, each in game.catalog.skills.items() if not each.advanced}
    guns = [id for id, each in skills.items() if "fire-weapons" in each.tags]
    return {
        "fire-weapons": guns,
        "other-fire-weapons": [id for id in guns if id != "firearms"],
        "weapons": [*guns, "melee-weapons", "throwing"],
        "knowledge": [id for id, each in skills.items() if each.attribute == "knowledge" and not each.needs_implant],
        "aircraft": ["pilot-aircraft", "pilot-hovercraft"],
        "titles": list(fame.TITLES),
        "pools": list(get_args(PoolKind)),
        "tags": list(pick.tags),
    }.get(pick.among)


def _picked(game: Game, background: Background, choices: Refs) -> list[tuple[Pick, str]]:
    wanted = [pick for pick in background.picks for _ in range(pick.count)]
    if len(choices) != len(wanted):
        kinds = ", then ".join(
            f"{pick.count} of {', '.join(options(game, pick) or [pick.among])}" for pick in background.picks
        )
        raise Invalid(
            f"{background.name} takes {counted(len(wanted), 'choice')}"
            + f": {kinds}." * bool(kinds)
            + "." * (not kinds)
        )
    picked = [(pick, as_id(skill_id(choice), "choice")) for pick, choice in zip(wanted, choices, strict=True)]
    for pick, choice in picked:
        if (allowed := options(game, pick)) is not None and choice not in allowed:
            raise Invalid(f"{choice!r} is not among {background.name}'s choices there: {', '.join(allowed)}.")
        if pick.apart and picked.count((pick, choice)) > 1:
            raise Invalid(f"{background.name} takes {pick.count} different ones, and {choice!r} is there twice.")
    return picked


def _give(game: Game, character: Character, id: str, dice: int, *, current: bool) -> None:
    """An abandoned background counts as if it came first, and stops at the starting maximums."""
    character, on_top = game.latest(character), Past.of(game, character).on_top
    if current:
        Past.write(game, character, on_top=on_top | {id: on_top.get(id, 0) + dice})
    elif skill := listing(game, id):
        had = own_dice(game, character, id) - on_top.get(id, 0) - on_top.get(skill.attribute, 0)
        dice = min(dice, max(SKILL_LIMIT - had, 0))
    elif "limitless" not in qualities(game, character):
        before = {each: held - on_top.get(each, 0) for each, held in character.attributes.items()}
        attribute = attribute_of(id, None)
        dice = min(
            dice, max(attribute_limit(game.catalog.types[character.type], attribute, before) - before[attribute], 0)
        )
    grant(game, character, id, dice)


def _apply(
    game: Game, character: Character, background: Background, picked: list[tuple[Pick, str]], *, current: bool
) -> None:
    for id, dice in background.grants.items():
        _give(game, character, id, dice, current=current)
    magic, pools = dict(background.magic), [background.pool] if background.pool else []
    for pick, choice in picked:
        if pick.among == "magic":
            magic[choice] = pick.dice
        elif pick.among == "titles":
            fame.entitle(game, character, choice)
        elif pick.among == "pools":
            pools += [each for each in get_args(PoolKind) if each == choice]
        elif pick.among == "places":
            Past.write(game, character, hometown=choice)
        elif pick.tags:
            Particulars.write(game, character, tags=Particulars.of(game, character).tags | {choice: 1})
        else:
            _give(game, character, choice, pick.dice, current=current)
    known, had = Particulars.of(game, character).magic, Past.of(game, character).pools
    Particulars.write(game, character, magic=known | {id: known.get(id, 0) + dice for id, dice in magic.items()})
    Past.write(game, character, pools=had | {kind: had.get(kind, 0) + 1 for kind in pools})
    Karma.write(game, character, granted=Karma.of(game, character).granted + background.karma)
    fame.add_fame(game, credit(game, character, background.money), background.fame)
    if current and level(Living.of(game, character).lifestyle) > level(background.while_current.at_most):
        Living.write(game, character, lifestyle=background.while_current.at_most)


def _check_room(game: Game, character: Character, id: str, *, abandoned: bool) -> None:
    page, background = Past.of(game, character), LISTED[id]
    if id in (*page.current, *page.abandoned, *page.left):
        raise AgainstRules(f"{character.name} has {background.name} already.")
    if abandoned and (background.for_life or not background.slot):
        raise AgainstRules(f"{background.name} is never abandoned.")
    taken = [each for each in (page.abandoned if abandoned else page.current + page.left) if LISTED[each].slot]
    extra = "complicated-past" if abandoned else "spread-thin"
    if background.slot and len(taken) > (extra in page.current):
        more = "" if extra in page.current else f" {LISTED[extra].name} makes room for one more."
        raise AgainstRules(
            f"{character.name} has no room for another {'abandoned' if abandoned else 'current'} background.{more}"
        )
    if not abandoned and background.rules_out in page.current:
        raise AgainstRules(f"Nobody is a current {background.name} and {title(background.rules_out or '')} at once.")
    if background.never_tag and has_tag(game, character, background.never_tag):
        raise AgainstRules(f"{background.name} is not for someone with the tag {background.never_tag!r}.")
    if "awakened" in background.needs_tags and "a robot" in NATURES.all(game, character):
        raise AgainstRules("A robot has no magic.")
    require(background.name, lacks(game, character, background.needs, background.needs_tags))


class WithBackground(ForCharacter, kw_only=True):
    background: Annotated[Ref, offering("backgrounds")]


class Take(WithBackground, kw_only=True):
    abandoned: bool = False
    choices: Annotated[tuple[Ref, ...], Meta(max_length=10)] = ()
    """In the order of its description: a skill for each die to place, a tag, a title, a pool, or the hometown."""


@BACKGROUNDS.rule("background.take", "owner")
def take(game: Game, args: Take) -> Result:
    """Give a new character a background. One current and one abandoned are free."""
    character, background = game.own(Character, args.character), look_up(LISTED, args.background, "background")
    at_creation(game, character, "A background")
    _check_room(game, character, args.background, abandoned=args.abandoned)
    picked = _picked(game, background, args.choices)
    text = f"{'an abandoned' if args.abandoned else 'the'} background {background.name}"
    if background.approval and petitioned(game, character, "background.take", args, text):
        return WAITING
    game.log_privately("advance", character, f"takes {text}")
    if background.cost:
        spend_points(game, character, background.cost, background.name)
    field = "abandoned" if args.abandoned else "current"
    Past.write(game, character, **{field: (*getattr(Past.of(game, character), field), args.background)})
    _apply(game, character, background, picked, current=not args.abandoned)
    if args.background == "socialite":
        _find_a_host(game, character)
    if args.background == "nightlife-host":
        contacts = counted(game.latest(character).attributes["presence"] // 2, "contact")
        game.log_privately("ruling", character, f"has {contacts}. The GM rules on it")
    return None


@BACKGROUNDS.rule("background.abandon", "owner")
def abandon(game: Game, args: WithBackground) -> None:
    """Leave a current background for good, with its job and its duty. The dice it gave stay."""
    character, background = game.own(Character, args.character), look_up(LISTED, args.background, "background")
    page = Past.of(game, character)
    if args.background not in page.current or background.for_life or not background.slot:
        raise AgainstRules(f"{background.name} is not something that {character.name} can abandon.")
    game.update(
        page, current=tuple(id for id in page.current if id != args.background), left=(*page.left, args.background)
    )
    game.log_privately("advance", character, f"abandons the background {background.name}")


class Join(ForCharacter, kw_only=True):
    faces: Faces | None = None


@BACKGROUNDS.rule("mission.dry", "owner")
def join_dry(game: Game, args: Join) -> None:
    """A marine biologist rolls Willpower at TN 6 to join a mission far from water. Either way it holds to its end."""
    character = game.own(Character, args.character)
    if not _is_now(game, character.id, "marine-biologist") or not character.conditions.keys().isdisjoint(
        (DRY, STAYS_ASHORE)
    ):
        raise AgainstRules(f"{character.name} is no marine biologist, or has rolled for this mission.")
    attempt_test(game, character, skill_dice(game, character, "willpower"), 6, Trial("a-dry-mission", 1), args.faces)


@consequence("a-dry-mission")
def _joined(game: Game, character: Character, trial: Trial) -> None:
    if trial.effect < 0:
        influence(game, BACKGROUNDS, character, STAYS_ASHORE)
    else:
        influence(game, BACKGROUNDS, character, DRY, Modifier(when=("social",), dice=-1))
    game.log("mission", character, "sits this mission out" if trial.effect < 0 else "joins, in a poor mood")


@BACKGROUNDS.on(TEAM)
def _those_who_came(game: Game, team: list[Character]) -> list[Character]:
    return [each for each in team if STAYS_ASHORE not in each.conditions]


@BACKGROUNDS.on(MISSION_ENDS)
def _back_to_sea(game: Game, mission: Mission, team: list[Character]) -> None:
    for character in game.all(Character):
        lift(game, character, DRY, STAYS_ASHORE)


@BACKGROUNDS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if not character:
        yield catalogue("Backgrounds", LISTED, "CP", lambda id, each: None, folded=False)
        return
    page, who = Past.of(game, character), character.id
    held = dict(page.held())

    def offer(id: str, background: Background) -> Action | None:
        if id in held or lacks(game, character, background.needs, background.needs_tags):
            return None
        asked = ["abandoned"] * (background.slot and not background.for_life)
        picks = [(options(game, pick) or [""], pick, index) for pick in background.picks for index in range(pick.count)]
        if not asked and not picks:
            return button("Take", "background.take", character=who, background=id)
        suggest = {"choices": [some[index * pick.apart % len(some)] for some, pick, index in picks]} if picks else {}
        offers = {"choices": [options(game, pick) or [] for _, pick, _ in picks]} if picks else {}
        return replace(
            form("Take", "background.take", *asked, suggest=suggest, character=who, background=id), places=offers
        )

    rows = (
        Row(
            (LISTED[id].name, "current" * LISTED[id].slot if current else "abandoned"),
            (form("Abandon", "background.abandon", character=who, background=id),)
            * (current and LISTED[id].slot and not LISTED[id].for_life),
            LISTED[id].text,
            faint=not current,
        )
        for id, current in held.items()
    )
    yield from creation_block(game, character)
    yield Block(
        "Backgrounds",
        "" if held else "None yet. One current and one abandoned are free, at creation.",
        (Figure("Hometown", title(page.hometown)),) if page.hometown else (),
        rows=tuple(rows),
        actions=(button("Join a dry mission", "mission.dry", character=who),) * ("marine-biologist" in page.current),
    )
    if is_new(game, character):
        yield catalogue("To choose from", LISTED, "CP", offer, folded=False)
