"""A character who operates rolls Cybernetics against 3, and then Medicine against 5."""

import pytest

from d6table_rules.values.refusal import AgainstRules

OUTCOMES = [
    pytest.param("333, 33333", [3, 5], True, id="both succeed"),
    pytest.param("333, 23333", [3, 5], False, id="Medicine falls short"),
    pytest.param("233", [3], False, id="Cybernetics falls short"),
]


@pytest.fixture(autouse=True)
def _people(play):
    play.character("ann", money=100_000)
    play.character("doc", skills={"cybernetics": 3, "medicine": 5})


def operate(play, implant="nerve-amp", **args):
    return play.do("implant.install", **{"character": "ann", "implant": implant, "surgeon": "doc"} | args)


@pytest.mark.parametrize(("rolls", "difficulties", "works"), OUTCOMES)
@pytest.mark.parametrize(
    ("implant", "price"), [("nerve-amp", 25_000), ("civilian-arm", 31_500), ("crook-optics", 20_000)]
)
def test_fitting(play, implant, price, rolls, difficulties, works):
    operate(play, implant, rolls=rolls)

    ann = play["ann"]
    assert [entry["difficulty"] for entry in play.log("roll")] == difficulties
    assert ({each.disabled for each in (ann.implants | ann.parts).values()}, ann.money) == (
        {not works},
        100_000 - price,
    )


@pytest.mark.parametrize(("rolls", "difficulties", "works"), OUTCOMES)
def test_an_organ_is_repaired_by_surgery(play, rolls, difficulties, works):
    operate(play, surgeon=None, rolls="")
    play.set("ann", **{"implants__nerve-amp__disabled": True})

    play.do("implant.repair", character="doc", patient="ann", implant="nerve-amp", rolls=rolls)

    assert [entry["difficulty"] for entry in play.log("roll")] == difficulties
    assert play["ann"].implants["nerve-amp"].disabled != works


@pytest.mark.parametrize(
    ("args", "why"),
    [
        ({"character": "doc", "price": 0}, "operate on themselves"),
        ({"character": "doc", "surgeon": "ann", "price": 0}, "needs both Cybernetics and Medicine"),
        ({"implant": "muscle-lacing"}, "Only a clinic"),
        ({"implant": "standard-combat-borg"}, "Only a clinic"),
    ],
)
def test_what_a_surgeon_cannot_do(play, args, why):
    with pytest.raises(AgainstRules, match=why):
        operate(play, **args)


def test_an_operation_is_a_shift_of_work(play):
    operate(play)

    with pytest.raises(AgainstRules, match="another 8 hours"):
        operate(play, "brain-plug")


def test_anothers_surgeon_operates_with_the_gms_approval_and_may_spend_points_on_each_roll(play):
    ana, ben = play.join("Ana"), play.join("Ben")
    play.set("ann", owners=[ana])
    play.set("doc", owners=[ben])

    assert operate(play, by=ana, rolls="") == {"waiting": True}
    play.do("shop.approve", character="ann", purchase=next(iter(play["ann"].purchases)), rolls="233")
    play.answer("spend", by=ben, rolls="3, 23333")
    assert play["ann"].implants["nerve-amp"].disabled
    play.answer("spend", by=ben, rolls="3")

    assert (play["ann"].implants["nerve-amp"].disabled, play["doc"].character_points) == (False, 3)
