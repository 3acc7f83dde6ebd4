"""Says which of a table's work may take long. That runs on a worker thread, and the rest on the event loop.

One table may hold up another for 25 ms at most. A call cannot be moved off the loop once it has begun, so the choice is
made beforehand. Sending short work to a worker costs about a tenth of a millisecond, so doubtful cases go there.
"""

from d6table_protocol.messages import Command, Hello, Query
from d6table_rules.model.records import Clock, Combat, Map, Seat
from d6table_server.table.table import Table

LONG_COMMANDS = frozenset(
    {
        "character.import",
        "clock.advance",
        "combat.add",
        "combat.start",
        "content.load",
        "encounter.save",
        "explosive.detonate",
        "mission.end",
        "module.set",
        "roll.request",
        "session.end",
        "squad.attack",
        "squad.create",
        "tactics.play",
        "tactics.play_npcs",
        "undo",
    }
)
"""Commands that can take long even at a small table, because they handle many characters, days or catalogue entries."""
LARGE_ARGS_BYTES = 1024
LARGE_TABLE_RECORDS = 200
USUAL_SEATS = 10
"""Each seat may need an update of its own, so with more than these a table counts as large sooner."""
LARGE_CHANGES_BYTES = 1 << 15
_CLOCK = Clock().id


def is_long_request(request: Command | Hello | bytes) -> bool:
    """Every hello and query counts. A welcome holds the whole state, and odds and previews grow with the dice."""
    if isinstance(request, Command):
        args = bytes(request.args)
        # Whatever names an encounter may have to read it from the store.
        is_long = len(args) > LARGE_ARGS_BYTES or b"encounter" in args
        return is_long or request.op in LONG_COMMANDS or type(request) is Query
    return isinstance(request, Hello)


def is_slow_table(table: Table) -> bool:
    """Whether any command may take long: the table is large or has a map, or an advance or NPC turns may resume."""
    state = table.state
    clock, combat = state.get(Clock, _CLOCK), state.get(Combat, "combat")
    size = sum(map(len, state.maps.values()))
    if (seats := len(state.maps[Seat])) > USUAL_SEATS:
        size = size * seats // USUAL_SEATS
    return bool(state.maps[Map] or (clock and clock.to_go) or (combat and combat.paused)) or size > LARGE_TABLE_RECORDS


def is_long_replay(changes: list[bytes]) -> bool:
    """Whether applying or reverting these encoded changes may take long."""
    return sum(map(len, changes)) > LARGE_CHANGES_BYTES
