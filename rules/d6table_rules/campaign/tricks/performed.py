"""Tricks that are a deed of their own, most of them with a test to roll."""

from itertools import cycle, islice

from msgspec.structs import replace

from d6table_rules.campaign.bridge.boxes import DROPS
from d6table_rules.campaign.bridge.declarations import lend
from d6table_rules.campaign.bridge.magic import for_a_ruling, post, posts
from d6table_rules.campaign.bridge.missions import team
from d6table_rules.campaign.bridge.shared import influence, present
from d6table_rules.campaign.bridge.target_numbers import (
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
    has,
    release,
    size_of,
    sway,
    swayed,
    using,
)
from d6table_rules.characters.conditions import hindrance, impose, lift
from d6table_rules.characters.pools import own_dice
from d6table_rules.characters.qualities import VETOES, Deed, qualities
from d6table_rules.characters.sources import circumstances
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.checks.trials import consequence
from d6table_rules.combat.actions import act
from d6table_rules.combat.damage import occupant
from d6table_rules.combat.distances import between
from d6table_rules.combat.hits import HITS, Hit
from d6table_rules.dice.targets import LOWEST
from d6table_rules.game import Game
from d6table_rules.modifiers import Effect, Modifier
from d6table_rules.pending import Exchange, Pool, Trial
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules, Forbidden, Invalid
from d6table_rules.timers import set_due
from d6table_rules.values import HOUR, ROUND, counted

ROAR, DISTRACTED, EARSHOT = "angry-roar", "distracting", 20
RADIOS = {f"has-{id}" for id in ("portable-phone", "secure-communicator", "comm-link", "secure-comm-link")}


def others(game: Game, character: Character, ids: tuple[str, ...], what: str) -> list[Character]:
    found = [game.find(Character, id) for id in dict.fromkeys(ids) if id != character.id]
    if not found:
        raise Invalid(f"{what} takes someone else, as targets.")
    return found


def _ids(characters: list[Character]) -> tuple[str, ...]:
    return tuple(each.id for each in characters)


@using("helpful-shout")
def _shout(game: Game, character: Character, key: str, args: Use) -> None:
    allies, combat, tally = others(game, character, args.targets, "Helpful Shout"), game.combat, character.tally
    if not combat or combat.turn != character.id or not tally or tally.acted or tally.segment or key in character.due:
        raise AgainstRules("A Helpful Shout comes once, at the start of one's turn in a fight.")
    trial = Trial("a-helpful-shout", 2, others=_ids(allies), graded=True)
    attempt_test(
        game, set_due(game, character, key, ROUND), skill_dice(game, character, "command"), USUAL_TN, trial, args.faces
    )


@consequence("a-helpful-shout")
def _shouted(game: Game, character: Character, trial: Trial) -> None:
    for ally in islice(cycle(present(game, trial.others)), trial.successes // 2):
        lend(game, ally, "combat", 1)
        game.log("trick", ally, "gains 1D of combat pool this round")


def _willpower(game: Game, character: Character) -> int:
    return max(own_dice(game, character, "willpower"), LOWEST)


@using(ROAR)
def _roar(game: Game, character: Character, key: str, args: Use) -> None:
    hearers = others(game, character, args.targets, "Angry Roar")
    if far := [each for each in hearers if (between(game, character, each) or 0) > EARSHOT]:
        raise AgainstRules(f"{game.name(far[0])} is more than {EARSHOT} m away.")
    bulk = max(character.attributes["strength"], character.attributes["constitution"])
    extra = [*act(game, character, args.actions), Effect("Angry Roar", (Modifier(supplement=bulk),))]
    extra += [
        Effect(name, (Modifier(dice=dice),))
        for name, dice in (("Fearsome gear", int(args.fearsome)), ("Size", size_of(game, character)))
        if dice
    ]
    # One throw serves against them all. It is shown against the hardest, whose failed dice karma may reroll.
    hardest = max(_willpower(game, each) for each in hearers)
    trial = Trial("an-angry-roar", 1, amount=hardest, others=_ids(hearers), graded=True)
    attempt_test(
        game, game.latest(character), skill_dice(game, character, "command", extra=extra), hardest, trial, args.faces
    )


def successes_at(trial: Trial, tn: int) -> int:
    """The same throw against another target number than the one in its `amount`, with the same modifiers."""
    assert trial.throw
    return replace(trial.throw, tn=max(tn + (trial.throw.tn or 0) - trial.amount, LOWEST)).successes


def _cow(game: Game, roarer: Character, hearer: Character, dice: int) -> None:
    seconds = own_dice(game, roarer, "command") * ROUND
    influence(game, TRICKS, hearer, ROAR, Modifier(when=("combat",), dice=-dice), seconds=seconds)


def _penalty(character: Character) -> int:
    return -sum(each.dice for each in character.conditions[ROAR].modifiers) if ROAR in character.conditions else 0


@consequence("an-angry-roar")
def _roared(game: Game, roarer: Character, trial: Trial) -> None:
    cowed = []
    for hearer in present(game, trial.others):
        if "unfeeling" not in qualities(game, hearer) and (dice := successes_at(trial, _willpower(game, hearer))):
            _cow(game, roarer, hearer, max(dice, _penalty(hearer)))
            game.log("trick", hearer, f"is cowed: {dice}D less in combat")
            cowed.append(hearer)
    sway(game, roarer, ROAR, cowed)


@TRICKS.on(HITS)
def _a_kill_renews_it(game: Game, attacker: Character, exchange: Exchange, hit: Hit) -> None:
    victim = occupant(game, game.latest(hit.target))
    if victim and hit.harmed and victim.body_points <= 0 < getattr(hit.target, "body_points", 1):
        for hearer in swayed(game, attacker, ROAR):
            _cow(game, attacker, hearer, _penalty(hearer))


@using("rally-the-troops")
def _rally(game: Game, character: Character, key: str, args: Use) -> None:
    allies = [game.find(Character, id) for id in dict.fromkeys(args.targets)] or team(game)
    pool = skill_dice(game, character, "command", extra=act(game, character, args.actions))
    attempt_test(
        game, game.latest(character), pool, USUAL_TN, Trial("a-rally", 1, others=_ids(allies), graded=True), args.faces
    )


@consequence("a-rally")
def _rallied(game: Game, character: Character, trial: Trial) -> None:
    for ally in present(game, trial.others) if trial.successes else ():
        if not (penalty := _penalty(ally)):
            influence(game, TRICKS, ally, "rallied", Modifier(when=("fear",), dice=trial.successes), seconds=HOUR)
        elif left := max(penalty - trial.successes, 0):
            impose(
                game, ally, ROAR, replace(ally.conditions[ROAR], modifiers=(Modifier(when=("combat",), dice=-left),))
            )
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
    trial = Trial("a-distraction", 1, subject=target.id, graded=True)
    attempt_test(
        game,
        character,
        skill_dice(game, character, "perform"),
        max(target.attributes["instincts"], LOWEST),
        trial,
        args.faces,
    )


@consequence("a-distraction")
def _distracted(game: Game, character: Character, trial: Trial) -> None:
    if trial.successes and (target := game.get(Character, trial.subject)):
        influence(game, TRICKS, target, DISTRACTED, Modifier(when=("search", "concentration"), dice=-trial.successes))
        sway(game, character, DISTRACTED, [target])
        game.log("trick", target, f"is distracted: {trial.successes}D less on Search and concentration")


@TRICKS.on(ROLLING)
def _doing_something_else(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if chosen and game.get(Tricks, character.id):
        release(game, character, DISTRACTED)
    return pool


@TRICKS.on(VETOES)
def _show_is_over(game: Game, character: Character, deed: Deed) -> None:
    if deed == "fight":
        release(game, lift(game, character, DISTRACTED), DISTRACTED)


@TRICKS.on(DROPS)
def _dropped(game: Game, character: Character) -> None:
    release(game, character, ROAR)
    release(game, character, DISTRACTED)
    listeners = [
        each for page in game.all(Tricks) if "snaaaake" in page.known and (each := game.get(Character, page.id))
    ]
    if not listeners or not game.clock.in_session or "down" in character.due:
        return
    in_contact = {each.id for each in team(game) if not RADIOS.isdisjoint(circumstances(game, each).tags)}
    set_due(game, character, "down", ROUND)
    for each in listeners:
        if (
            each.id != character.id
            and {each.id, character.id} <= in_contact
            and has(game, each, "snaaaake")
            and not hindrance(game, each, "reacts")
        ):
            game.log("alert", each, "hears the radio go dead: that was", character, audience=each.owners)


@using("ultrasilent")
def _sneak(game: Game, character: Character, key: str, args: Use) -> None:
    if not args.rating:
        raise Invalid("Ultrasilent takes the sensor's rating.")
    pool, sensor = skill_dice(game, character, "stealth"), Pool("The sensor", args.rating)
    attempt_against(game, character, pool, sensor, Trial("slipping-past", 1), args.faces, args.rival_faces)


@consequence("slipping-past")
def _slipped(game: Game, character: Character, trial: Trial) -> None:
    game.log("trick", character, "slips past the sensor" if trial.effect >= 0 else "trips the sensor")


@using("sweeper", "too-quiet")
def _notice(game: Game, character: Character, key: str, args: Use) -> None:
    if not game.is_gm:
        raise Forbidden(f"The GM rolls for {LISTED[key].name}, in secret, when there is something to notice.")
    pool = skill_dice(game, character, "search", key, *["by-sound"] * (key == "too-quiet"))
    make_test(
        game,
        character,
        pool,
        gms_tn(game, args.tn),
        f" for {LISTED[key].name}",
        faces=args.faces,
        audience=(),
        own=False,
    )


posts("a-trick")


@using("hes-smarter-than-i-am")
def _find_flaws(game: Game, character: Character, key: str, args: Use) -> None:
    pool = skill_dice(game, character, "knowledge")
    attempt_test(game, character, pool, gms_tn(game, args.tn), for_a_ruling("a-trick", LISTED[key].name), args.faces)


@using("master-teacher")
def _teach(game: Game, character: Character, key: str, args: Use) -> None:
    attempt_test(
        game,
        character,
        skill_dice(game, character, "education"),
        USUAL_TN,
        Trial("teaching", 1, graded=True),
        args.faces,
    )


@consequence("teaching")
def _taught(game: Game, character: Character, trial: Trial) -> None:
    post(game, character, f"teaches with {counted(trial.successes + bool(trial.successes), 'success', 'es')}")


@using("healing-stim")
def _stim(game: Game, character: Character, key: str, args: Use) -> None:
    post(game, character, f"uses {LISTED[key].name}")


@using("read-it-later")
def _memorise(game: Game, character: Character, key: str, args: Use) -> None:
    stored, page = Tricks.of(game, character).stored, args.text.strip()
    if args.option == "forget":
        if page not in stored:
            raise AgainstRules(f"{character.name} has stored no page called {page!r}.")
        Tricks.write(game, character, stored=tuple(each for each in stored if each != page))
        game.log_privately("trick", character, f"forgets a page: {page}")
        return
    if not page or page in stored:
        raise Invalid("Say what the page is, as text, in other words than those stored.")
    if len(stored) >= character.attributes["knowledge"]:
        raise AgainstRules(
            f"{character.name} holds {counted(len(stored), 'page')}, as many as their Knowledge. Forget one first."
        )
    act(game, character, args.actions)
    Tricks.write(game, character, stored=(*stored, page))
    game.log_privately("ruling", character, f"stores a page to read later: {page}. The GM rules on it")
