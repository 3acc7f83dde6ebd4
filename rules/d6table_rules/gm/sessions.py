"""The start and end of a game session, with its awards."""

from collections import Counter
from collections.abc import Set
from typing import Annotated

from msgspec import Meta

from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Amend, Hook
from d6table_rules.engine.prompts import has_player
from d6table_rules.engine.rule import Args, rule
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import DiceCount, Points, Ref, Value, counted
from d6table_rules.values.copies import without
from d6table_rules.values.limits import MAX_THINGS
from d6table_rules.values.refusal import AgainstRules

EACH = Meta(max_length=MAX_THINGS)
SESSION_STARTS: Hook[[], None] = Hook()
SESSION_ENDS: Hook[[], None] = Hook()
EVERYONE: Amend[dict[str, int], [int]] = Amend()
"""Who gets how much of the award for everyone."""
AWARDS: Amend[dict[str, int], []] = Amend()
"""Character Points by character, with the GM's single awards added in."""
AWARDED: Hook[[dict[str, int]], None] = Hook()
"""The final awards, just before they are given."""


def shared_out(game: Game, each: int, more: dict[str, int], but: Set[str] = frozenset()) -> dict[str, int]:
    """The Character Points that each character is about to be given."""
    everyone = {character.id: each for character in game.all(Character) if has_player(character)}
    everyone = without(EVERYONE.apply(game, everyone, each), *but)
    AWARDED(game, awards := AWARDS.apply(game, dict(Counter(more) + Counter(everyone))))
    return awards


class Judgement(Value):
    """How many of the Chi points spent were of each kind. Any others were hard but not heroic, and come back."""

    heroic: DiceCount = 0
    routine: DiceCount = 0


class End(Args, kw_only=True):
    points: Points = 0
    """Character Points for every character with a player."""
    awards: Annotated[dict[Ref, Points], EACH] = {}
    """More for these."""
    chi: Annotated[dict[Ref, Judgement], EACH] = {}
    grant_chi: Annotated[tuple[Ref, ...], EACH] = ()
    """These get a point if they would have none."""


@rule("session.start", "gm", undo="stops")
def start(game: Game, args: Args) -> None:
    """Start a game session: once-a-session traits are ready again. Undo goes no further back than this."""
    if game.clock.in_session:
        raise AgainstRules("A game session is going on. End it first.")
    clock = game.clock
    clock.session += 1
    clock.in_session = True
    for character in game.all(Character):
        if spent := character.used.keys() & character.traits.keys():
            character.used = without(character.used, *spent)
    game.announce("session", f"Game session {clock.session} begins", event="begins")
    SESSION_STARTS(game)


@rule("session.end", "gm", undo="stops")
def end(game: Game, args: End) -> None:
    """End a game session with its awards. Heroic Chi comes back with one more, and routine or selfish Chi is lost."""
    if not game.clock.in_session:
        raise AgainstRules("No game session is going on. Start one first.")
    for id in (*args.awards, *args.chi, *args.grant_chi):
        game.find(Character, id)
    game.warn("Ending the session cannot be undone, and nor can anything that happened in it.")
    if not args.points and not any(args.awards.values()):
        game.warn("You are giving out no Character Points.")
    game.clock.in_session = False
    game.announce("session", f"Game session {game.clock.session} ends", event="ends", points=args.points)
    awards = shared_out(game, args.points, args.awards)
    for character in game.all(Character):
        judged = args.chi.get(character.id, Judgement())
        if judged.heroic + judged.routine > character.chi_spent:
            raise AgainstRules(
                f"{character.name} spent {counted(character.chi_spent, 'Chi point')}, and no more can be judged."
            )
        points = awards.get(character.id, 0)
        chi = character.chi + character.chi_spent + judged.heroic - judged.routine or int(
            character.id in args.grant_chi
        )
        if points or character.chi_spent or chi != character.chi:
            character.character_points += points
            character.chi, character.chi_spent = chi, 0
            earnings = f"earns {counted(points, 'Character Point')} and has {chi} Chi"
            game.warn(f"{character.name} {earnings}.")
            game.log_privately("session", character, earnings)
    SESSION_ENDS(game)
