"""Runs one command or query against a state, which it never changes. Every caller of the rules comes in here."""

from collections.abc import Callable, Mapping, Sequence

from msgspec import Struct

from d6table_rules.catalog.rulebook import suggestion
from d6table_rules.dice.sources import Chance
from d6table_rules.engine.clock import go_on
from d6table_rules.engine.edits import Edit, checked_edit
from d6table_rules.engine.entry_labels import attach_label
from d6table_rules.engine.game import Game, Halt
from d6table_rules.engine.prompts import SETTLED
from d6table_rules.engine.rule import COMMANDS, QUERIES, Args, Rule, Undo
from d6table_rules.engine.state import Difference, State
from d6table_rules.model.log import Entry
from d6table_rules.model.records import Prompt, Seat
from d6table_rules.values.bounded import Value
from d6table_rules.values.refusal import Invalid, Unconfirmed
from d6table_rules.values.validation import checked

NewGame = Callable[[State, Seat, Chance], Game]
"""The server passes its own kind of game, for the ops that are about the table itself."""


class Request(Struct, gc=False):
    """A command or a query."""

    op: str
    args: Mapping[str, object] | Callable[[Rule], Args] = {}
    """Plain values, or a function that decodes them. They are read only once the sender is authorised."""
    agreed: Sequence[str] | None = None
    """The warnings that the sender has accepted. If it is given, any other warning refuses the command."""

    def read_args(self, rule: Rule) -> Args:
        return self.args(rule) if callable(self.args) else checked(self.args, rule.args)


class Outcome(Struct, gc=False):
    """What a command would do. `state.apply(outcome.differences)` makes it happen."""

    result: Value | None
    differences: list[Difference]
    edits: list[Edit]
    """The same differences, encoded."""
    undo: Undo
    game: Game
    """The records as the command left them, for reading only. `game.state` has them as it found them."""

    @property
    def entries(self) -> list[Entry]:
        return self.game.entries


def step(
    state: State, seat: Seat, command: Request, dice: Chance, new_game: NewGame = Game, stored: bool = True
) -> Outcome:
    """Work out a command with all its knock-on effects, or raise a `Refusal`. Only `dice` is changed.

    An outcome that will never be `stored`, as in a rehearsal, has no edits, and its records' bounds are not checked.
    """
    game = new_game(state, seat, dice)
    rule, args = read(game, command, COMMANDS)
    # The GM is not asked about what they can undo.
    game.agreed = None if game.is_gm and rule.undo == "reverts" else command.agreed
    try:
        result = rule.run(game, args)
        game.confirm_warnings()
    except Halt as halt:
        raise Unconfirmed(halt.warnings) from None
    go_on(game)
    if args.label is not None:
        attach_label(game, args)
    if game.copies.get(Prompt):
        SETTLED(game)
    return outcome_of(game, result, rule.undo, stored)


def answer(game: Game, query: Request) -> Value | None:
    """Answer a query from a new game, which is then thrown away."""
    rule, args = read(game, query, QUERIES)
    result: Value | None = rule.run(game, args)
    return result


def read(game: Game, request: Request, rules: Mapping[str, Rule]) -> tuple[Rule, Args]:
    """Find the request's rule, check that the sender may use it, and then read the arguments."""
    if not (rule := rules.get(request.op)):
        kind, other = ("command", "query") if rules is COMMANDS else ("query", "command")
        hint = f" Send it as a {other}." if request.op in COMMANDS | QUERIES else suggestion(request.op, rules)
        raise Invalid(f"There is no {kind} with the op {request.op!r}.{hint}")
    rule.authorise(game)
    return rule, request.read_args(rule)


def outcome_of(game: Game, result: Value | None = None, undo: Undo = "passes", stored: bool = True) -> Outcome:
    """Finish a game. It is refused if it has taken a record past its bounds."""
    game.look(last=True)
    differences, edits = game.finish(), []
    for difference in differences if stored else ():
        edits.append(checked_edit(difference))
    return Outcome(result, differences, edits, undo, game)
