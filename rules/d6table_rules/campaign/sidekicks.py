"""Sidekicks, whom a player runs beside their character, and cohorts, whom the GM runs for the team."""

from collections.abc import Iterator
from typing import Literal, Self

from msgspec.structs import asdict

from d6table_rules.campaign.common.karma import PAYER, Karma
from d6table_rules.campaign.common.missions import PAY, TEAM
from d6table_rules.campaign.common.petitions import WAITING, Petitioned, petitioned
from d6table_rules.campaign.common.shared import (
    FOLLOWERS,
    Percent,
    Settings,
    is_lead,
    leads,
    name_for,
    present,
    settings_block,
)
from d6table_rules.characters.inventory import awake, between_fights
from d6table_rules.characters.points import ON_A_CHECK
from d6table_rules.characters.pools import HELD_DOWN, own_dice, pool_for
from d6table_rules.checks.open_rolls import accept
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import Module
from d6table_rules.engine.pages import Page, Single
from d6table_rules.engine.panels import Block, Figure, Row, button, form, stored
from d6table_rules.engine.prompts import has_player, holding_up
from d6table_rules.engine.rule import ForCharacter, OwnCharacter
from d6table_rules.engine.viewer import is_secret
from d6table_rules.gm.scene import LEAVES
from d6table_rules.gm.sessions import AWARDS, EVERYONE
from d6table_rules.lifecycle import creation
from d6table_rules.lifecycle.advancement import ADVANCEMENT_PRICE, POINTS_OWED, points_to_spare
from d6table_rules.lifecycle.review import Review
from d6table_rules.model.records import Character, Thing
from d6table_rules.values.bounded import DiceCount, Faces, Points, Ref, Refs, Value
from d6table_rules.values.copies import all_but, replace, without
from d6table_rules.values.refusal import AgainstRules, Invalid

SIDEKICKS = Module("sidekicks", "Sidekicks and cohorts", "A helper for a character, and hired hands for the team.")

PRICE, DIFFICULTY, MOST_TRAITS, MOST_DISMISSALS = 10, 3, 3, 3


class Mentor(Page, kw_only=True):
    collection, portable = "mentors", False
    shown = "sidekick", "found", "share", "earned", "deaths", "sought_in"
    sidekick: Ref | None = None
    found: bool = False
    """One is paid for, and waits to be built."""
    share: Percent = 0
    earned: Points = 0
    """The mentor's own awards since this sidekick joined."""
    deaths: DiceCount = 0
    """Of earlier sidekicks."""
    sought_in: Points | None = None
    """The game session."""

    def checked(self, game: Game) -> Self:
        _check_pair(game, self.id, self.sidekick)
        return self


class Sidekick(Page, kw_only=True):
    collection, portable = "sidekicks", False
    shown = ("mentor",)
    mentor: Ref | None = None

    def checked(self, game: Game) -> Self:
        _check_pair(game, self.id, self.mentor)
        return self


class Cohorts(Single, kw_only=True):
    collection = "cohorts"
    shown = ("dismissals",)
    hired: Refs = ()
    dismissals: DiceCount = 0


def _check_pair(game: Game, one: str, other: str | None) -> None:
    if other is not None and game.find(Character, other).id == one:
        raise Invalid("Nobody is their own sidekick.")


def mentor_of(game: Game, character: Character) -> Character | None:
    page = game.get(Sidekick, character.id)
    return game.get(Character, page.mentor) if page else None


def _living_sidekick(game: Game, page: Mentor) -> Character | None:
    sidekick = game.get(Character, page.sidekick)
    return sidekick if sidekick and sidekick.wound_state != "dead" else None


def _deaths(game: Game, page: Mentor) -> int:
    lately_died = page.sidekick is not None and not _living_sidekick(game, page)
    return page.deaths + 1 if lately_died else page.deaths


def _forget_sidekick(game: Game, page: Mentor) -> None:
    page.deaths = _deaths(game, page)
    page.sidekick = None


def _cohorts(game: Game) -> list[Character]:
    """The living cohorts. One whom a player has taken over counts as an ordinary team member."""
    hired = present(game, tuple(dict.fromkeys(Cohorts.of(game).hired)))
    return [each for each in hired if each.wound_state != "dead" and not has_player(each)]


@FOLLOWERS.add
def _is_a_sidekick(game: Game, character: Character) -> bool:
    """Applies even with the module off, so that a sidekick never counts as a player's second character."""
    return mentor_of(game, character) is not None


@SIDEKICKS.on(PAYER)
def _spends_the_mentors(game: Game, character: Character) -> Character:
    return mentor_of(game, character) or character


@SIDEKICKS.on(TEAM)
def _with_cohorts(game: Game, team: list[Character]) -> list[Character]:
    return team + _cohorts(game)


@SIDEKICKS.on(EVERYONE)
def _cohorts_too(game: Game, awards: dict[str, int], each: int) -> dict[str, int]:
    return awards | {cohort.id: each for cohort in _cohorts(game)}


@SIDEKICKS.on(AWARDS)
def _two_thirds(game: Game, awards: dict[str, int]) -> dict[str, int]:
    awards = without(awards, *(page.id for page in game.all(Sidekick) if page.mentor))
    for page in game.all(Mentor):
        if sidekick := _living_sidekick(game, page):
            given_so_far = page.earned * 2 // 3
            page.earned += awards.get(page.id, 0)
            awards[sidekick.id] = page.earned * 2 // 3 - given_so_far
    return awards


@SIDEKICKS.on(PAY)
def _shares(game: Game, pay: dict[str, int]) -> dict[str, int]:
    for page in game.all(Mentor):
        if page.id in pay and (sidekick := _living_sidekick(game, page)):
            share = pay[page.id] * page.share // 100
            pay = pay | {page.id: pay[page.id] - share, sidekick.id: pay.get(sidekick.id, 0) + share}
    return pay


@SIDEKICKS.on(ADVANCEMENT_PRICE)
def _capped(game: Game, price: int, character: Character, id: str) -> int:
    mentor = mentor_of(game, character)
    # A skill that is newly learned starts at its attribute, which raises nothing.
    raises_a_skill = id in character.skills or ":" in id
    if mentor and raises_a_skill and Settings.of(game).sidekick_cap:
        command = own_dice(game, HELD_DOWN.apply(game, mentor), "command")
        if own_dice(game, HELD_DOWN.apply(game, character), id) >= command:
            raise AgainstRules(f"A sidekick's skills go no higher than their mentor's Command, here {command}D.")
    return price


@LEAVES.add
def _gone(game: Game, thing: Thing) -> None:
    for page in game.all(Mentor):
        if page.sidekick == thing.id:
            _forget_sidekick(game, page)
    for sidekick in game.all(Sidekick):
        if sidekick.mentor == thing.id:
            game.remove(sidekick)
    cohorts = Cohorts.of(game)
    cohorts.hired = all_but(cohorts.hired, thing.id)


def _cannot_seek(game: Game, character: Character) -> str | None:
    page = Mentor.of(game, character)
    if mentor_of(game, character) or page.found or _living_sidekick(game, page):
        return f"{character.name} has a sidekick already, or is one."
    if page.sought_in == game.clock.session:
        return f"{character.name} has looked for a sidekick this game session."
    if (spare := points_to_spare(game, character, PRICE)) < 0:
        return f"A sidekick costs {PRICE} Character Points, and {character.name} has {PRICE + spare}."
    return None


class Seek(ForCharacter, kw_only=True):
    skill: Literal["bargain", "persuasion"] = "persuasion"
    waive: bool = False
    """No roll, if the GM approves."""
    faces: Faces | None = None


@SIDEKICKS.rule("sidekick.seek", "owner")
def seek(game: Game, args: Seek) -> Petitioned | None:
    """Look for a sidekick, once a game session, at difficulty 3 plus those who died. Finding one costs 10 CP."""
    character = game.find(Character, args.character)
    # Settling the prompt here could roll damage. A refusal after that roll would let the sender roll it again.
    if any(prompt.character == character.id for prompt in holding_up(game)):
        raise AgainstRules(f"A prompt is waiting on {character.name}. Answer or skip it before looking for a sidekick.")
    game.warn(f"Finding a sidekick costs {PRICE} Character Points, and there is one try a game session.")
    accept(game, character)
    awake(game, character, "recruiting")
    between_fights(game, character, "recruiting")
    if reason := _cannot_seek(game, character):
        raise AgainstRules(reason)
    if args.waive and petitioned(game, character, "sidekick.seek", args, "a sidekick, with no roll"):
        return WAITING
    page = Mentor.of(game, character)
    page.sought_in = game.clock.session
    _forget_sidekick(game, page)
    if args.waive:
        _take_on(game, character)
    else:
        limit = min(ON_A_CHECK, points_to_spare(game, character, PRICE))
        search = SidekickSearch(difficulty=DIFFICULTY + page.deaths, max_points=limit)
        attempt(game, character, pool_for(game, character, args.skill), search, args.faces)
    return None


class SidekickSearch(PendingCheck, kw_only=True):
    kind = "finding-a-sidekick"

    def resolve(self, game: Game, character: Character) -> None:
        # The points may have been spent on something else while the roll was open.
        if self.effect >= 0 and points_to_spare(game, character, PRICE) >= 0:
            _take_on(game, character)
        else:
            game.log("sidekick", character, "finds no sidekick")


def _take_on(game: Game, character: Character) -> None:
    owed = POINTS_OWED.apply(game, PRICE, character)
    character.character_points -= owed
    Mentor.of(game, character).found = True
    game.log("sidekick", character, f"finds a sidekick, for {PRICE} Character Points")


class Build(creation.Create, kw_only=True):
    character: OwnCharacter
    """The mentor."""


class SidekickBuilt(Value):
    id: str


def _creation_args(game: Game, args: Build) -> creation.Create:
    mentor = game.find(Character, args.character)
    return replace(creation.Create(**without(asdict(args), "character")), owners=mentor.owners if game.is_gm else None)


def _problems(game: Game, order: creation.Create) -> list[str]:
    problems = creation.problems_with(game, order, Settings.of(game).sidekick_gap)
    traits = order.traits
    if traits is None and order.template is not None:
        traits = game.catalog.templates[order.template].traits
    if traits and len(traits) > MOST_TRAITS:
        problems.append(
            f"a sidekick has at most {MOST_TRAITS} advantages and disadvantages together, not {len(traits)}"
        )
    return problems


@SIDEKICKS.query("sidekick.review", "owner")
def review(game: Game, args: Build) -> Review:
    """Check a sidekick without making them: the rules they break, what is left to spend, and on what."""
    order = _creation_args(game, args)
    return creation.review_of(game, order, _problems(game, order), Settings.of(game).sidekick_gap, lead=False)


@SIDEKICKS.rule("sidekick.build", "owner")
def build(game: Game, args: Build) -> SidekickBuilt:
    """Build the sidekick that was found: a new character with fewer skill dice, and at most three traits."""
    mentor, order = game.find(Character, args.character), _creation_args(game, args)
    if not Mentor.of(game, mentor).found:
        raise AgainstRules(f"{mentor.name} has found no sidekick to build. Look for one first.")
    if problems := _problems(game, order):
        raise AgainstRules(f"That is not a legal sidekick: {'; '.join(problems)}.")
    sidekick = creation.make(game, order, Settings.of(game).sidekick_gap)
    sidekick.owners = mentor.owners
    Sidekick.of(game, sidekick).mentor = mentor.id
    page = Mentor.of(game, mentor)
    page.sidekick, page.found, page.earned, page.share = sidekick.id, False, 0, 0
    game.log("sidekick", sidekick, "is the sidekick of", mentor)
    return SidekickBuilt(sidekick.id)


class Share(ForCharacter, kw_only=True):
    percent: Percent


@SIDEKICKS.rule("sidekick.share", "owner")
def share(game: Game, args: Share) -> None:
    """Set how much of a character's mission pay goes to their sidekick."""
    character = game.find(Character, args.character)
    if not _living_sidekick(game, Mentor.of(game, character)):
        raise AgainstRules(f"{character.name} has no living sidekick.")
    Mentor.of(game, character).share = args.percent
    game.log_privately("sidekick", character, f"gives their sidekick {args.percent}% of their pay")


class Hire(ForCharacter, kw_only=True):
    insist: bool = False
    """Hires them though the team has dismissed three."""


@SIDEKICKS.rule("cohort.hire", "gm")
def hire(game: Game, args: Hire) -> None:
    """Hire a character with no player. They get the team's mean awards so far, and from now on a full share."""
    character, cohorts = game.find(Character, args.character), Cohorts.of(game)
    if character.owners or character.wound_state == "dead" or character.id in cohorts.hired:
        raise AgainstRules(f"A cohort is alive, has no player and is not hired yet, unlike {character.name}.")
    if mentor_of(game, character):
        raise AgainstRules(f"{character.name} is somebody's sidekick.")
    if cohorts.dismissals >= MOST_DISMISSALS and not args.insist:
        raise AgainstRules(
            f"After {cohorts.dismissals} dismissals nobody will work for the team, unless the GM insists."
        )
    awarded = [Karma.of(game, each).awarded for each in leads(game)]
    mean, had = sum(awarded) // max(len(awarded), 1), Karma.of(game, character).awarded
    gained = max(mean - had, 0)
    Karma.of(game, character).awarded += gained
    cohorts.hired = (*cohorts.hired, character.id)
    character.npc = True
    character.character_points += gained
    game.log("cohort", character, "joins the team")


@SIDEKICKS.rule("cohort.dismiss", "gm")
def dismiss(game: Game, args: ForCharacter) -> None:
    """Let a cohort go. Word gets round, unless they are dead."""
    character, cohorts = game.find(Character, args.character), Cohorts.of(game)
    if character.id not in cohorts.hired:
        raise AgainstRules(f"{character.name} is not a cohort.")
    cohorts.hired = all_but(cohorts.hired, character.id)
    if character.wound_state != "dead":
        cohorts.dismissals += 1
    game.log("cohort", character, "leaves the team")


def _own_block(game: Game, character: Character) -> Block:
    page, id = Mentor.of(game, character), character.id
    if mentor := mentor_of(game, character):
        return Block("Sidekick", f"{character.name} is the sidekick of {name_for(game, mentor.id)}.")
    if sidekick := _living_sidekick(game, page):
        figures = Figure("Sidekick", name_for(game, sidekick.id)), Figure("Share of pay", f"{page.share}%")
        sharing = form("Set the share", "sidekick.share", suggest={"percent": page.share}, character=id)
        return Block("Sidekick", figures=figures, actions=(sharing,))
    if page.found:
        text = f"Build them with {Settings.of(game).sidekick_gap} fewer skill dice, and at most {MOST_TRAITS} traits."
        asked = "name", "type", "attributes", "skills", "traits"
        return Block("Sidekick", text, actions=(form("Build the sidekick", "sidekick.build", *asked, character=id),))
    figures = Figure("Difficulty", DIFFICULTY + _deaths(game, page)), Figure("Price", f"{PRICE} CP")
    if reason := _cannot_seek(game, character):
        return Block("Sidekick", reason, figures)
    seeking = form("Look for one", "sidekick.seek", "skill", "waive", character=id)
    return Block("Sidekick", "None yet.", figures, actions=(seeking,))


@SIDEKICKS.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    if character and (is_lead(game, character) or mentor_of(game, character)):
        yield _own_block(game, character)
    cohorts = Cohorts.of(game)
    seen = [each for each in present(game, cohorts.hired) if game.is_gm or not is_secret(each)]
    yield Block(
        "Cohorts",
        "Each takes full awards and an equal cut of the pay.",
        (stored("Dismissals", cohorts, "dismissals", MOST_DISMISSALS),),
        rows=tuple(Row((game.name(each),), (button("Dismiss", "cohort.dismiss", character=each.id),)) for each in seen),
        actions=(form("Hire a cohort", "cohort.hire", "character", "insist"),),
    )
    yield from settings_block(game, sidekick_gap="Fewer skill dice", sidekick_cap="Skills stop at the mentor's Command")
