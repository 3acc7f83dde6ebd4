"""Tricks that are kept up."""

from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial

from msgspec import field

from d6table_rules.campaign.common.boxes import soak
from d6table_rules.campaign.common.missions import team
from d6table_rules.campaign.common.shared import influence, name_for, present
from d6table_rules.campaign.common.sustaining import SUSTAINABLE, Sustain, Sustainable, Sustained, let_go, sustains
from d6table_rules.campaign.common.target_numbers import USUAL_TN, attempt_test, make_test, skill_dice, tn_against
from d6table_rules.campaign.tricks.learning import TRICKS, Sway, check_has, has, known, release, sway
from d6table_rules.campaign.tricks.performed import AgainstWillpower, hardest_will, ids_of, others
from d6table_rules.catalog.modifiers import Effect, Modifier, Source
from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import lift
from d6table_rules.characters.inventory import start_shift
from d6table_rules.characters.pools import SOURCES, best_dice, own_dice
from d6table_rules.characters.qualities import QUALITIES, VETOES, Intent, Quality
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.combat.attack import AIMING, Aim
from d6table_rules.combat.damage import INCOMING
from d6table_rules.combat.reactions import defender_of
from d6table_rules.dice.sources import Dice
from d6table_rules.dice.targets import LOWEST
from d6table_rules.engine.game import Game
from d6table_rules.engine.timers import set_due
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.scene import LEAVES
from d6table_rules.model.pending import Blow, Exchange
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import MINUTE, ROUND
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import AgainstRules

PLAN, TAUNT, RAGE, DEFLECTION = "master-plan", "giant-target", "enrage", "bullet-deflection"
SOAKING_TN, CALMING_TN = 3, 6
SEEN = "a-shot-in-view"
Step = Callable[[Game, Character, Sustain], None]


def _starting(then: Step | None = None) -> Step:
    def start(game: Game, character: Character, args: Sustain) -> None:
        check_has(game, character, args.effect)
        if then:
            then(game, character, args)

    return start


def _plan(game: Game, character: Character, args: Sustain) -> None:
    crew = [game.find(Character, id) for id in args.targets] or team(game)
    check = MasterPlan(crew=tuple(dict.fromkeys(ids_of([character, *crew]))))
    start_shift(game, character, "planning", 30 * MINUTE)
    pool = skill_dice(game, character, "knowledge", PLAN, "planning")
    attempt_test(game, character, pool, USUAL_TN, check, args.faces)


class MasterPlan(PendingCheck, kw_only=True):
    kind = "a-master-plan"
    crew: tuple[str, ...] = field(name="others")
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        if not self.successes or not sustains(game, character, PLAN):
            let_go(game, character, PLAN)
            return
        crew = present(game, self.crew)
        for each in crew:
            influence(game, TRICKS, each, PLAN, Modifier(when=("stealth", "search"), dice=self.successes))
        sway(game, character, PLAN, crew)
        game.log("trick", character, f"has a plan: {self.successes}D more on the team's Stealth and Search")


def _taunt(game: Game, character: Character, args: Sustain) -> None:
    """The targets roll first, so that the one throw against them all is open to karma."""
    if TAUNT in character.due:
        raise AgainstRules(f"{character.name} has tried that this round already.")
    targets, pool = others(game, character, args.targets, "Giant Target"), skill_dice(game, character, "command", TAUNT)
    tn = max(tn_against(game, character, pool), LOWEST)
    held = tuple(
        make_test(game, each, skill_dice(game, each, "willpower"), tn, " to keep their head").result for each in targets
    )
    check = Taunt(tn=hardest_will(game, targets), hearers=ids_of(targets), resisted=held)
    set_due(game, character, TAUNT, ROUND)
    attempt_test(game, character, pool, check.tn, check, args.faces)


class Taunt(AgainstWillpower, kw_only=True):
    kind = "a-taunt"
    resisted: tuple[int, ...] = field(name="scores")
    """Each hearer's successes with Willpower."""

    def resolve(self, game: Game, character: Character) -> None:
        held = dict(zip(self.hearers, self.resisted, strict=True))
        losers = [each for each in present(game, self.hearers) if self.successes_against(game, each) > held[each.id]]
        if not losers or not sustains(game, character, TAUNT):
            let_go(game, character, TAUNT)
            return
        for each in losers:
            influence(game, TRICKS, each, TAUNT)
            game.log("trick", each, "has eyes only for", character)
        sway(game, character, TAUNT, losers)


def _aimed_at(game: Game, exchange: Exchange) -> Iterator[Character | None]:
    """Bystanders, and those near a grenade, are caught and not aimed at."""
    for mark in exchange.marks[:1] if exchange.harm.blast else exchange.marks:
        if not mark.bystander:
            yield defender_of(game, mark)
    if exchange.then:
        yield from _aimed_at(game, exchange.then)


@TRICKS.on(AIMING)
def _only_the_taunter(game: Game, exchange: Exchange, aim: Aim) -> Exchange:
    if TAUNT not in aim.attacker.conditions:
        return exchange
    taunter = next((page.id for page in game.all(Sway) if aim.attacker.id in page.over.get(TAUNT, ())), None)
    if taunter and not all(victim and victim.id == taunter for victim in _aimed_at(game, exchange)):
        raise AgainstRules(f"{aim.attacker.name} may attack only {name_for(game, taunter)}, until the GM frees them.")
    return exchange


@LEAVES.add
def _gone(game: Game, thing: Thing) -> None:
    if type(thing) is Character:
        for id in Sway.of(game, thing).over:
            release(game, thing, id)


def _rage(game: Game, character: Character, args: Sustain) -> None:
    act(game, character)
    lift(game, character, "aiming")


def _calm_down(game: Game, character: Character, args: Sustain) -> None:
    pool = skill_dice(game, character, "willpower", RAGE, extra=act(game, character))
    attempt_test(game, character, pool, CALMING_TN, CalmingDown(), args.faces)


class CalmingDown(PendingCheck, kw_only=True):
    kind = "calming-down"

    def resolve(self, game: Game, character: Character) -> None:
        if self.effect >= 0:
            let_go(game, character, RAGE)


def _in_combat_or_athletics(character: Character, tags: Set[str]) -> bool:
    return not tags.isdisjoint(("combat", "athletics"))


SUSTAINABLE.update(
    {
        "sweeper": Sustainable(TRICKS, _starting()),
        "too-quiet": Sustainable(TRICKS, _starting()),
        "ready-for-anything": Sustainable(
            TRICKS, _starting(), spares=lambda character, tags: bool(character.tally) or "combat" in tags
        ),
        PLAN: Sustainable(TRICKS, _starting(_plan), ended=partial(release, id=PLAN)),
        TAUNT: Sustainable(TRICKS, _starting(_taunt), ended=partial(release, id=TAUNT)),
        DEFLECTION: Sustainable(TRICKS, _starting(), spares=lambda character, tags: tags >= {"dodge", "reaction"}),
        RAGE: Sustainable(TRICKS, _starting(_rage), _calm_down, spares=_in_combat_or_athletics),
    }
)


@TRICKS.on(QUALITIES)
def _qualities(game: Game, character: Character) -> Iterator[Quality]:
    if page := game.get(Sustained, character.id):
        if "ready-for-anything" in page.held:
            yield "alert"
        if RAGE in page.held:
            yield "painless"
            yield "soaks"


@TRICKS.on(VETOES)
def _no_aiming(game: Game, character: Character, intent: Intent) -> None:
    if intent == "aim" and sustains(game, character, RAGE):
        raise AgainstRules(f"{character.name} is too enraged to aim.")


@TRICKS.on(INCOMING)
def _shrug(game: Game, blow: Blow, target: Thing, dice: Dice) -> Blow:
    if type(target) is Character and blow.amount and sustains(game, target, RAGE):
        return soak(game, target, blow, "Enrage", skill_dice(game, target, "strength", RAGE), tn=SOAKING_TN)
    return blow


@TRICKS.on(AIMING)
def _a_shot_in_view(game: Game, exchange: Exchange, aim: Aim) -> Exchange:
    """Only such a shot can be deflected."""
    if is_secret(aim.attacker) or "fire-weapons" not in exchange.pool.tags:
        return exchange
    marks = tuple(replace(each, tags=(*each.tags, SEEN)) for each in exchange.marks)
    return replace(exchange, marks=marks, then=exchange.then and _a_shot_in_view(game, exchange.then, aim))


def _deflection(game: Game, character: Character) -> list[Source]:
    blades = (game.catalog.weapons[each.model] for each in character.weapons.values() if each.drawn)
    blade = next((each for each in blades if each.specialisation in ("knife", "sword")), None)
    if not blade or not has(game, character, DEFLECTION):
        return []
    dice = best_dice(game, character, blade.rolls)
    if not sustains(game, character, DEFLECTION):
        return [Effect("Bullet Deflection", (Modifier(supplement=dice),))]
    # Rolled in its place, so the die that an unskilled Dodge loses comes back too.
    more = dice - own_dice(game, character, "dodge") + ("dodge" not in character.skills)
    return [Effect("Bullet Deflection", (Modifier(dice=more),))]


@TRICKS.on(SOURCES)
def _modifiers(game: Game, character: Character, tags: set[str]) -> Iterable[Source]:
    if "combat" not in tags or not known(game, character):
        return ()
    sources = _deflection(game, character) if tags >= {"dodge", SEEN} else []
    if sustains(game, character, RAGE):
        fury = (
            Modifier(when=("attack+melee",), supplement=character.attributes["strength"]),
            Modifier(when=("attack+ranged",), supplement=character.attributes["dexterity"]),
            Modifier(when=("dodge",), difficulty=1),
        )
        sources.append(Effect("Enrage", fury))
    return sources
