"""The robot record, and how being a robot changes the core rules for a character."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Annotated, Self, get_args

from d6table_rules.campaign.common import boxes
from d6table_rules.campaign.common.boxes import PLATING, STUN_TAKEN, ArmorKind, Plating
from d6table_rules.campaign.common.edges_and_essence import ESSENCE, TAGS
from d6table_rules.campaign.common.entries import NATURES, Entry, choices_of, held_name, load
from d6table_rules.campaign.common.karma import POINTS_A_KARMA
from d6table_rules.campaign.common.living import CEILING, NEEDS_APPROVAL, RENT, Lifestyle, Living, level
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.characters.pools import HELD_DOWN, SOURCES
from d6table_rules.characters.qualities import QUALITIES, Quality
from d6table_rules.combat.damage import INCOMING
from d6table_rules.dice.sources import Dice
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Page
from d6table_rules.gear.purchases import VETOED_GOODS
from d6table_rules.lifecycle.advancement import ADVANCEMENT_PRICE
from d6table_rules.model.pending import Blow
from d6table_rules.model.records import FEW, Character, Thing
from d6table_rules.values.bounded import DiceCount, Label
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules, Invalid

ROBOTS = Module("robots", "Robots", "Characters who are machines, built from perks and mended by repair.")

ROBOT_POINTS_PER_KARMA, PERCENT_OF_RENT, MORE_FROM_ELECTRICITY = 25, 80, 2
LOOKS, LIMBS, ARMORS = {"human-look", "lifelike"}, {"extra-arm", "extra-leg"}, ("armor", "hardened-armor")
IMMUNE_TO = frozenset({"poison", "drug", "gas", "disease", "mind-magic"})
STIGMA = Effect("Stigma", (Modifier(when=("social+contact", "social+employer"), difficulty=1),))
MACHINE_QUALITIES: tuple[Quality, ...] = "unfeeling", "deathless", "beyond-medicine", "limitless"


class Perk(Entry, kw_only=True):
    group: str | None = None


PERKS = load("perks", Perk)


def perk_of(key: str) -> Perk:
    """The perk for a key in `Robot.perks`. An armour perk's key includes its kind, as in `armor:impact`."""
    id, colon, kind = key.partition(":")
    perk = look_up(PERKS, id, "perk")
    if kind not in get_args(ArmorKind) if id in ARMORS else colon:
        raise Invalid("Armour is of one kind, ballistic or impact. No other perk has a kind.")
    return perk


class Robot(Page, kw_only=True):
    collection = "robots"
    shown = "built", "perks", "head_damage"
    built: bool = False
    perks: Annotated[Mapping[Label, DiceCount], FEW] = {}
    head_damage: bool = False

    def checked(self, game: Game) -> Self:
        for key in self.perks:
            perk_of(key)
        return replace(self, perks={key: count for key, count in self.perks.items() if count})


def robot(game: Game, thing: Thing) -> Robot | None:
    page = game.get(Robot, thing.id)
    return page if page and page.built else None


@NATURES.add
def _nature(game: Game, character: Character) -> Iterator[str]:
    if robot(game, character):
        yield "a robot"


@ROBOTS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    keys = [f"{id}:{kind}" for id in ARMORS for kind in get_args(ArmorKind)] + [id for id in PERKS if id not in ARMORS]
    return {"perks": {key: held_name(PERKS, key) for key in keys}}


def _looks_like_a_machine(game: Game, character: Character) -> bool:
    page = robot(game, character)
    return page is not None and LOOKS.isdisjoint(page.perks)


@ROBOTS.on(QUALITIES)
def _qualities(game: Game, character: Character) -> tuple[Quality, ...]:
    return MACHINE_QUALITIES if robot(game, character) else ()


@ROBOTS.on(SOURCES)
def _modifiers(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if not (page := robot(game, character)):
        return ()
    sources: list[Source] = [STIGMA, *map(perk_of, page.perks)]
    if _looks_like_a_machine(game, character) and (presence := character.attributes["presence"]) > 1:
        sources.append(Effect("Looks like a machine", (Modifier(when=("presence",), dice=1 - presence),)))
    return sources


@ROBOTS.on(HELD_DOWN)
def _cap_presence(game: Game, character: Character) -> Character:
    if not _looks_like_a_machine(game, character):
        return character
    return replace(character, attributes={**character.attributes, "presence": 1})


@ROBOTS.on(ADVANCEMENT_PRICE)
def _refuse_raising_presence(game: Game, price: int, character: Character, id: str) -> int:
    if id == "presence" and _looks_like_a_machine(game, character):
        raise AgainstRules("A robot's Presence is held at 1D unless it has Human Look or Lifelike.")
    return price


@ROBOTS.on(TAGS)
def _tags(game: Game, character: Character) -> Iterator[str]:
    if page := robot(game, character):
        yield from ("sinless", "stigma", *(key for key in page.perks if perk_of(key).group == "size"))


@ROBOTS.on(PLATING)
def _plating(game: Game, character: Character) -> Iterator[Plating]:
    if page := robot(game, character):
        for id in ARMORS:
            for kind, points in choices_of(page.perks, id).items():
                yield Plating(PERKS[id].name, kind, points, id == "hardened-armor")


@ROBOTS.on(ESSENCE)
def _no_essence(game: Game, essence: int, character: Character) -> int:
    return 0 if robot(game, character) else essence


@ROBOTS.on(POINTS_A_KARMA)
def _slow_karma(game: Game, points: int, character: Character) -> int:
    return ROBOT_POINTS_PER_KARMA if robot(game, character) else points


@ROBOTS.on(RENT)
def _lower_rent(game: Game, rent: int, character: Character) -> int:
    return rent * PERCENT_OF_RENT // 100 if robot(game, character) else rent


@ROBOTS.on(NEEDS_APPROVAL)
def _above_low(game: Game, character: Character, lifestyle: Lifestyle) -> bool:
    return bool(robot(game, character)) and level(lifestyle) > level("low")


@ROBOTS.on(CEILING)
def _cap_lifestyle(game: Game, lifestyle: Lifestyle, character: Character) -> Lifestyle:
    """Cap a robot's free lifestyle at low, or at its chosen one, which the GM must have approved if it is higher."""
    if not robot(game, character):
        return lifestyle
    approved: tuple[Lifestyle, ...] = "low", Living.of(game, character).lifestyle
    return min(lifestyle, max(approved, key=level), key=level)


@ROBOTS.on(VETOED_GOODS)
def check_goods(game: Game, character: Character, item: str) -> None:
    if robot(game, character):
        catalog, package = game.catalog, game.catalog.packages.get(item)
        implants = [catalog.implants[id] for id in (package.implants if package else (item,)) if id in catalog.implants]
        if "full-body" in (item, package and package.part) or any(each.kind == "organ" for each in implants):
            raise AgainstRules("A robot has no use for bioware, organs or a cyborg's body.")


@ROBOTS.on(INCOMING)
def _harm(game: Game, blow: Blow, target: Thing, dice: Dice) -> Blow:
    if not robot(game, target):
        return blow
    if not IMMUNE_TO.isdisjoint(blow.kinds):
        return boxes.shrug_off(game, target, blow, "A robot")
    if "electric" not in blow.kinds:
        return blow
    noted = Modifier(f"Electricity on a robot: +{MORE_FROM_ELECTRICITY}")
    return replace(blow, amount=blow.amount + MORE_FROM_ELECTRICITY, modifiers=(*blow.modifiers, noted))


@ROBOTS.on(STUN_TAKEN)
def _no_stun(game: Game, count: int, character: Character, kinds: tuple[str, ...]) -> int:
    if not robot(game, character):
        return count
    if "electric" in kinds:
        boxes.hurt_by_stun(game, character, count)
    return 0
