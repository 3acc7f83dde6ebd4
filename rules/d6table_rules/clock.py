"""The game clock, which rounds and the GM advance."""

from d6table_rules.game import Game
from d6table_rules.prompts import holding_up, skip_all
from d6table_rules.refusal import Invalid
from d6table_rules.rule import Args, Result, rule
from d6table_rules.timers import run_until
from d6table_rules.values import DAY, HOUR, MINUTE, MONTH, Points, Seconds, duration

LONGEST_STEP = 366 * DAY


class Advance(Args, kw_only=True):
    seconds: Seconds = 0
    minutes: Points = 0
    hours: Points = 0
    days: Points = 0
    months: Points = 0
    """Of 30 days."""


@rule("clock.advance", "gm")
def advance(game: Game, args: Advance) -> Result:
    """Let up to a year pass. The clock stops early when a player has a choice to make.

    The result says how many seconds are `left`.
    """
    seconds = args.seconds + args.minutes * MINUTE + args.hours * HOUR + args.days * DAY + args.months * MONTH
    if not 0 < seconds <= LONGEST_STEP:
        raise Invalid("The clock advances by at least a second and at most 366 days at a time.")
    skip_all(game)
    start = game.clock.now
    game.log("clock", None, f"advances the clock by {duration(seconds)}")
    run_until(game, start + seconds, pause=holding_up)
    if left := start + seconds - game.clock.now:
        game.announce("clock", f"The clock stops for a player's choice, with {duration(left)} to go")
    return {"now": game.clock.now, "left": left}
