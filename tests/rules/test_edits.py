"""An edit costs its own size, and replays and reverts exactly, whatever was changed inside a record."""

import random

import msgspec
import pytest
from msgspec.structs import replace

from d6table_rules.engine.edits import (
    Edit,
    PlainEdit,
    apply_edit,
    checked_edit,
    edit_as_plain,
    edit_from_plain,
    revert_edit,
)
from d6table_rules.engine.state import Draft, State
from d6table_rules.model.map import Wall
from d6table_rules.model.records import Character, House, Map
from d6table_rules.values.refusal import Invalid

encode = msgspec.msgpack.encode


def wall(number, points=2):
    return Wall(tuple((float(number % 100), float(each)) for each in range(points)), "door")


def walled(count):
    return Map(width=100.0, height=100.0, walls={f"w{number}": wall(number) for number in range(count)})


def edit_between(before, after):
    """As it comes back from the store."""
    draft = Draft(State([before]))
    draft.put(after.copy())
    (difference,) = draft.differences()
    return msgspec.msgpack.decode(encode(checked_edit(difference)), type=Edit)


def result_of(make, edit, record):
    draft = Draft(State([record]))
    make(draft, edit)
    return draft.get(type(record), record.id)


def test_opening_one_door_of_many_stores_one_wall_and_shares_the_others():
    before = walled(20_000)
    edit = edit_between(before, replace(before, walls={**before.walls, "w77": replace(wall(77), open=True)}))
    assert len(encode(edit)) < 200
    opened = result_of(apply_edit, edit, before)
    shut = result_of(revert_edit, edit, opened)
    assert opened.walls["w77"].open
    assert shut == before
    for record in (opened, shut):
        assert [id for id, each in record.walls.items() if each is not before.walls[id]] == ["w77"]


def changed_at_random(walls, chance):
    entries = list(walls.items())
    for _ in range(chance.choice([1, 1, 2, 5, 30])):
        at, number = chance.randrange(len(entries)), chance.randrange(10**9)
        id, old = entries[at]
        cut = chance.randrange(len(old.points))
        match chance.randrange(7):
            case 0:
                entries.insert(chance.choice([at, len(entries)]), (f"n{number}", wall(number, chance.choice([2, 40]))))
            case 1:
                del entries[at]
            case 2:
                entries[at] = id, replace(old, open=not old.open)
            case 3:
                entries[at] = id, replace(old, points=(*old.points[:cut], (1.5, 2.5), *old.points[cut:]))
            case 4:
                entries[at] = (
                    id,
                    replace(old, points=(*old.points[:cut], (0.5, number / 10**8), *old.points[cut + 1 :])),
                )
            case 5:
                entries[at] = id, wall(number, 40)
            case 6 if chance.random() < 0.2:
                entries.append(entries.pop(at))
    return dict(entries)


@pytest.mark.parametrize("seed", range(5))
def test_any_edit_replays_and_reverts_byte_for_byte_also_after_an_export(seed):
    chance, before, nested = random.Random(seed), walled(60), 0
    for step in range(80):
        after = replace(before, walls=changed_at_random(before.walls, chance), width=step + 1.0)
        if after.walls == before.walls:
            continue
        edit = edit_between(before, after)
        exported = msgspec.json.decode(msgspec.json.encode(edit_as_plain(edit)), type=PlainEdit)
        assert encode(edit_from_plain(exported)) == encode(edit)
        assert encode(result_of(apply_edit, edit, before)) == encode(after)
        assert encode(result_of(revert_edit, edit, after)) == encode(before)
        before, nested = after, nested + bool(edit.nested)
    assert nested > 50


@pytest.mark.parametrize(
    ("more", "cause"),
    [({"item7": 0}, "must be a whole number"), ({"Not an id": 1}, "cannot have"), ({"a": 1, "b": 1}, "200 at most")],
)
def test_what_is_inside_a_large_field_is_still_held_to_its_bounds(more, cause):
    gear = {f"item{number}": 1 for number in range(199)}
    before = Character(id="ana", name="Ana", attributes={}, body_points=9, max_body_points=9, gear=gear)
    assert len(encode(edit_between(before, replace(before, gear=gear | {"rope": 1})))) < 60
    with pytest.raises(Invalid, match=cause):
        edit_between(before, replace(before, gear=gear | more))


def test_reverting_leaves_alone_what_a_later_change_has_removed_or_moved():
    before = replace(walled(20), walls={id: wall(1, 40) for id in "abc"})
    moved = replace(wall(1, 40), points=(*wall(1, 39).points, (9.0, 9.0)))
    edit = edit_between(before, replace(before, walls=dict.fromkeys("abc", moved)))
    later = replace(before, walls={"b": wall(2, 40), "c": moved})
    assert result_of(revert_edit, edit, later).walls == {"b": wall(2, 40), "c": wall(1, 40)}


def test_an_edit_that_holds_a_large_field_whole_as_in_format_1_replays_and_reverts():
    before, after = walled(50), walled(51)
    stored = encode(["map", "map", {"walls": before.walls}, {"walls": after.walls}])
    edit = msgspec.msgpack.decode(stored, type=Edit)
    assert result_of(apply_edit, edit, before) == after
    assert result_of(revert_edit, edit, after) == before


def test_a_small_change_to_much_house_content_is_a_small_edit(play):
    play.do(
        "content.load", toml="".join(f'[gear.g{number}]\nname = "{"x" * 150}"\ncost = 1\n' for number in range(300))
    )

    house = play.table.state.get(House, "house")
    play.do("content.load", toml="[gear.g7]\ncost = 2\n")
    assert len(encode(edit_between(house, play.table.state.get(House, "house")))) < 500
