"""Whatever is wrong with a value, its sender gets a plain sentence, and a program gets the field."""

import json
import math
from functools import partial

import msgspec
import pytest
from msgspec import Raw, inspect

from d6table_protocol.messages import Command
from d6table_rules.engine.pages import module_kinds
from d6table_rules.gm.house import ENTRY_TYPES
from d6table_rules.model.records import Character, Clock, Combat, Cover, Landmate, Options
from d6table_rules.values.bounded import as_id
from d6table_rules.values.labels import label
from d6table_rules.values.refusal import Forbidden, Invalid
from d6table_rules.values.validation import WrongValue
from d6table_server.table.registry import QUERIES
from support.chaos import BOOK, SHAPES, Chaos, staged
from support.wording import jargon_in

ODD = (
    *(None, True, -(10**13), 10**13, 0.5, math.nan, math.inf, "", " ", "Odd Name!", "x" * 70_000, b"bytes"),
    *([], [[]], [-1], ["Odd Name!"], ["x"] * 500, [{"odd": 1}], {"Odd Name!": 1}, {"strength": "x"}, {"target": 1}),
)


@pytest.fixture(scope="module")
def chaos():
    return Chaos(*staged(0, modules=True), 0)


def fits(value, kind):
    try:
        msgspec.msgpack.decode(msgspec.msgpack.encode(value), type=kind)
    except msgspec.ValidationError:
        return False
    return True


def sound_args(chaos, op):
    required = [field for field in SHAPES[op].fields if field.required]
    args = {field.name: chaos.value(field.name, field.type) for field in required}
    return args | {name: "0" * 64 for name in ("hash", "entropy", "knock") if name in args}


@pytest.mark.parametrize("op", BOOK)
def test_every_argument_wrong_missing_or_unknown(chaos, op):
    sound, kind = sound_args(chaos, op), BOOK[op].args
    assert fits(sound, kind)
    table, seat = chaos.play.table, chaos.play.seat("gm")
    send = table.query if op in QUERIES else partial(table.command, at=0)
    spoilt = [(field.name, sound | {field.name: odd}) for field in SHAPES[op].fields for odd in ODD]
    spoilt += [(name, {key: each for key, each in sound.items() if key != name}) for name in sound]
    spoilt += [("no_such_thing", sound | {"no_such_thing": 1})]

    for name, args in spoilt:
        if not fits(args, kind):
            with pytest.raises(WrongValue) as refused:
                send(seat, Command("spoilt", op, Raw(msgspec.msgpack.encode(args))))
            message = str(refused.value)
            assert refused.value.field.partition(".")[0] == name
            assert label(name) in message
            assert (jargon_in(message), len(message) < 250) == ([], True), message


@pytest.mark.parametrize(
    ("op", "args", "field", "message"),
    [
        ("roll", {"difficulty": 0}, "difficulty", "Difficulty must be a whole number from 1 to 100."),
        ("roll", {"faces": [1, 7]}, "faces.1", "Entry 2 in Typed faces must be a whole number from 1 to 6."),
        ("roll", {"visibility": "me"}, "visibility", "Visibility must be blind, gm or public."),
        ("roll", {"dificulty": 2}, "dificulty", "Dificulty does not belong here. The nearest is Difficulty."),
        ("encounter.save", {"things": []}, "name", "Name is missing."),
        ("chat", {"text": " "}, "text", "Text must be text of up to 4,000 characters, and not blank."),
        (
            "character.create",
            {"name": "Ann", "skills": {"dodge": 101}},
            "skills.dodge",
            "Dodge in Skills must be a whole number from 0 to 100.",
        ),
    ],
)
@pytest.mark.table
def test_a_command_and_its_preview_are_refused_in_the_same_words(play, op, args, field, message):
    for send in (play.do, play.warnings):
        with pytest.raises(WrongValue) as refused:
            send(op, **args)
        assert (refused.value.field, str(refused.value)) == (field, message)


def numbers_in(shape, where):
    """Each number anywhere in a type, with the path to it."""
    if isinstance(shape, inspect.IntType | inspect.FloatType):
        yield where, shape
    elif isinstance(shape, inspect.StructType):
        for field in shape.fields:
            yield from numbers_in(field.type, f"{where}.{field.name}")
    else:
        for part in msgspec.structs.astuple(shape):
            for each in part if isinstance(part, tuple) else [part]:
                if isinstance(each, inspect.Type):
                    yield from numbers_in(each, where)


def test_every_number_that_can_be_sent_overridden_or_loaded_has_both_bounds():
    kinds = Character, Landmate, Cover, Combat, Options, Clock, *module_kinds().values(), *ENTRY_TYPES.values()
    shapes = SHAPES | {kind.__name__: inspect.type_info(kind) for kind in kinds}
    numbers = [found for name, shape in shapes.items() for found in numbers_in(shape, name)]

    assert "Character.tally.dodge.throw.regular" in dict(numbers)
    assert [where for where, each in numbers if each.le is None or (each.ge is None and each.gt is None)] == []


def test_a_rule_that_would_pass_a_limit_says_which(play):
    play.set(play.character("ann"), character_points=10**6)
    play.do("session.start")

    for send in (play.do, play.warnings):
        with pytest.raises(Invalid, match=r"past a limit\. Character points must be a whole number from 0 to 1,000,"):
            send("session.end", awards={"ann": 5})


def test_what_only_the_gm_may_do_is_not_named_by_its_op(play):
    with pytest.raises(Forbidden, match=r"^Only the GM may do that\.$"):
        play.do("combat.end", by=play.join())


def test_a_character_file_with_any_field_spoilt_names_it(play):
    play.character("ann", template="cyborg-mercenary")
    file = json.loads(play.ask("character.export", character="ann")["json"])
    kind = type(play["ann"])

    for field in inspect.type_info(kind).fields:
        for odd in (-(10**13), "Odd Name!" * 500, [[]], {"Odd Name!": 1}):
            if not fits(character := file["character"] | {field.name: odd}, kind):
                with pytest.raises(WrongValue) as refused:
                    play.do("character.import", json=json.dumps(file | {"character": character}))
                assert label(field.name) in str(refused.value)
                assert jargon_in(str(refused.value)) == []


def test_a_character_file_edited_by_hand_means_the_same(play):
    play.character("ann", template="cyborg-mercenary")
    text = play.ask("character.export", character="ann")["json"]
    edited = text.replace('"full-cyborg"', '" Full Cyborg"').replace('"body_points": 40', '"Body Points": "40"')
    assert edited.count("Full Cyborg") == edited.count('"40"') == 1

    clean, other = (play[play.do("character.import", json=each)["id"]] for each in (text, edited))

    assert msgspec.structs.replace(other, id=clean.id) == clean
    with pytest.raises(Invalid, match="damaged at line 3"):
        play.do("character.import", json=text.replace('"character":', "character:"))


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"d6table_character": "1"}', '{"d6table_character": 1', "[" * 9000])
def test_a_file_of_another_kind_is_called_that(play, text):
    with pytest.raises(Invalid, match=r"^That is not a character file"):
        play.do("character.import", json=text)


@pytest.mark.parametrize(
    ("text", "id"),
    [("São Paulo", "sao-paulo"), (" Łódź ", "lodz"), ("St. John's", "st-johns"), ("Gießen", "giessen"), ("a_b", "a-b")],
)
def test_a_name_as_people_type_it_becomes_an_id(text, id):
    assert as_id(text, "place") == id


@pytest.mark.parametrize("text", ["", "東京", "East 東京", "x" * 65])
def test_a_name_with_no_id_is_refused_rather_than_cut(text):
    with pytest.raises(Invalid, match="Write the place with up to 64 Latin letters"):
        as_id(text, "place")
