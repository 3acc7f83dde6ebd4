"""A cache's inputs hold all that its result depends on. `conftest.py` compares every result with a fresh one."""

import pytest

from d6table_rules.engine.caches import Cache
from d6table_rules.engine.game import Game
from d6table_rules.model.records import Character, Landmate, Options
from d6table_rules.values.copies import replace
from d6table_rules.values.refusal import Refusal
from support.play import RulesPlay

GET = Cache.get
"""As it is before `conftest.py` wraps it."""
SHOT = {"attacker": "shooter", "weapon": "handgun", "distance": 8}


@pytest.fixture
def play():
    """Ann and her suit are as new. Bea and hers differ from them in all that a roll or a blow might read."""
    play = RulesPlay()
    play.character("shooter", template="cop")
    play.character("ann", template="cop")
    play.character("bea", template="cyborg-mercenary", money=10**7, traits={"clumsy": 1})
    play.do("landmate.create", id="new", model="guges")
    play.do("landmate.create", id="old", model="guges")
    play.set("old", hit_points=3, armor_value=2, status="disabled", thresholds=[999, 998, 997])
    play.do("damage", target="bea", amount=play["bea"].armor_value + play["bea"].body_points - 3)
    play.do("condition.add", character="bea", condition="dazed")
    play.set("bea", gear={"first-aid-kit": 1}, used={"missed-treatments": 1})
    return play


def ask_everything(play):
    answered = 0
    for op, args in [
        ("sheet", {"character": "ann"}),
        ("odds.check", {"character": "ann", "skill": "dodge"}),
        ("odds.attack", {**SHOT, "target": "ann"}),
        ("odds.attack", {**SHOT, "target": "new"}),
    ]:
        try:
            answered += bool(play.ask(op, **args))
        except Refusal:
            continue
    assert answered


def with_each_field_of(play, kind, id, other):
    records = play.table.state.maps[kind]
    first = records[id] = records.get(id) or kind()
    ask_everything(play)
    for field in set(kind.__struct_fields__) - {"id"}:
        if (value := getattr(other, field)) != getattr(first, field):
            records[id] = replace(first, **{field: value})
            ask_everything(play)
    records[id] = first


@pytest.mark.parametrize("aboard", [False, True])
def test_no_field_changes_a_result_without_changing_its_inputs(play, aboard):
    if aboard:
        play.do("landmate.board", character="ann", landmate="new")
    state = play.table.state
    with_each_field_of(play, Character, "ann", state.get(Character, "bea"))
    with_each_field_of(play, Landmate, "new", state.get(Landmate, "old"))
    with_each_field_of(play, Options, "options", Options(**dict.fromkeys(Options.__struct_fields__[1:], True)))


def test_tables_with_different_house_content_share_nothing():
    names = []
    for name in "Ducking", "Weaving":
        play = RulesPlay()
        play.character("ann", template="cop")
        play.do("content.load", toml=f'[skills.dodge]\nname = "{name}"\nattribute = "dexterity"\n')
        names.append(play.ask("sheet", character="ann")["pools"]["dodge"]["name"])

    assert names == ["Ducking", "Weaving"]


def test_a_cache_works_a_result_out_once_and_forgets_it_when_full():
    play, cache, worked = RulesPlay(), Cache(100), []
    game = Game(play.table.state, play.seat("gm"), play.table.chance)
    for inputs in "a", "a", "b" * 200, "c", "a":
        GET(cache, game, inputs, lambda inputs=inputs: worked.append(inputs[0]) or inputs)

    assert worked == ["a", "b", "c", "a"]
