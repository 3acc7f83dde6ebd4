"""Two characters to a player: one on the mission, and one busy elsewhere."""

from collections.abc import Iterator
from typing import Self

from d6table_rules.campaign.common.edges_and_essence import has_tag
from d6table_rules.campaign.common.missions import TEAM
from d6table_rules.campaign.common.shared import FOLLOWERS, Settings, is_lead, leads, present, settings_block
from d6table_rules.characters.qualities import QUALITIES, VETOES, Intent, Quality
from d6table_rules.checks.rolling import ROLLING, behind_the_screen
from d6table_rules.combat.order import leave, settle_before_leaving
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import SWITCHED, Module
from d6table_rules.engine.pages import Page
from d6table_rules.engine.panels import Block, Row, button, form
from d6table_rules.engine.prompts import has_player
from d6table_rules.engine.rule import ForCharacter
from d6table_rules.engine.timers import cancel, set_due, when_due
from d6table_rules.gear.trade import HANDED_OVER
from d6table_rules.gm.sessions import AWARDS
from d6table_rules.lifecycle.players import RELEASING, TAKEN
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DAY, MaxPoints, Name, Points, Seconds, counted, duration
from d6table_rules.values.refusal import AgainstRules, Forbidden

ALTERNATES = Module("alternates", "Alternates", "Each player may have two characters, one active and one in downtime.")


class Alternate(Page, kw_only=True):
    collection, portable = "alternates", False
    shown = "busy", "activity", "until"
    busy: bool = False
    activity: Name | None = None
    until: Seconds | None = None
    """When the activity is finished, if it has an end."""
    rolled_in: Points = 0
    """The last game session in which they rolled."""

    def checked(self, game: Game) -> Self:
        if self.until is not None:
            set_due(game, game.find(Character, self.id), "downtime", max(self.until - game.clock.now, 1))
        return self


def is_busy(game: Game, character: Character) -> bool:
    page = game.get(Alternate, character.id)
    return page is not None and page.busy and has_player(character)


def _share_a_player(character: Character, other: Character) -> bool:
    return other.id != character.id and has_player(other) and not set(other.owners).isdisjoint(character.owners)


def partners(game: Game, character: Character) -> list[Character]:
    return [each for each in leads(game) if _share_a_player(character, each)]


def _must_wait(game: Game, newcomer: Character, others: list[Character]) -> bool:
    return not newcomer.tally and not all(is_busy(game, each) for each in others)


@ALTERNATES.on(TAKEN)
def _at_most_two(game: Game, character: Character) -> None:
    if not is_lead(game, character):
        return
    others = partners(game, character)
    for seat in character.owners:
        if len(theirs := [each for each in others if seat in each.owners]) > 1:
            raise AgainstRules(
                f"A player has at most two living characters, and that one has {theirs[0].name} and {theirs[1].name}."
            )
    if _must_wait(game, character, others):
        Alternate.of(game, character).busy = True
    else:
        _put_in_play(game, character)


@ALTERNATES.on(RELEASING)
def _no_releasing(game: Game, character: Character) -> None:
    """Releasing one and taking them back would get round every limit on the pair."""
    if not game.is_gm and is_lead(game, character) and partners(game, character):
        raise Forbidden("A player with two characters asks the GM to release one.")


@ALTERNATES.on(SWITCHED)
def _catch_up(game: Game) -> None:
    """While the module was off, a player may have come by a second character, and downtime may have run out."""
    earlier: dict[str, list[Character]] = {}
    for character in sorted(leads(game), key=lambda each: not each.tally):
        if _must_wait(game, character, [each for seat in character.owners for each in earlier.get(seat, ())]):
            Alternate.of(game, character).busy = True
        for seat in character.owners:
            earlier.setdefault(seat, []).append(character)
        _post_if_finished(game, character)


def _refuse_if_busy(game: Game, character: Character, doing: str) -> None:
    if is_busy(game, character):
        raise AgainstRules(f"{character.name} is busy elsewhere, and cannot {doing} until picked under Alternates.")


@ALTERNATES.on(ROLLING)
def _rolls(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if chosen:
        _refuse_if_busy(game, character, "roll")
    # The clock calls for rolls to heal or to stay alive, so those do not commit the player to this character.
    counts = game.clock.in_session and "ignores-wounds" not in pool.tags and not behind_the_screen(game, pool)
    if counts and is_lead(game, character) and not is_busy(game, character):
        Alternate.of(game, character).rolled_in = game.clock.session
    return pool


@ALTERNATES.on(VETOES)
def _no_fighting(game: Game, character: Character, intent: Intent) -> None:
    if intent == "fight":
        _refuse_if_busy(game, character, "fight")


@ALTERNATES.on(QUALITIES)
def _absent(game: Game, character: Character) -> tuple[Quality, ...]:
    return ("absent",) if is_busy(game, character) else ()


@ALTERNATES.on(HANDED_OVER)
def _keep_apart(game: Game, giver: Character, taker: Character) -> None:
    if not game.is_gm and is_lead(game, giver) and taker in partners(game, giver):
        raise Forbidden("A player's two characters keep their own money and gear. Ask the GM to hand it over.")


@ALTERNATES.on(TEAM)
def _only_the_active(game: Game, team: list[Character]) -> list[Character]:
    return [each for each in team if not is_busy(game, each)]


@ALTERNATES.on(AWARDS)
def _idle_share(game: Game, awards: dict[str, int]) -> dict[str, int]:
    percent = Settings.of(game).idle_cp
    idle = (each.id for each in present(game, tuple(awards)) if is_busy(game, each))
    return awards | {id: awards[id] * percent // 100 for id in idle}


def _drop_activity(game: Game, character: Character) -> None:
    cancel(game, character, "downtime")
    page = Alternate.of(game, character)
    page.activity = page.until = None


def _put_in_play(game: Game, character: Character) -> None:
    _drop_activity(game, character)
    Alternate.of(game, character).busy = False


def _activate(game: Game, character: Character) -> None:
    others = partners(game, character)
    alone_in_play = not is_busy(game, character) and all(is_busy(game, each) for each in others)
    if alone_in_play or not is_lead(game, character):
        raise AgainstRules(f"{character.name} is not waiting as any player's living alternate.")
    if activity := Alternate.of(game, character).activity:
        game.warn(f"{character.name} loses all progress on this: {activity}.")
    for other in others:
        if other.tally:
            VETOES(game, other, "leave-the-fight")
            settle_before_leaving(game, other)
            leave(game, other)
        Alternate.of(game, other).busy = True
    _put_in_play(game, character)
    game.log("alternate", character, "is the one in play")


def _is_committed(game: Game, character: Character) -> bool:
    has_rolled = game.clock.in_session and Alternate.of(game, character).rolled_in == game.clock.session
    return not is_busy(game, character) and (has_rolled or character.tally is not None)


def _obstacle(game: Game, character: Character) -> str | None:
    """Why their player cannot pick them. Losing the other one mid-session does not free the choice."""
    if has_tag(game, character, "captured"):
        return f"{character.name} is captured."
    if activity := Alternate.of(game, character).activity:
        return f"{character.name} is in the middle of something: {activity}. Cancelling loses the progress."
    for other in game.all(Character):
        if _share_a_player(character, other) and not any(FOLLOWERS(game, other)) and _is_committed(game, other):
            return f"{game.name(other)} is in play for this game session. Only the GM can swap them now."
    return None


@ALTERNATES.rule("alt.pick", "owner")
def pick(game: Game, args: ForCharacter) -> None:
    """Choose which of a player's two characters is active, up to their first roll of the game session."""
    character = game.find(Character, args.character)
    if obstacle := _obstacle(game, character):
        raise AgainstRules(obstacle)
    _activate(game, character)


@ALTERNATES.rule("alt.swap", "gm")
def swap(game: Game, args: ForCharacter) -> None:
    """Bring this character into play at any time, as after a capture or a death. Their downtime is lost."""
    _activate(game, game.find(Character, args.character))


class Downtime(ForCharacter, kw_only=True):
    activity: Name
    days: MaxPoints | None = None
    """Until it is cancelled, unless given."""


@ALTERNATES.rule("downtime.set", "owner")
def set_downtime(game: Game, args: Downtime) -> None:
    """Say what the busy character is doing. When it is finished, it is posted for the GM to rule on."""
    character = game.find(Character, args.character)
    if not (page := Alternate.of(game, character)).busy:
        raise AgainstRules(f"{character.name} is active. Downtime is for the one who is busy elsewhere.")
    if page.activity:
        raise AgainstRules(f"{character.name} is in the middle of something: {page.activity}. Cancel that first.")
    page.activity = args.activity.strip()
    page.until = game.clock.now + args.days * DAY if args.days else None
    if args.days:
        set_due(game, character, "downtime", args.days * DAY)
    length = f" for {counted(args.days, 'day')}" if args.days else ""
    game.log_privately("downtime", character, f"starts on something{length}: {args.activity.strip()}")


@ALTERNATES.rule("downtime.cancel", "owner")
def cancel_downtime(game: Game, args: ForCharacter) -> None:
    """Give up a downtime activity, and its progress."""
    character = game.find(Character, args.character)
    if not (activity := Alternate.of(game, character).activity):
        raise AgainstRules(f"{character.name} has no downtime activity.")
    game.warn(f"{character.name} loses all progress on this: {activity}.")
    _drop_activity(game, character)
    game.log_privately("downtime", character, f"gives up: {activity}")


@when_due("downtime")
def _post_if_finished(game: Game, character: Character) -> None:
    page = Alternate.of(game, character)
    if ALTERNATES.is_on(game.modules) and page.activity and page.until is not None and page.until <= game.clock.now:
        game.log_privately("ruling", character, f"has finished: {page.activity}. The GM rules on it")
        _drop_activity(game, character)


def _row(game: Game, character: Character) -> Row:
    page, id = Alternate.of(game, character), character.id
    if not page.busy:
        return Row((character.name, "Active", ""))
    doing = page.activity or ""
    if doing:
        actions = [button("Cancel", "downtime.cancel", character=id)]
    else:
        actions = [form("Downtime", "downtime.set", "activity", "days", character=id)]
    if doing and page.until is not None:
        doing += f", {duration(max(page.until - game.clock.now, 0))} to go"
    if game.is_gm:
        actions.append(button("Swap in", "alt.swap", character=id))
    else:
        actions.append(button("Pick", "alt.pick", character=id))
    return Row((character.name, "Busy", doing), tuple(actions))


@ALTERNATES.panel
def _panel(game: Game, _: Character | None) -> Iterator[Block]:
    rows = tuple(_row(game, each) for each in leads(game) if game.commands(each))
    text = "A second character is made like the first. Choose between them before the first roll of a game session."
    yield Block("Alternates", text, columns=("Character", "State", "Downtime"), rows=rows)
    yield from settings_block(game, idle_cp="Percent of awards for the busy one")
