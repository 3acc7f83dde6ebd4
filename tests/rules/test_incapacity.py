"""Every command, sent by the player of a character who is dead, dying or unconscious."""

from contextlib import suppress

import pytest

from d6table_rules.values.refusal import Refusal
from d6table_server.table.registry import COMMANDS
from support.campaign import buttons
from support.chaos import SHAPES, Chaos, staged

STATES = {
    "dead": lambda play: play.set("adept", wound_state="dead"),
    "dying": lambda play: play.set("adept", body_points=0),
    "unconscious": lambda play: play.do("condition.add", character="adept", condition="unconscious"),
}
THE_PLAYERS_OWN = {
    *("character.update", "character.release", "character.take", "creation.finish"),
    *("alt.pick", "declaration.withdraw", "downtime.cancel", "stun.deal", "roll.accept"),
}
"""Bookkeeping, and what is done to a character rather than by them."""


def attempts(play, seats, seat):
    chaos = Chaos(play, seats, 0)
    chaos.subject = play["adept"]
    for module in ("any", *play.table.state.modules):
        for action in buttons(play, seat, module, "adept"):
            if action.get("args", {}).get("character") == "adept":
                suggested = {name: value for name, value in action.get("form", {}).items() if value is not None}
                yield action["op"], action["args"] | suggested
    for op, rule in sorted(COMMANDS.items()):
        if rule.who != "gm" and (fields := {"character", "attacker"} & {*rule.args.__struct_fields__}):
            for _ in range(40):
                args = chaos.struct(SHAPES[op]) | dict.fromkeys(fields, "adept")
                # The fallen may roll to endure.
                yield op, args | ({"skill": "search"} if op.startswith("roll") and "skill" in args else {})


@pytest.mark.parametrize("in_a_fight", [False, True], ids=["at ease", "in a fight"])
@pytest.mark.parametrize("state", STATES)
def test_they_do_nothing_of_their_own_accord(state, in_a_fight):
    play, seats = staged(0, modules=True)
    seat, accepted = play["adept"].owners[0], set()
    if in_a_fight:
        play.do("combat.start", combatants=["adept", "boss"])
    tries = list(attempts(play, seats, seat))
    STATES[state](play)

    for op, args in tries:
        with suppress(Refusal):
            play.warnings(op, by=seat, **args)
            accepted.add((op, args.get("power")))

    assert {op for op, power in accepted if power != "moon-granted-wish"} - THE_PLAYERS_OWN <= {"limit.break"}
