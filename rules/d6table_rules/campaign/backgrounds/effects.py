"""What backgrounds do to rolls, prices, income and lifestyle."""

from collections import Counter
from collections.abc import Iterable, Iterator, Set

from d6table_rules.campaign.backgrounds.entries import BACKGROUNDS, LISTED, Benefits, Past, has_current
from d6table_rules.campaign.common.declarations import POOLS, PoolKind
from d6table_rules.campaign.common.edges_and_essence import TAGS
from d6table_rules.campaign.common.goods import TERMS, Terms
from d6table_rules.campaign.common.karma import KARMA_GRANTS
from d6table_rules.campaign.common.living import (
    CEILING,
    DAY_JOBS,
    FREE_LIFESTYLES,
    NEEDS_APPROVAL,
    Free,
    Lifestyle,
    Living,
    at_level,
    level,
)
from d6table_rules.campaign.common.missions import PAY
from d6table_rules.campaign.common.shared import SECRET_DICE
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.pools import SOURCES
from d6table_rules.checks.context import named
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import SWITCHED
from d6table_rules.engine.timers import MONTH_ENDS
from d6table_rules.gear.trade import INCOMES
from d6table_rules.model.log import shown
from d6table_rules.model.records import Character
from d6table_rules.values.refusal import AgainstRules

HIDDEN_ARMS = Effect("Well-hidden arms", (Modifier(difficulty=2),))
BENEFITS = {(id, current): tuple(each.benefits(current)) for id, each in LISTED.items() for current in (True, False)}
EFFECTS = {
    (id, current): Effect(LISTED[id].name, tuple(modifier for each in benefits for modifier in each.modifiers))
    for (id, current), benefits in BENEFITS.items()
}


def _benefits(game: Game, character: Character) -> Iterator[tuple[str, Benefits]]:
    if page := game.get(Past, character.id):
        for id, current in page.held():
            yield from ((LISTED[id].name, each) for each in BENEFITS[id, current])


@BACKGROUNDS.on(SOURCES)
def _modifiers(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    sources = []
    if "spot-arms" in tags and not game.keeps_secrets(tags) and has_current(game, named(tags, "target"), "assassin"):
        sources.append(HIDDEN_ARMS)
    if page := game.get(Past, character.id):
        sources += [EFFECTS[key] for key in page.held()]
        if page.hometown and f"place={page.hometown}" in tags:
            tags.add("at-home")
            dice = 2 if "private-eye" in page.current else 1
            sources.append(Effect("Hometown", (Modifier(when=("streetwise", "lore"), dice=dice),)))
    return sources


@BACKGROUNDS.on(SECRET_DICE)
def _might_hide_arms(game: Game, character: Character, tags: Set[str]) -> bool:
    return tags >= {"spot-arms", "opposed"}


@BACKGROUNDS.on(TAGS)
def _tags(game: Game, character: Character) -> Iterator[str]:
    if page := game.get(Past, character.id):
        yield from page.tags
    for _, each in _benefits(game, character):
        yield from Counter(each.tags).elements()


@BACKGROUNDS.on(KARMA_GRANTS)
def _karma(game: Game, character: Character) -> Iterator[int]:
    return (LISTED[id].karma for id, _ in Past.of(game, character).held())


@BACKGROUNDS.on(INCOMES)
def _incomes(game: Game, character: Character) -> Iterator[tuple[str, int]]:
    return ((name.lower(), DAY_JOBS[each.job] + each.income) for name, each in _benefits(game, character))


@BACKGROUNDS.on(CEILING)
def _capped(game: Game, lifestyle: Lifestyle, character: Character) -> Lifestyle:
    limits: list[Lifestyle] = [lifestyle, *(each.at_most for _, each in _benefits(game, character))]
    return min(limits, key=level)


@BACKGROUNDS.on(FREE_LIFESTYLES)
def _free(game: Game, character: Character) -> Iterator[Free]:
    yield from (Free(each.free, name) for name, each in _benefits(game, character) if each.free != "street")
    if has_current(game, character.id, "socialite"):
        yield Free(Past.of(game, character).host, "friends")


def cap_lifestyle(game: Game, character: Character) -> None:
    """Lowers a lifestyle that is above what the character's backgrounds allow."""
    living = Living.of(game, character)
    lifestyle = living.lifestyle
    if (allowed := _capped(game, lifestyle, character)) != lifestyle:
        living.lifestyle = allowed
        game.log_privately("money", character, f"gives up a {lifestyle} lifestyle for a {allowed} one")


@BACKGROUNDS.on(SWITCHED)
def _cap_all_lifestyles(game: Game) -> None:
    for character in game.all(Character):
        cap_lifestyle(game, character)


@BACKGROUNDS.on(NEEDS_APPROVAL)
def _refuse_above_the_cap(game: Game, character: Character, lifestyle: Lifestyle) -> bool:
    for name, each in _benefits(game, character):
        if level(lifestyle) > level(each.at_most):
            raise AgainstRules(f"A {name.lower()} lives no better than {each.at_most}.")
    return False


@BACKGROUNDS.on(TERMS)
def _sourcing(game: Game, terms: Terms, character: Character, bill: bool) -> Terms:
    for name, benefits in _benefits(game, character):
        for each in benefits.sourcing:
            if not each.kinds or not set(each.kinds).isdisjoint(terms.kinds):
                if each.availability and not bill:
                    terms = terms.easier(name, each.availability)
                if each.index or each.no_index:
                    # Rounded, since 2.3 - 1 falls just short of 1.3 and would take a dollar off the price.
                    lower = max(round(terms.street_index - each.index, 9), 1)
                    terms = terms.at_index(name, 1 if each.no_index else lower)
                if each.percent_off:
                    terms = terms.cheaper(name, each.percent_off)
    return terms


@BACKGROUNDS.on(POOLS)
def _pools(game: Game, character: Character) -> Iterable[tuple[PoolKind, int]]:
    return Past.of(game, character).pools.items()


@BACKGROUNDS.on(PAY)
def _better_pay(game: Game, pay: dict[str, int]) -> dict[str, int]:
    more = {page.id: sum(LISTED[id].more_pay for id in page.current) for page in game.all(Past)}
    return {id: cut + cut * more.get(id, 0) // 100 for id, cut in pay.items()}


def roll_for_host(game: Game, character: Character) -> None:
    host, page = game.draw("host", 1, game.dice(secret=True)), Past.of(game, character)
    page.host = at_level(host.result - 1)
    game.log_privately("money", character, f"lives {page.host} on friends this month", **shown(host))


@BACKGROUNDS.on(MONTH_ENDS)
def _new_hosts(game: Game) -> None:
    for character in sorted(game.all(Character), key=lambda each: each.id):
        if has_current(game, character.id, "socialite") and character.wound_state != "dead":
            roll_for_host(game, character)
