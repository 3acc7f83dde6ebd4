import random

import pytest

from d6table_rules.model.records import Character, Clock, Landmate
from d6table_rules.values.refusal import Forbidden, Invalid
from support.play import Play


def busy_table(seed):
    """Everything that the clock drives, all going at once."""
    play, choose = Play(seed), random.Random(seed)
    play.character("doc", skills={"medicine": 9})
    play.do("landmate.create", id="suit", model="guges")
    for number in range(6):
        id = play.character(
            f"c{number}",
            type=choose.choice(["human", "bioroid", "full-cyborg"]),
            traits=dict(choose.sample([("addiction", 2), ("debt", 1), ("resources", 2), ("injury", 1)], 2)),
            armor=choose.choice([None, "gasium-armor"]),
            job="police-swat",
        )
        play.do("clock.advance", minutes=choose.randrange(1, 600))
        play.do("distance.set", first=id, second="suit", metres=choose.choice([1, 9, 9]))
    for number in range(6):
        id = f"c{number}"
        play.do("character.update", character=id, rest=choose.choice(["resting", "active", "twice-as-long"]))
        play.do("condition.add", character=id, condition=choose.choice(["cut-off", "afraid"]), seconds=1_500_000)
        play.set(id, body_points=choose.choice([0, 3, 12, 25, 40]))
    play.set("c0", body_points=5)
    play.do("heal.medical_bay", character="doc", patient="c0")
    play.set("suit", status="exploding")
    return play


@pytest.mark.parametrize("seed", range(12))
def test_a_month_at_once_is_a_month_day_by_day(seed):
    choose = random.Random(seed)
    cuts = sorted(choose.sample(range(1, 30 * 86_400), 10))
    uneven = [end - start for start, end in zip([0, *cuts], [*cuts, 30 * 86_400], strict=True)]
    outcomes = []

    for steps in ([30 * 86_400], [86_400] * 30, uneven):
        play, log = busy_table(seed), []
        for seconds in steps:
            play.do("clock.advance", seconds=seconds)
            log += [(entry["text"], entry.get("faces")) for entry in play.log() if entry["kind"] != "clock"]
        outcomes.append(([play.table.state.all(kind) for kind in (Character, Landmate, Clock)], log))

    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert len(outcomes[0][1]) > 5


def test_what_an_event_sets_going_for_another_runs_out_in_the_same_step(play):
    play.character("holder", traits={"injury": 1}, skills={"martial-arts": 3})
    play.character("held")
    play.do("condition.add", character="held", condition="held")
    play.set("held", held_by="holder", due__struggle=5)

    play.do("clock.advance", days=1, rolls="3 3, 1 6, 1 1; 3 3, 3")

    assert play["holder"].conditions == {}


def test_units_add_up_and_a_month_is_thirty_days(play):
    assert play.do("clock.advance", months=1, days=1, hours=1, minutes=1, seconds=1) == {"now": 2_682_061, "left": 0}


@pytest.mark.parametrize("step", [{}, {"days": 367}])
def test_a_step_is_a_second_to_a_year(play, step):
    with pytest.raises(Invalid, match="366 days"):
        play.do("clock.advance", **step)


def test_only_the_gm_moves_it(play):
    with pytest.raises(Forbidden):
        play.do("clock.advance", by=play.join(), days=1)


def test_advancing_again_settles_the_choice_it_stopped_for(play):
    play.character("ann", owners=[play.join()], traits={"addiction": 2})
    assert play.do("clock.advance", hours=30, rolls="2 2, 2")["left"] == 6 * 3600

    assert play.do("clock.advance", hours=6, rolls="") == {"now": 30 * 3600, "left": 0}

    assert (play.prompt, play["ann"].character_points) == (None, 5)
