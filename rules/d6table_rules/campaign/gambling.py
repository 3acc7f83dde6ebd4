"""Gambling: once a month against the house, and at any time among the characters."""

from collections.abc import Iterator, Mapping
from typing import Annotated

from msgspec import Meta, field

from d6table_rules.campaign.common.edges_and_essence import has_tag
from d6table_rules.campaign.common.shared import Settings, Several, month, present, settings_block
from d6table_rules.campaign.common.target_numbers import attempt_against, skill_dice
from d6table_rules.catalog.modifiers import Effect, Modifier
from d6table_rules.characters.inventory import awake, between_fights, credit, withdraw
from d6table_rules.characters.pools import pool_for
from d6table_rules.characters.qualities import qualities
from d6table_rules.checks.pending_checks import PendingCheck, attempt
from d6table_rules.engine.game import Game
from d6table_rules.engine.modules import Module
from d6table_rules.engine.pages import Page, Single
from d6table_rules.engine.panels import Block, Row, button, form
from d6table_rules.engine.prompts import Answer, PlainPromptKind, has_player
from d6table_rules.engine.rule import Args, ForCharacter
from d6table_rules.engine.viewer import is_secret
from d6table_rules.model.pending import Pool
from d6table_rules.model.records import FEW, Character, Choice, Prompt
from d6table_rules.values.bounded import Faces, Money, Points, Ref, Refs, dollars
from d6table_rules.values.refusal import AgainstRules, Invalid

GAMBLING = Module("gambling", "Gambling", "A monthly game against the house, and games among the characters.")

RATINGS = range(1, 13)
APTITUDE = Effect("Aptitude", (Modifier(difficulty=-1),))
STAKE = PlainPromptKind("stake", stored_as="the-pot")
FOR_A_WIN, A_FURTHER_SUCCESS = 20, 10


class Gambler(Page, kw_only=True):
    collection, portable = "gamblers", False
    shown = ("played_in",)
    played_in: Points = 0
    """The month."""


class Pot(Single, kw_only=True):
    """A game among characters: first everyone says whether they are in, and then they roll."""

    collection = "pot"
    shown = ("stake",)
    stake: Money = 0
    players: Refs = ()
    scores: Annotated[Mapping[Ref, Points], FEW] = {}


def stake_at(rating: int) -> int:
    return int(rating * 10 ** (2 + (rating - 1) // 3))


def availability_of(rating: int) -> int:
    return 5 * ((rating + 2) // 3)


class Gamble(ForCharacter, kw_only=True):
    rating: Annotated[int, Meta(ge=RATINGS[0], le=RATINGS[-1])]
    """The house's dice, which set the stake."""
    faces: Faces | None = None
    house_faces: Faces | None = None


def _check_able(game: Game, character: Character, stake: int) -> None:
    awake(game, character, "gambling")
    if "absent" in qualities(game, character):
        raise AgainstRules(f"{character.name} is busy elsewhere, and cannot gamble.")
    if character.money < stake:
        raise AgainstRules(f"The stake is {dollars(stake)}, and {character.name} has {dollars(character.money)}.")


def _has_played(game: Game, character: Character) -> bool:
    return Gambler.of(game, character).played_in == month(game)


def _check_admitted(game: Game, character: Character, rating: int) -> None:
    between_fights(game, character, "gambling")
    if _has_played(game, character):
        raise AgainstRules(f"{character.name} has played the house this month.")
    availability, most = availability_of(rating), Settings.of(game).gamble_avail
    if availability > most:
        raise AgainstRules(
            f"A game of rating {rating} has availability {availability}, and none above {most} is to be found."
        )
    _check_able(game, character, stake_at(rating))


@GAMBLING.rule("gamble", "owner")
def gamble(game: Game, args: Gamble) -> None:
    """Play the house, once a month. A win returns the stake and 20%, and 10% more for each further net success."""
    character, stake = game.find(Character, args.character), stake_at(args.rating)
    _check_admitted(game, character, args.rating)
    game.warn(f"{character.name} stakes {dollars(stake)}, and cannot play the house again this month.")
    withdraw(game, character, stake)
    Gambler.of(game, character).played_in = month(game)
    game.log("gamble", character, f"stakes {dollars(stake)} against the house")
    aptitude = [APTITUDE] if has_tag(game, character, "aptitude-gambling") else []
    pool = skill_dice(game, character, "gambling", extra=aptitude)
    wager = Wager(stake=stake, graded=True)
    attempt_against(game, character, pool, Pool("The house", args.rating), wager, args.faces, args.house_faces)


class Wager(PendingCheck, kw_only=True):
    kind = "gambling"
    stake: int = field(name="amount")

    def resolve(self, game: Game, character: Character) -> None:
        net, stake = self.effect + 1, self.stake
        if net < 0 or self.complication:
            game.log("gamble", character, f"loses {dollars(stake)}")
            return
        back = stake + (stake * (FOR_A_WIN + A_FURTHER_SUCCESS * (net - 1)) // 100 if net else 0)
        credit(game, character, back)
        game.log("gamble", character, f"{'wins' if net else 'ties'}, and gets {dollars(back)} back")


class Deal(Args, kw_only=True):
    characters: Several
    stake: Money


@GAMBLING.rule("gamble.table", "gm")
def deal(game: Game, args: Deal) -> None:
    """Invite characters to a game for equal stakes. The best Gambling roll takes the pot, and a tie splits it."""
    invited = [game.find(Character, id) for id in dict.fromkeys(args.characters)]
    if len(invited) < 2 or is_secret(*invited):
        raise Invalid("A game takes at least two characters, and none of them hidden.")
    if _unfinished(game):
        raise AgainstRules("The last game is not over. Answer or skip its prompts first.")
    for each in invited:
        _check_able(game, each, args.stake)
    game.put(Pot(id="pot", stake=args.stake, players=tuple(each.id for each in invited if not has_player(each))))
    game.announce("gamble", f"A game begins, for {dollars(args.stake)} each")
    for each in filter(has_player, invited):
        choices = Choice("join", f"Stake {dollars(args.stake)}"), Choice("keep", "Sit it out")
        STAKE.ask(game, each, "A game of chance is starting.", choices)
    _roll_once_all_have_answered(game)


def _unfinished(game: Game) -> bool:
    return any(STAKE.matches(each) or RollForThePot.waiting_in(each) for each in game.all(Prompt))


@STAKE.on_answer
def _answered(game: Game, character: Character, answer: Answer | None) -> None:
    pot, joins = Pot.of(game), answer is not None and answer.choice == "join"
    if joins:
        _check_able(game, character, pot.stake)
        pot.players = (*pot.players, character.id)
    game.log("gamble", character, "is in" if joins else "sits it out")
    _roll_once_all_have_answered(game)


def _roll_once_all_have_answered(game: Game) -> None:
    if _unfinished(game):
        return
    stake = Pot.of(game).stake
    players = [each for each in present(game, Pot.of(game).players) if each.money >= stake]
    if len(players) < 2:
        game.remove(Pot.of(game))
        game.announce("gamble", "Too few are in, and the game is off")
        return
    Pot.of(game).players = tuple(each.id for each in players)
    for character in players:
        withdraw(game, character, stake)
        pool = pool_for(game, character, "gambling", "opposed")
        attempt(game, character, pool, RollForThePot(difficulty=0, graded=True), chosen=False)


class RollForThePot(PendingCheck, kw_only=True):
    kind = "the-pot"

    def resolve(self, game: Game, character: Character) -> None:
        pot = Pot.of(game)
        pot.scores = {**pot.scores, character.id: self.successes}
        if pot.scores.keys() >= set(pot.players):
            _pay_out(game, pot)


def _pay_out(game: Game, pot: Pot) -> None:
    game.remove(pot)
    scores = {each.id: pot.scores[each.id] for each in present(game, pot.players)}
    winners = present(game, tuple(id for id, score in scores.items() if score == max(scores.values())))
    for place, winner in enumerate(winners):
        share, odd = divmod(pot.stake * len(pot.players), len(winners))
        won = share + (place < odd)
        credit(game, winner, won)
        game.log("gamble", winner, f"takes {dollars(won)} from the pot")


def _row(game: Game, character: Character | None, rating: int) -> Row:
    cells = f"{rating}D", f"{dollars(stake_at(rating))}", str(availability_of(rating))
    if not character or _has_played(game, character):
        return Row(cells, faint=character is not None)
    return Row(cells, (button("Play", "gamble", character=character.id, rating=rating),))


@GAMBLING.panel
def _panel(game: Game, character: Character | None) -> Iterator[Block]:
    played = character is not None and _has_played(game, character)
    yield Block(
        "The house",
        "Played already this month." if played else "Once a month. A win returns the stake and at least 20% more.",
        columns=("The house rolls", "Stake", "Availability"),
        rows=tuple(_row(game, character, rating) for rating in RATINGS),
        actions=(form("Start a game among characters", "gamble.table", "characters", "stake"),),
    )
    yield from settings_block(game, gamble_avail="Highest availability")
