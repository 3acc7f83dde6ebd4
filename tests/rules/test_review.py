"""What the builder is shown is what Create makes."""

import random

import pytest

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.characters.pools import trained
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, Unconfirmed
from d6table_server.table.starter_scenes import CAST

STARTS = [{"template": id} for id in rulebook().templates] + [{"type": id} for id in rulebook().types]


def name_of(start):
    return next(iter(start.values()))


@pytest.fixture
def ana(play):
    return play.join("Ana")


def review(play, by, **args):
    return play.ask("character.review", by=by, name="New", **args)


def left(seen):
    return {each["name"]: each["left"] for each in seen["budgets"] + seen["kit_budgets"]}


def balanced(play, by, start, dice=None):
    """The start's choices, with its attribute dice all spent."""
    seen = review(play, by, **start)
    attributes = seen["choices"]["attributes"]
    for each in (dice or random.Random(0)).sample(sorted(attributes), left(seen)["Attribute dice"]):
        attributes[each] += 1
    return start | seen["choices"]


def one_change(draft, offers, dice):
    """A press in the builder, and whether the review had offered it as legal."""
    field = dice.choice(("weapons", "armor", "implants", "moves", "skill_dice", "traits", "fewer"))
    if field in ("weapons", "armor"):
        offer = dice.choice(offers[field])
        if field == "weapons":
            return {"weapons": [*draft["weapons"], offer["id"]]}, offer["allowed"]
        return {"armor": offer["id"], "no_armor": False}, offer["allowed"]
    if field in ("implants", "moves"):
        id = dice.choice(offers[field] or [None])
        # A light cyborg's implant takes an advantage's place, so the advantages go.
        return ({field: [*draft[field], id], "traits": {}} if id else {}), True
    if field == "skill_dice":
        offer = dice.choice(offers["skills"])
        return {field: draft[field] | {offer["id"]: offer["least"] + dice.randint(0, 2)}}, None
    if field == "traits":
        return {field: draft[field] | {dice.choice(sorted(rulebook().traits)): dice.randint(1, 2)}}, None
    kept = {id: spent for id, spent in draft["skill_dice"].items() if dice.random() < 0.7}
    return {"skill_dice": kept, "weapons": draft["weapons"][1:], "armor": None, "no_armor": True}, None


def assert_made_as_shown(play, by, draft, seen):
    assert play.warnings("character.create", by=by, name="New", **draft) == seen["warnings"]
    made = play[play.do("character.create", by=by, name="New", **draft)["id"]]
    chosen, skills = seen["choices"], rulebook().skills
    floors = {each["id"]: each["floor"] for each in seen["offers"]["skills"]}

    assert (made.type, made.attributes, made.traits) == (chosen["type"], chosen["attributes"], chosen["traits"])
    assert {id: trained(made, id, skills[id.partition(":")[0]]) for id in made.skills} == {
        id: floors[id] + spent for id, spent in draft["skill_dice"].items()
    }
    assert ([each.model for each in made.weapons.values()], made.armor) == (draft["weapons"], draft.get("armor"))
    assert list(made.moves) == draft["moves"]
    fitted = [each.model for each in made.implants.values()]
    assert all(fitted.count(id) >= draft["implants"].count(id) for id in draft["implants"] if id in rulebook().implants)
    for field in ("money", "debt"):
        has, shown = getattr(made, field), seen["finances"][field]
        assert has >= shown if seen["finances"][f"rolled_{field}"] else has == shown
    assert made.money == seen["money"]["left"] or seen["finances"]["rolled_money"]
    assert play.ask("sheet", by=by, character=made.id)["monthly"] == seen["finances"]["monthly"]
    play.do("remove", target=made.id)


@pytest.mark.parametrize("start", STARTS, ids=name_of)
def test_what_the_review_shows_is_what_create_makes(play, ana, start):
    dice = random.Random(name_of(start))
    draft = balanced(play, ana, start, dice)
    seen = review(play, ana, **draft)
    assert_made_as_shown(play, ana, draft, seen)

    for _ in range(25):
        change, offered = one_change(draft, seen["offers"], dice)
        after = review(play, ana, **draft | change)
        assert offered in (None, not after["problems"])
        if after["problems"]:
            with pytest.raises(AgainstRules) as refusal:
                play.do("character.create", by=ana, name="New", **draft | change)
            assert all(problem in str(refusal.value) for problem in after["problems"])
        else:
            draft, seen = draft | change, after
            assert min(*left(seen).values(), seen["money"]["left"]) >= 0
            assert_made_as_shown(play, ana, draft, seen)


@pytest.mark.parametrize("template", rulebook().templates)
def test_a_templates_choices_are_the_template_and_leave_nothing_to_warn_of(play, ana, template):
    seen = review(play, ana, template=template)

    assert (seen["problems"], seen["warnings"], set(left(seen).values())) == ([], [], {0})
    assert review(play, ana, template=template, **seen["choices"]) == seen


@pytest.mark.parametrize("start", STARTS, ids=name_of)
def test_nobody_is_overdrawn_after_their_first_month(play, ana, start):
    implants = {"implants": ["civilian-legs", "civilian-optics"]} if start == {"type": "light-cyborg"} else {}
    made = play.do("character.create", by=ana, name="New", **balanced(play, ana, start) | implants)["id"]

    play.do("clock.advance", months=1)

    assert play[made].money >= 0


@pytest.mark.parametrize(
    ("args", "warning"),
    [
        ({"template": "cop", "skill_dice": {}}, "Skill dice: 8 of 8 unspent"),
        ({"template": "cop", "traits": {"lucky": 1}}, "Free advantages: 1 of 2 unspent"),
        ({"template": "government-agent", "moves": ["flip"]}, "Moves: 4 of 5 unspent"),
        ({"template": "robot", "implants": ["comm-link", "recorder"]}, "Optic options: 4 of 4 unspent"),
        ({"template": "robot", "weapons": ["cyborg-pistol"] * 2}, "costs $1,000, and only $500 is left"),
    ],
)
def test_create_asks_before_anything_is_lost(play, ana, args, warning):
    with pytest.raises(Unconfirmed) as asked:
        play.do("character.create", by=ana, name="New", agreed=[], **args)

    assert [warning in each for each in asked.value.warnings] == [True]
    assert play.warnings("character.create", name="An NPC", **args) == []


def test_a_light_cyborg_is_offered_only_civilian_implants_that_fit(play, ana):
    def offered(*implants):
        return set(review(play, ana, type="light-cyborg", implants=implants)["offers"]["implants"])

    packages = {f"civilian-{each}" for each in ("arm", "legs", "optics", "audio")}
    assert offered() == {*packages, "artificial-organ", "standard-optic", "standard-aural"}
    assert offered("standard-optic") - offered() == {"camera", "computer-link", "light-amp", "magnification"}
    assert offered("civilian-arm", "civilian-arm") == set()


def test_money_does_not_buy_a_new_character_what_needs_the_gms_approval(play, ana):
    play.do("content.load", toml="[templates.heir]\nmoney = 100_000")

    seen = review(play, ana, template="heir", armor="orc")

    assert [each["id"] for each in seen["offers"]["armor"] if not each["allowed"]] == ["gasium-armor", "orc"]
    assert seen["problems"] == ["only the GM can give a new character ORC"]


@pytest.mark.parametrize(
    "args", [{"skills": {"dodge": 4}, "skill_dice": {"dodge": 1}}, {"armor": "leather", "no_armor": True}]
)
def test_arguments_that_contradict_each_other_are_refused(play, args):
    with pytest.raises(Invalid, match="not both"):
        play.do("character.create", name="New", **args)


def test_the_review_tells_of_a_modules_limit(play, ana):
    play.do("module.set", module="alternates", on=True)
    for _ in range(2):
        play.do("character.create", by=ana, name="New")

    assert ["at most two living" in each for each in review(play, ana)["problems"]] == [True]


@pytest.mark.table
def test_players_leave_the_gm_room_however_many_seats_they_take(play, monkeypatch):
    monkeypatch.setattr("d6table_rules.engine.game.MAX_THINGS", 5)
    monkeypatch.setattr("d6table_rules.engine.game.KEPT_FOR_THE_GM", 2)
    for _ in range(3):
        seat = play.join()
        play.do("character.create", by=seat, name="Junk")
        play.do("seat.remove", seat=seat)
    seat = play.join()

    with pytest.raises(Forbidden, match="the GM's"):
        play.do("character.create", by=seat, name="Junk")
    assert review(play, seat)["problems"]
    play.character("rich", owners=[seat], money=10**6)
    with pytest.raises(Forbidden, match="the GM's"):
        play.do("shop.buy", by=seat, character="rich", item="domestic-landmate", count=4)
    play.do("shop.buy", by=seat, character="rich", item="domestic-landmate", count=3)

    play.character("villain")
    play.do("landmate.create", model="guges")


def test_the_starter_raids_team_is_legal_and_can_pay_its_way(play):
    for op, args in CAST:
        play.do(op, **args)
    team = [args for op, args in CAST if op == "character.create" and not args.get("npc")]

    play.do("clock.advance", months=1)

    # Their weapons are issued by ESWAT, and not bought.
    assert [review(play, "gm", template=each["template"])["problems"] for each in team] == [[]] * 4
    assert all(play[each["id"]].money >= rulebook().templates[each["template"]].money for each in team)
