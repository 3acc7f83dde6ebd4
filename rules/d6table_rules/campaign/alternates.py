"""Two characters to a player: one on the mission, and one busy elsewhere."""

from collections.abc import Iterator

from d6table_rules.campaign.bridge.missions import TEAM
from d6table_rules.campaign.bridge.particulars import has_tag
from d6table_rules.campaign.bridge.shared import Settings, is_lead, leads, settings_block
from d6table_rules.characters.players import TAKEN
from d6table_rules.characters.qualities import QUALITIES, VETOES, Deed, Quality
from d6table_rules.checks.rolling import ROLLING
from d6table_rules.combat.order import leave
from d6table_rules.game import Game
from d6table_rules.gear.trade import HANDED_OVER
from d6table_rules.modules import SWITCHED, Module
from d6table_rules.pages import Page
from d6table_rules.panels import Block, Row, button, form
from d6table_rules.pending import Pool
from d6table_rules.prompts import skip_all
from d6table_rules.records import Character
from d6table_rules.refusal import AgainstRules, Forbidden
from d6table_rules.rule import ForCharacter
from d6table_rules.sessions import AWARDS
from d6table_rules.timers import cancel, set_due, when_due
from d6table_rules.values import DAY, MaxPoints, Name, Points, counted, duration

ALTERNATES = Module("alternates", "Alternates", "Each player may have two characters, one active and one in downtime.")


class Alternate(Page, kw_only=True):
    collection, portable = "alternates", False
    shown = "busy", "activity", "rolled_in"
    busy: bool = False
    activity: Name | None = None
    rolled_in: Points = 0
    """The last game session in which they rolled."""


def is_busy(game: Game, character: Character) -> bool:
    page = game.get(Alternate, character.id)
    return page is not None and page.busy


def partners(game: Game, character: Character) -> list[Character]:
    return [
        each for each in leads(game) if each.id != character.id and not set(each.owners).isdisjoint(character.owners)
    ]


def _pair(game: Game, character: Character, others: list[Character]) -> None:
    """A newcomer waits, unless nobody else is active."""
    game.put(Alternate(id=character.id, busy=not character.tally and not all(is_busy(game, each) for each in others)))
    for other in others:
        game.put(Alternate.of(game, other))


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
    if others or game.get(Alternate, character.id):
        _pair(game, character, others)


@ALTERNATES.on(SWITCHED)
def _pair_everyone(game: Game) -> None:
    earlier: dict[str, list[Character]] = {}
    for character in sorted(leads(game), key=lambda each: not each.tally):
        others = [each for seat in character.owners for each in earlier.get(seat, ())]
        if others and not game.get(Alternate, character.id):
            _pair(game, character, others)
        for seat in character.owners:
            earlier.setdefault(seat, []).append(character)


def _refuse_if_busy(game: Game, character: Character, doing: str) -> None:
    if is_busy(game, character):
        raise AgainstRules(f"{character.name} is busy elsewhere, and cannot {doing} until picked under Alternates.")


@ALTERNATES.on(ROLLING)
def _rolls(game: Game, pool: Pool, character: Character, chosen: bool) -> Pool:
    if page := game.get(Alternate, character.id):
        if chosen:
            _refuse_if_busy(game, character, "roll")
        if game.clock.in_session and page.rolled_in != game.clock.session and "ignores-wounds" not in pool.tags:
            game.update(page, rolled_in=game.clock.session * (not page.busy))
    return pool


@ALTERNATES.on(VETOES)
def _no_fighting(game: Game, character: Character, deed: Deed) -> None:
    if deed == "fight":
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
    return awards | {
        each.id: awards[each.id] * percent // 100 for each in game.all(Alternate) if each.busy and each.id in awards
    }


def _activate(game: Game, character: Character) -> None:
    others = partners(game, character)
    if not is_lead(game, character) or not (
        is_busy(game, character) or not all(is_busy(game, each) for each in others)
    ):
        raise AgainstRules(f"{character.name} is not waiting as any player's living alternate.")
    for other in others:
        if other.tally:
            VETOES(game, other, "leave-the-fight")
            skip_all(game, other.id)
            leave(game, game.latest(other))
        Alternate.write(game, other, busy=True)
    Alternate.write(game, cancel(game, character, "downtime"), busy=False, activity=None)
    game.log("alternate", character, "is the one in play")


@ALTERNATES.rule("alt.pick", "owner")
def pick(game: Game, args: ForCharacter) -> None:
    """Choose which of a player's two characters is active, up to their first roll of the game session."""
    character = game.own(Character, args.character)
    if has_tag(game, character, "captured"):
        raise AgainstRules(f"{character.name} is captured.")
    if activity := Alternate.of(game, character).activity:
        raise AgainstRules(
            f"{character.name} is in the middle of something: {activity}. Cancelling loses the progress."
        )
    for page in game.all(Alternate):
        other = game.get(Character, page.id)
        if not other or other.id == character.id or page.busy or set(other.owners).isdisjoint(character.owners):
            continue
        if other.tally or (game.clock.in_session and page.rolled_in == game.clock.session):
            raise AgainstRules(f"{other.name} is in play for this game session. Only the GM can swap them now.")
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
    character = game.own(Character, args.character)
    if not (page := Alternate.of(game, character)).busy:
        raise AgainstRules(f"{character.name} is active. Downtime is for the one who is busy elsewhere.")
    if page.activity:
        raise AgainstRules(f"{character.name} is in the middle of something: {page.activity}. Cancel that first.")
    game.update(page, activity=args.activity.strip())
    if args.days:
        set_due(game, character, "downtime", args.days * DAY)
    length = f" for {counted(args.days, 'day')}" if args.days else ""
    game.log_privately("downtime", character, f"starts on something{length}: {args.activity.strip()}")


@ALTERNATES.rule("downtime.cancel", "owner")
def cancel_downtime(game: Game, args: ForCharacter) -> None:
    """Give up a downtime activity, and its progress."""
    character = game.own(Character, args.character)
    if not (activity := Alternate.of(game, character).activity):
        raise AgainstRules(f"{character.name} has no downtime activity.")
    Alternate.write(game, cancel(game, character, "downtime"), activity=None)
    game.log_privately("downtime", character, f"gives up: {activity}")


@when_due("downtime")
def _finished(game: Game, character: Character) -> None:
    if activity := Alternate.of(game, character).activity:
        Alternate.write(game, character, activity=None)
        game.log_privately("ruling", character, f"has finished: {activity}. The GM rules on it")


def _row(game: Game, character: Character) -> Row:
    page, id = Alternate.of(game, character), character.id
    if not page.busy:
        return Row((character.name, "Active", ""))
    left = f", {duration(character.due['downtime'] - game.clock.now)} to go" if "downtime" in character.due else ""
    actions = (
        button("Cancel", "downtime.cancel", character=id)
        if page.activity
        else form("Downtime", "downtime.set", "activity", "days", character=id),
        button("Swap in", "alt.swap", character=id) if game.is_gm else button("Pick", "alt.pick", character=id),
    )
    return Row((character.name, "Busy", f"{page.activity}{left}" if page.activity else ""), actions)


@ALTERNATES.panel
def _panel(game: Game, _: Character | None) -> Iterator[Block]:
    rows = tuple(_row(game, each) for each in leads(game) if game.commands(each))
    text = "A second character is made like the first. Choose between them before the first roll of a game session."
    yield Block("Alternates", text, columns=("Character", "State", "Downtime"), rows=rows)
    yield from settings_block(game, idle_cp="Percent of awards for the busy one")
