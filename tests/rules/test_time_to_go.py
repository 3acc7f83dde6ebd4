"""The clock goes on by itself once the prompt that stopped it is settled."""

import msgpack
import msgspec
import pytest

from d6table_rules.engine.timers import MONTH_ENDS
from d6table_rules.model.records import Clock, Prompt
from d6table_rules.values.bounded import DAY, MONTH
from d6table_rules.values.refusal import AgainstRules, Forbidden


def clock(play):
    return play.table.state.get(Clock, "clock")


@pytest.fixture
def ana(play):
    """Her addict has failed the first day's roll of a month."""
    ana = play.join("Ana")
    play.character("kim", owners=[ana], traits={"addiction": 2})
    play.do("clock.advance", months=1, rolls="1 1 2")
    assert (clock(play).now, play.state(ana)["clock"]["to_go"]) == (DAY, 29 * DAY)
    return ana


@pytest.mark.parametrize("how", ["answer", "skip"])
def test_a_month_takes_one_advance(play, ana, how):
    while play.prompt:
        play.answer("keep", by=ana, agreed=[]) if how == "answer" else play.do("prompt.skip", prompt=play.prompt.id)

    assert (clock(play).now, clock(play).to_go) == (MONTH, None)


def test_it_goes_on_when_the_one_it_waited_for_is_removed(play, ana):
    play.do("remove", target="kim")

    assert clock(play).now == MONTH


@pytest.mark.table
def test_the_time_passes_as_the_gms_and_asks_the_player_nothing(play, ana, monkeypatch):
    senders = []

    def bill(game):
        senders.append((game.seat.id, game.is_gm))
        game.warn("Someone else pays.")

    monkeypatch.setattr(MONTH_ENDS, "_live", {(): [bill]})
    play.character("zz-spy", npc=True, hidden=True)
    play.set("zz-spy", body_points=5)
    while play.prompt:
        play.answer("keep", by=ana, agreed=[])
        assert b"zz-spy" not in msgpack.packb(play.update(ana)).lower()
        assert {entry["by"] for entry in play.log()} <= {"Ana"}

    assert senders == [("gm", True)]


@pytest.mark.table
def test_undo_brings_back_the_prompt_and_the_time_to_go(play, ana):
    before = clock(play), play.prompt
    play.answer("keep", by=ana)
    assert clock(play).now > DAY

    play.do("undo")
    assert (clock(play), play.prompt) == before

    play.do("undo")
    assert clock(play) == Clock()


@pytest.mark.table
def test_it_is_stored_with_the_table(play, ana):
    (stored,) = msgpack.unpackb(play.table.snapshot())["records"]["clock"]

    assert msgspec.convert(stored, Clock).to_go == 29 * DAY


@pytest.mark.parametrize(("op", "args"), [("clock.cancel", {}), ("combat.start", {"combatants": ["kim"]})])
def test_the_gm_calls_it_off_and_the_prompt_stays(play, ana, op, args):
    with pytest.raises(Forbidden):
        play.do(op, by=ana, **args)
    assert play.warnings(op, **args) == ["The 29 days still to go on the clock will not pass."]

    play.do(op, **args)
    play.answer("keep", by=ana)

    assert clock(play).now == DAY
    with pytest.raises(AgainstRules, match="not waiting"):
        play.do("clock.cancel")


def test_a_second_advance_takes_its_place(play, ana):
    play.do("clock.advance", hours=1)

    assert (clock(play).now, clock(play).to_go, play.table.state.all(Prompt)) == (DAY + 3600, None, [])


def test_a_program_can_keep_the_clock_in_its_own_hands(play, ana):
    assert play.do("clock.advance", days=3, go_on=False, rolls="1 1 2") == {"now": 2 * DAY, "left": 2 * DAY}
    play.answer("keep", by=ana)

    assert clock(play).now == 2 * DAY
