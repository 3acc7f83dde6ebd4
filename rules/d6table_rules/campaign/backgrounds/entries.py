"""The catalogue of backgrounds, and the record of a character's own."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Self

from d6table_rules.campaign.common.declarations import PoolKind
from d6table_rules.campaign.common.entries import Entry, load, names
from d6table_rules.campaign.common.goods import Kind
from d6table_rules.campaign.common.living import Lifestyle
from d6table_rules.catalog.modifiers import Modifier
from d6table_rules.catalog.rulebook import look_up
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import LISTS, Module
from d6table_rules.engine.pages import Page
from d6table_rules.model.records import FEW
from d6table_rules.values.bounded import DiceCount, Label, Ref, Refs, Value, title
from d6table_rules.values.copies import replace

BACKGROUNDS = Module("backgrounds", "Backgrounds", "A current and an abandoned walk of life for each new character.")


class Pick(Value):
    """A choice that the player makes when taking a background."""

    among: str = "tags"
    tags: tuple[str, ...] = ()
    count: int = 1
    dice: int = 1
    apart: bool = False


class Sourcing(Value):
    """Better terms for buying some kinds of goods."""

    kinds: tuple[Kind, ...] = ()
    """Empty means every kind of goods."""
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

    @property
    def can_be_abandoned(self) -> bool:
        return self.slot and not self.for_life

    def benefits(self, current: bool) -> Iterator[Benefits]:
        yield Benefits(
            modifiers=self.modifiers, tags=self.tags, income=self.income, free=self.free, sourcing=self.sourcing
        )
        yield self.while_current if current else Benefits(tags=dict.fromkeys(self.once_abandoned, 1))


LISTED = load("backgrounds", Background)


class Past(Page, kw_only=True):
    collection = "backgrounds"
    shown = "current", "abandoned", "left", "hometown", "hometown_name", "tags", "pools", "host", "on_top"
    current: Refs = ()
    abandoned: Refs = ()
    """Taken at creation as already abandoned."""
    left: Refs = ()
    """Taken as current, and abandoned later."""
    hometown: Ref | None = None
    hometown_name: Label | None = None
    """The hometown as the player typed it."""
    tags: Refs = ()
    """The tags that the player picked."""
    pools: Mapping[PoolKind, DiceCount] = {}
    host: Lifestyle = "street"
    """The lifestyle that a socialite's friends provide this month."""
    on_top: Annotated[Mapping[Label, DiceCount], FEW] = {}
    """Dice from current backgrounds, which do not count towards the starting maximums."""

    def checked(self, game: Game) -> Self:
        for id in (*self.current, *self.abandoned, *self.left):
            look_up(LISTED, id, "background")
        before = game.get(Past, self.id)
        moved = before and before.hometown != self.hometown and before.hometown_name == self.hometown_name
        return replace(self, hometown_name=None) if moved else self

    @property
    def town(self) -> str:
        return self.hometown_name or title(self.hometown or "")

    def has(self, id: str) -> bool:
        return id in (*self.current, *self.abandoned, *self.left)

    def held(self) -> Iterator[tuple[str, bool]]:
        """The id of each background, and whether it is current."""
        yield from ((id, True) for id in self.current)
        yield from ((id, False) for id in self.abandoned + self.left)


def has_current(game: Game, id: str | None, background: str) -> bool:
    page = game.get(Past, id)
    return page is not None and background in page.current


@BACKGROUNDS.on(LISTS)
def _lists(game: Game) -> dict[str, dict[str, str]]:
    towns = {each.hometown: each.town for each in game.all(Past) if each.hometown and each.is_known(game)}
    return {"backgrounds": names(LISTED), "places": towns}
