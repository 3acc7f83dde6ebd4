"""Tricks that take an action or a command of their own, most of them with a test to roll."""

from itertools import cycle, islice

from msgspec import field

from d6table_rules.campaign.common.boxes import DROPS
from d6table_rules.campaign.common.declarations import lend
from d6table_rules.campaign.common.magic import RuledCheck, post
from d6table_rules.campaign.common.missions import team
from d6table_rules.campaign.common.shared import influence, present
from d6table_rules.campaign.common.target_numbers import (
    USUAL_TN,
    attempt_against,
    attempt_test,
    gms_tn,
    make_test,
    skill_dice,
)
from d6table_rules.campaign.tricks.learning import (
    LISTED,
    TRICKS,
    Tricks,
    Use,
    bulk,
    has,
    release,
    size_of,
    sway,
    swayed,
    using,
)
from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.characters.actions import act
from d6table_rules.characters.conditions import hindrance, impose, lift
from d6table_rules.characters.pools import HELD_DOWN, own_dice
from d6table_rules.characters.qualities import VETOES, Intent, qualities
from d6table_rules.characters.sources import circumstances
from d6table_rules.checks.pending_checks import PendingCheck
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.combat.distances import between
from d6table_rules.combat.hits import HITS, Hit
from d6table_rules.dice.targets import LOWEST
from d6table_rules.engine.game import Game
from d6table_rules.engine.timers import set_due
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.pending import Exchange, Pool
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import HOUR, ROUND, counted
from d6table_rules.values.copies import all_but, replace
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

ROAR, DISTRACTED, EARSHOT = "angry-roar", "distracting", 20
RADIOS = {f"has-{id}" for id in ("portable-phone", "secure-communicator", "comm-link", "secure-comm-link")}


def others(game: Game, character: Character, ids: tuple[str, ...], what: str) -> list[Character]:
    found = [game.find(Character, id) for id in dict.fromkeys(ids) if id != character.id]
    if not found:
        raise Invalid(f"{what} needs someone else as its target.")
    return found


def ids_of(characters: list[Character]) -> tuple[str, ...]:
    return tuple(each.id for each in characters)


@using("helpful-shout")
def _shout(game: Game, character: Character, key: str, args: Use) -> None:
    allies, combat, tally = others(game, character, args.targets, "Helpful Shout"), game.combat, character.tally
    if not combat or combat.turn != character.id or not tally or tally.acted or tally.segment or key in character.due:
        raise AgainstRules("A Helpful Shout comes once, at the start of one's turn in a fight.")
    check = HelpfulShout(allies=ids_of(allies))
    set_due(game, character, key, ROUND)
    attempt_test(game, character, skill_dice(game, character, "command"), USUAL_TN, check, args.faces)


class HelpfulShout(PendingCheck, kw_only=True):
    kind = "a-helpful-shout"
    allies: tuple[str, ...] = field(name="others")
    difficulty: int = 2
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        for ally in islice(cycle(present(game, self.allies)), self.successes // 2):
            lend(game, ally, "combat", 1)
            game.log("trick", ally, "gains 1D of combat pool this round")


def _willpower(game: Game, character: Character) -> int:
    return max(own_dice(game, character, "willpower"), LOWEST)


def hardest_will(game: Game, hearers: list[Character]) -> int:
    """One throw serves against them all. It is shown against the hardest who is in view, and karma goes by that."""
    in_view = [each for each in hearers if not is_secret(each)]
    return max(_willpower(game, each) for each in in_view or hearers)


@using(ROAR)
def _roar(game: Game, character: Character, key: str, args: Use) -> None:
    hearers = others(game, character, args.targets, "Angry Roar")
    if far := [each for each in hearers if (between(game, character, each) or 0) > EARSHOT]:
        raise AgainstRules(f"{game.name(far[0])} is more than {EARSHOT} m away.")
    modifiers = [Modifier(supplement=bulk(character))]
    if args.fearsome:
        modifiers.append(Modifier("Fearsome gear", dice=1))
    if size := size_of(game, character):
        modifiers.append(Modifier("Size", dice=size))
    extra = [*act(game, character, args.actions), Effect("Angry Roar", tuple(modifiers))]
    pool, tn = skill_dice(game, character, "command", extra=extra), hardest_will(game, hearers)
    check = AngryRoar(tn=tn, hearers=ids_of(hearers))
    attempt_test(game, character, pool, tn, check, args.faces)


class AgainstWillpower(PendingCheck, kw_only=True):
    """One roll against several hearers, each of whom has their own Willpower as the target number."""

    hearers: tuple[str, ...] = field(name="others")
    tn: int = field(name="amount")
    """The Willpower that it was rolled against."""
    graded: bool = True

    def successes_against(self, game: Game, hearer: Character) -> int:
        """Score the same dice, with the same modifiers, against this hearer's Willpower."""
        if not self.throw or not self.throw.tn:
            return self.successes
        return replace(self.throw, tn=max(self.throw.tn - self.tn + _willpower(game, hearer), LOWEST)).successes


def _cow(game: Game, roarer: Character, hearer: Character, dice: int) -> None:
    seconds = own_dice(game, HELD_DOWN.apply(game, roarer), "command") * ROUND
    influence(game, TRICKS, hearer, ROAR, Modifier(when=("combat",), dice=-dice), seconds=seconds)


def _penalty(character: Character) -> int:
    return -sum(each.dice for each in character.conditions[ROAR].modifiers) if ROAR in character.conditions else 0


class AngryRoar(AgainstWillpower, kw_only=True):
    kind = "an-angry-roar"

    def resolve(self, game: Game, character: Character) -> None:
        cowed = []
        for hearer in present(game, self.hearers):
            if "unfeeling" not in qualities(game, hearer) and (dice := self.successes_against(game, hearer)):
                _cow(game, character, hearer, max(dice, _penalty(hearer)))
                game.log("trick", hearer, f"is cowed: {dice}D less in combat")
                cowed.append(hearer)
        sway(game, character, ROAR, cowed)


@TRICKS.on(HITS)
def _a_kill_renews_it(game: Game, attacker: Character, exchange: Exchange, hit: Hit) -> None:
    if hit.felled:
        for hearer in swayed(game, attacker, ROAR):
            _cow(game, attacker, hearer, _penalty(hearer))


@using("rally-the-troops")
def _rally(game: Game, character: Character, key: str, args: Use) -> None:
    allies = [game.find(Character, id) for id in dict.fromkeys(args.targets)] or team(game)
    pool = skill_dice(game, character, "command", extra=act(game, character, args.actions))
    check = Rally(allies=ids_of(allies))
    attempt_test(game, character, pool, USUAL_TN, check, args.faces)


class Rally(PendingCheck, kw_only=True):
    kind = "a-rally"
    allies: tuple[str, ...] = field(name="others")
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        if not self.successes:
            return
        for ally in present(game, self.allies):
            if not (penalty := _penalty(ally)):
                influence(game, TRICKS, ally, "rallied", Modifier(when=("fear",), dice=self.successes), seconds=HOUR)
            elif penalty > self.successes:
                eased = Modifier(when=("combat",), dice=self.successes - penalty)
                impose(game, ally, ROAR, replace(ally.conditions[ROAR], modifiers=(eased,)))
            else:
                lift(game, ally, ROAR)
            game.log("trick", ally, "takes heart")


@using(DISTRACTED)
def _distract(game: Game, character: Character, key: str, args: Use) -> None:
    if args.option == "stop":
        release(game, character, DISTRACTED)
        game.log("trick", character, "stops performing")
        return
    (target,) = others(game, character, (args.target or character.id,), "Distracting")
    if character.tally or target.tally:
        raise AgainstRules("Nobody is distracted by a performance in a fight.")
    check = Distraction(target=target.id, private=is_secret(target))
    pool, tn = skill_dice(game, character, "perform"), max(target.attributes["instincts"], LOWEST)
    attempt_test(game, character, pool, tn, check, args.faces)


class Distraction(PendingCheck, kw_only=True):
    kind = "a-distraction"
    target: str = field(name="subject")
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        if self.successes and (target := game.get(Character, self.target)):
            influence(
                game, TRICKS, target, DISTRACTED, Modifier(when=("search", "concentration"), dice=-self.successes)
            )
            sway(game, character, DISTRACTED, [target])
            game.log("trick", target, f"is distracted: {self.successes}D less on Search and concentration")


@TRICKS.on(ROLLING)
def _doing_something_else(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if chosen and game.get(Tricks, character.id):
        release(game, character, DISTRACTED)
    return pool


@TRICKS.on(VETOES)
def _show_is_over(game: Game, character: Character, intent: Intent) -> None:
    if intent == "fight":
        lift(game, character, DISTRACTED)
        release(game, character, DISTRACTED)


@TRICKS.on(DROPS)
def _dropped(game: Game, character: Character) -> None:
    release(game, character, ROAR)
    release(game, character, DISTRACTED)


@TRICKS.on(DROPS)
def _radio_goes_dead(game: Game, character: Character) -> None:
    """Falling and dying of one blow raise one alarm."""
    if not game.clock.in_session or "down" in character.due:
        return
    on_the_air = {each.id: each for each in team(game) if not RADIOS.isdisjoint(circumstances(game, each).tags)}
    if not on_the_air.pop(character.id, None):
        return
    for each in on_the_air.values():
        if has(game, each, "snaaaake") and not hindrance(game, each, "reacts"):
            set_due(game, character, "down", ROUND)
            game.log("alert", each, "hears the radio go dead: that was", character, audience=each.owners)


@using("ultrasilent")
def _sneak(game: Game, character: Character, key: str, args: Use) -> None:
    if not args.rating:
        raise Invalid("Ultrasilent needs the sensor's rating.")
    pool, sensor = skill_dice(game, character, "stealth"), Pool("The sensor", args.rating)
    attempt_against(game, character, pool, sensor, SlippingPast(), args.faces, args.rival_faces)


class SlippingPast(PendingCheck, kw_only=True):
    kind = "slipping-past"

    def resolve(self, game: Game, character: Character) -> None:
        game.log("trick", character, "slips past the sensor" if self.effect >= 0 else "trips the sensor")


@using("sweeper", "too-quiet")
def _notice(game: Game, character: Character, key: str, args: Use) -> None:
    name, tags = LISTED[key].name, (key, "by-sound") if key == "too-quiet" else (key,)
    if not game.is_gm:
        raise Forbidden(f"The GM rolls for {name}, in secret, when there is something to notice.")
    pool, tn = skill_dice(game, character, "search", *tags), gms_tn(game, args.tn)
    make_test(game, character, pool, tn, f" for {name}", faces=args.faces, audience=(), own=False)


class TrickCheck(RuledCheck):
    kind = "a-trick"


@using("hes-smarter-than-i-am")
def _find_flaws(game: Game, character: Character, key: str, args: Use) -> None:
    pool = skill_dice(game, character, "knowledge")
    attempt_test(game, character, pool, gms_tn(game, args.tn), TrickCheck(used=LISTED[key].name), args.faces)


@using("master-teacher")
def _teach(game: Game, character: Character, key: str, args: Use) -> None:
    pool = skill_dice(game, character, "education")
    attempt_test(game, character, pool, USUAL_TN, Teaching(), args.faces)


class Teaching(PendingCheck, kw_only=True):
    kind = "teaching"
    graded: bool = True

    def resolve(self, game: Game, character: Character) -> None:
        successes = self.successes + 1 if self.successes else 0
        post(game, character, f"teaches with {counted(successes, 'success', 'es')}")


@using("healing-stim")
def _stim(game: Game, character: Character, key: str, args: Use) -> None:
    post(game, character, f"uses {LISTED[key].name}")


@using("read-it-later")
def _memorise(game: Game, character: Character, key: str, args: Use) -> None:
    stored, page = Tricks.of(game, character).stored, args.text.strip()
    if args.option == "forget":
        if page not in stored:
            raise AgainstRules(f"{character.name} has stored no page called “{page}”.")
        Tricks.of(game, character).stored = all_but(stored, page)
        game.log_privately("trick", character, f"forgets a page: {page}")
        return
    if not page or page in stored:
        raise Invalid("Say what the page is, in other words than those stored.")
    if len(stored) >= character.attributes["knowledge"]:
        raise AgainstRules(
            f"{character.name} holds {counted(len(stored), 'page')}, as many as their Knowledge. Forget one first."
        )
    act(game, character, args.actions)
    Tricks.of(game, character).stored = (*stored, page)
    game.log_privately("ruling", character, f"stores a page to read later: {page}. The GM rules on it")
