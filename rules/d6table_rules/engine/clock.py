"""The game clock, which rounds and the GM advance."""

from collections.abc import Iterator
from contextlib import contextmanager

from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.prompts import holding_up, skip_all
from d6table_rules.engine.rule import Args, rule
from d6table_rules.engine.timers import run_until
from d6table_rules.model.records import GM, Clock, Seat
from d6table_rules.values.bounded import DAY, HOUR, MINUTE, MONTH, Points, Seconds, Value, duration
from d6table_rules.values.limits import MAX_SECONDS
from d6table_rules.values.refusal import AgainstRules, Invalid

LONGEST_STEP = 366 * DAY
ADVANCING: Hook[[int], None] = Hook()
"""The GM is about to let this many seconds pass. A handler may warn."""


class Advance(Args, kw_only=True):
    seconds: Seconds = 0
    minutes: Points = 0
    hours: Points = 0
    days: Points = 0
    months: Points = 0
    """Of 30 days."""
    go_on: bool = True
    """If the clock stops for a player's choice, it goes on by itself once that is made."""


class Advanced(Value):
    now: int
    left: int


def _let_pass(game: Game, seconds: int) -> int:
    """Advance the clock, and return how many seconds are left if a prompt or a rule stops it early."""
    start = game.clock.now
    run_until(game, start + seconds, pause=lambda game: game.clock_interrupted or holding_up(game))
    return start + seconds - game.clock.now


def _stop(game: Game, left: int, *, resume: bool = True) -> None:
    if game.clock_interrupted:
        game.announce("clock", f"The clock stops here, and the {duration(left)} still to go will not pass")
    else:
        game.announce("clock", f"The clock stops for a player's choice, with {duration(left)} to go")
    game.clock.to_go = left if resume and not game.clock_interrupted else None


@rule("clock.advance", "gm")
def advance(game: Game, args: Advance) -> Advanced:
    """Let up to a year pass. The clock stops when a player has a choice to make, and goes on once it is made.

    The result says how many seconds are `left`. Advancing again takes the place of those, and skips open prompts.
    It is refused while a life hangs on one.
    """
    seconds = args.seconds + args.minutes * MINUTE + args.hours * HOUR + args.days * DAY + args.months * MONTH
    if not 0 < seconds <= LONGEST_STEP:
        raise Invalid("The clock advances by at least a second and at most 366 days at a time.")
    if game.clock.now + seconds > MAX_SECONDS:
        raise Invalid("The clock cannot go that far.")
    if holding_up(game):
        game.warn("Open prompts are skipped.")
    ADVANCING(game, seconds)
    drop_time_to_go(game)
    skip_all(game)
    game.log("clock", None, f"advances the clock by {duration(seconds)}")
    if left := _let_pass(game, seconds):
        _stop(game, left, resume=args.go_on)
    return Advanced(game.clock.now, left)


def drop_time_to_go(game: Game) -> None:
    if to_go := game.clock.to_go:
        game.warn(f"The {duration(to_go)} still to go on the clock will not pass.")
        game.clock.to_go = None
        game.log("clock", None, f"calls off the {duration(to_go)} still to go on the clock")


@rule("clock.cancel", "gm", timeless=True)
def cancel(game: Game, args: Args) -> None:
    """Call off what is left of an advance that waits on a player's choice. Their prompt stays open."""
    if not game.clock.to_go:
        raise AgainstRules("The clock is not waiting to go on.")
    drop_time_to_go(game)


@contextmanager
def as_the_gm(game: Game) -> Iterator[None]:
    """What waited on a prompt goes on in the GM's name, so whoever answered is not asked to confirm its costs."""
    game.confirm_warnings()
    sender = game.seat
    game.act_as(game.get(Seat, GM) or sender)
    try:
        yield
    finally:
        game.act_as(sender)


def go_on(game: Game) -> None:
    """Let the rest of a paused advance pass. It runs after each command, since many of them can close a prompt."""
    if not (clock := game.peek(Clock, "clock")) or not (to_go := clock.to_go):
        return
    if game.clock_interrupted:
        _stop(game, to_go)
        return
    if holding_up(game):
        return
    with as_the_gm(game):
        game.announce("clock", "The clock goes on")
        # An override can have set either figure to anything.
        if left := _let_pass(game, min(to_go, LONGEST_STEP, MAX_SECONDS - game.clock.now)):
            _stop(game, left)
        else:
            game.clock.to_go = None
