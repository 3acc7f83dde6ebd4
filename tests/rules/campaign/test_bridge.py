"""What the modules share: stun, goods, build points, missions and petitions."""

import pytest

from d6table_rules.campaign.backgrounds.entries import LISTED as BACKGROUNDS
from d6table_rules.campaign.mutants.powers import MUTATIONS
from d6table_rules.campaign.robots.machines import PERKS
from d6table_rules.campaign.tricks.learning import LISTED as TRICKS
from d6table_rules.values.refusal import AgainstRules, NotFound


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    for module in ("tricks", "limit-break"):
        play.do("module.set", module=module)
    play.character("kim", owners=[seat], money=1_000)
    return seat


def page(play, collection):
    return play.state()["modules"][collection]["kim"]


def test_resisted_stun_costs_dice_as_wounds_do(play, ana):
    assert play.do("stun.deal", character="kim", boxes=5, rolls="4 5 3") == {"boxes": 3}
    assert play.ask("odds.check", character="kim", skill="strength")["dice"] == 2
    assert play.ask("odds.check", character="kim", dice="3D")["dice"] == 3


def test_stun_set_by_the_gm_knocks_out_and_fades(play, ana):
    play.set("bodies", kim__stun=10)
    assert "unconscious" in play["kim"].conditions

    play.do("clock.advance", hours=1)

    assert (page(play, "bodies")["stun"], play["kim"].body_points) == (9, 40)
    assert "unconscious" not in play["kim"].conditions


def test_rare_goods_are_the_gms_to_sell_at_their_index(play, ana):
    play.do("goods.set", item="handgun", availability=9, index=1.5)
    with pytest.raises(AgainstRules, match="availability 9"):
        play.do("shop.buy", by=ana, character="kim", item="handgun")

    play.do("shop.buy", character="kim", item="handgun")

    assert play["kim"].money == 400


def test_build_points_wait_while_their_modules_are_off(play, ana):
    play.do("character.advance", by=ana, character="kim", skill="search")
    play.do("module.set", module="tricks", on=False)
    with pytest.raises(AgainstRules, match="has 5"):
        play.do("character.advance", by=ana, character="kim", skill="search")
    play.do("session.start")
    play.do("session.end")

    assert page(play, "creations")["points"] == 21


def test_the_dead_earn_nothing_from_a_mission(play, ana):
    play.character("lee", owners=[ana])
    play.set("lee", wound_state="dead")

    assert play.do("mission.end", pay=100, points=3) == {"pay": {"kim": 100}, "points": {"kim": 3}}


def test_the_gm_approves_only_the_petition_they_read(play, ana):
    play.set("karma", kim__granted=3)
    play.do("combat.start", combatants=["kim"])
    play.do("limit.break", by=ana, character="kim")
    (read,) = play.state()["modules"]["petitions"]
    play.do("limit.break", by=ana, character="kim")

    with pytest.raises(NotFound):
        play.do("petition.approve", petition=read)


@pytest.mark.parametrize(
    ("module", "entries", "op", "args", "reasons"),
    [
        (
            "backgrounds",
            BACKGROUNDS,
            "background.take",
            {"background": "doctor"},
            {
                "Doctor": "Kim has Doctor already.",
                "Celebrity": "Kim has no room for another current background. Spread Thin makes room for one more.",
                "Spread Thin": "Needs 6 more Character Points.",
            },
        ),
        (
            "robots",
            PERKS,
            "robot.build",
            {"perks": ["small"]},
            {"Huge": "Huge and Small rule each other out.", "Lifelike": "Needs 5 more Character Points."},
        ),
        (
            "mutants",
            MUTATIONS,
            "mutation.build",
            {"powers": ["regeneration"]},
            {"Regeneration": "No more of it can be had.", "Otaku": "Needs 10 more mutation points."},
        ),
        ("tricks", TRICKS, "trick.learn", {"trick": "ready-for-anything"}, {"Sprinter": "Needs Running 6D."}),
    ],
)
def test_an_entry_is_faint_only_with_a_reason(play, module, entries, op, args, reasons):
    def listed(**who):
        return {row["cells"][0]: row for row in play.ask("module.panel", module=module, **who)["blocks"][-1]["rows"]}

    play.do("module.set", module=module)
    play.character("kim", owners=[play.join("Ana")])
    play.do(op, character="kim", **args)
    play.do("creation.open", character="kim", points=0)
    play.set("kim", character_points=0)

    rows = listed(character="kim")
    given = {each.name: rows[each.name].get("note", "").removeprefix(each.text).strip() for each in entries.values()}
    assert given.items() >= reasons.items()
    for name, row in rows.items():
        assert bool(row.get("faint")) == bool(given[name]) != bool(row.get("actions"))
    assert not any(row.get("faint") for row in listed().values())
