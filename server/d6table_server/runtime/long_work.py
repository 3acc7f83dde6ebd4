"""Says which of a table's work may take long. That runs on a worker thread, and the rest on the event loop.

One table may hold up another for 25 ms at most. A call cannot be moved off the loop once it has begun, so the choice is
made beforehand. Sending short work to a worker costs about a tenth of a millisecond, so doubtful cases go there.
"""

import re
from collections.abc import Iterable

from d6table_protocol.messages import Command, Hello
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
_find_encounter = re.compile(b"encounter").search


def has_long_request(inbox: Iterable[tuple[object, Command | Hello | bytes]]) -> bool:
    """Every hello and query counts. A welcome holds the whole state, and odds and previews grow with the dice."""
    for _, request in inbox:
        if type(request) is Command:
            # Whatever names an encounter may have to read it from the store.
            if request.op in LONG_COMMANDS or len(args := request.args) > LARGE_ARGS_BYTES or _find_encounter(args):
                return True
        elif type(request) is not bytes:
            return True
    return False


def is_slow_table(table: Table) -> bool:
    """Whether any command may take long: the table is large or has a map, or an advance or NPC turns may resume."""
    maps, size = table.state.maps, table.state.size
    if (seats := len(maps[Seat])) > USUAL_SEATS:
        size = size * seats // USUAL_SEATS
    if size > LARGE_TABLE_RECORDS or maps[Map]:
        return True
    clock, combat = maps[Clock].get("clock"), maps[Combat].get("combat")
    return bool((clock and clock.to_go) or (combat and combat.paused))


def is_long_replay(changes: list[bytes]) -> bool:
    """Whether applying or reverting these encoded changes may take long."""
    return sum(map(len, changes)) > LARGE_CHANGES_BYTES
