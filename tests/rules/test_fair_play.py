"""Nobody gets what they have not paid for, acts out of turn, or learns what is not theirs to know."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid

GUNS = ["handgun", "handgun", "handgun"]
KIT = {"template": "medtech", "attributes": {"instincts": 5}, "money": 10_000}


@pytest.fixture
def ana(play):
    seat = play.join("Ana")
    play.character("hero", owners=[seat], weapons=GUNS, reactions="ask", **KIT)
    play.character("thug", npc=True, weapons=["handgun"])
    return seat


@pytest.fixture
def fight(play, ana):
    play.do("combat.start", combatants=["hero", "thug"])


@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("attack", {"attacker": "hero", "target": "thug", "bonus": 1}),
        ("roll", {"character": "hero", "skill": "dodge", "bonus": 1}),
        ("roll", {"character": "hero", "skill": "dodge", "boosts": 1}),
        ("roll.opposed", {"character": "hero", "skill": "stealth", "rival": "thug", "rival_situation": ["darkness"]}),
    ],
)
def test_a_player_cannot_rule_in_their_own_favour(play, ana, op, args):
    with pytest.raises(Forbidden, match="Only the GM"):
        play.do(op, by=ana, **args)
    play.do(op, **args)


@pytest.mark.usefixtures("fight")
@pytest.mark.parametrize(
    ("op", "args"),
    [
        ("heal.first_aid", {"patient": "hero"}),
        ("heal.medical_bay", {"patient": "hero"}),
        ("landmate.repair", {"landmate": "suit"}),
        ("gear.give", {"to": "hero", "money": 1}),
    ],
)
def test_a_character_outside_a_fight_cannot_reach_into_it(play, ana, op, args):
    play.character("spare", owners=[ana], **KIT)
    play.do("landmate.create", id="suit", model="guges")
    play.set("suit", pilot="hero", hit_points=10)
    play.set("hero", body_points=15)
    with pytest.raises(AgainstRules, match="fight"):
        play.do(op, by=ana, character="spare", **args)


@pytest.mark.usefixtures("fight")
def test_nobody_slips_out_of_an_exchange(play, ana):
    play.do("combat.hold", character="hero")
    play.do("attack", attacker="thug", target="hero", weapon="handgun")
    with pytest.raises(AgainstRules, match="waiting on a prompt"):
        play.do("combat.step_in", by=ana, character="hero")


@pytest.mark.usefixtures("fight")
def test_failed_acrobatics_cannot_be_outrun(play, ana):
    play.do("combat.tumble", by=ana, character="hero", helps="attack", rolls="222")
    with pytest.raises(AgainstRules, match="waiting on a prompt"):
        play.do("attack", by=ana, attacker="hero", target="thug")


@pytest.mark.usefixtures("fight")
def test_a_second_gun_is_in_the_off_hand_and_there_is_no_third(play, ana):
    play.do("character.update", character="hero", points_prompt="never")
    play.do("attack", attacker="hero", target="thug", weapon="handgun", actions=3, rolls="2")
    play.do("combat.next")
    play.do("combat.next")
    play.do("attack", attacker="hero", target="thug", weapon="handgun-2", rolls="")
    assert play.modifiers("attack") == {"Multiple actions": -2, "Off hand": -1}
    with pytest.raises(AgainstRules, match="each hand"):
        play.do("attack", attacker="hero", target="thug", weapon="handgun-3")


def test_a_medical_bay_holds_its_patient_and_a_hit_ends_the_stay(play, ana):
    play.set("thug", body_points=15)
    with pytest.raises(AgainstRules, match="speak for themselves"):
        play.do("heal.medical_bay", by=ana, character="hero", patient="thug")
    play.do("heal.medical_bay", character="hero", patient="thug", rolls="5 5, 1111")
    with pytest.raises(AgainstRules, match="cannot act"):
        play.do("attack", attacker="thug", target="hero")

    play.do("damage", target="thug", amount=1)
    play.do("clock.advance", hours=5)
    assert play["thug"].body_points == 14


def test_a_player_makes_only_so_many_characters(play, ana):
    ids = [play.do("character.create", by=ana, name="Spare", template="cop")["id"] for _ in range(20)]
    play.do("character.release", by=ana, character=ids[0])
    with pytest.raises(AgainstRules, match="20 characters"):
        play.do("character.create", by=ana, name="Spare", template="cop")
    play.do("remove", target=ids[0])
    play.do("character.create", by=ana, name="Spare", template="cop")


def test_a_mistyped_skill_is_listed_with_the_other_problems(play, ana):
    review = play.ask("character.review", by=ana, name="X", skills={"dodje": 4}, attributes={"strength": 4})
    assert len(review["problems"]) == 2
    assert "Did you mean 'dodge'" in review["problems"][0]


def test_a_roll_the_player_does_not_see_leaves_their_check_open(play, ana):
    check = play.do("roll", by=ana, character="hero", skill="dodge")["check"]
    play.do("roll", character="hero", skill="search", visibility="blind")
    play.do("roll.opposed", character="thug", skill="stealth", rival="hero", secret=True)
    play.do("roll.spend", by=ana, character="hero", check=check)
    assert play["hero"].character_points == 4


@pytest.mark.parametrize(
    ("skill", "against"),
    [("stealth", "Search"), ("profile", "Willpower"), ("con", "Willpower"), ("bargain", "Bargain")],
)
def test_an_opposed_skill_meets_the_one_the_catalogue_names(play, ana, skill, against):
    play.do("roll.opposed", character="hero", skill=skill, rival="thug")
    assert play.log("roll")[1]["text"].startswith(f"Thug rolls {against}")


@pytest.mark.parametrize(
    ("args", "difficulty"),
    [
        ({"skill": "weapons-tech", "task": "repair", "gear": "heavy-cyborg-rifle"}, 5),
        ({"skill": "jury-rig", "task": "free-a-stuck-elevator"}, 4),
        ({"skill": "lifting", "pounds": 100}, 4),
    ],
)
def test_the_gm_asks_for_a_roll_by_the_books_tables(play, ana, args, difficulty):
    play.do("roll.request", **args)
    assert f"against {difficulty + 1}." in play.prompt.text, "one more, for being unskilled"


def test_luck_serves_a_reaction_too(play, ana):
    play.set("hero", traits={"lucky": 1}, character_points=0)
    play.do("attack", attacker="thug", target="hero", weapon="handgun")
    play.answer("dodge", lucky=True, rolls="3 3 3, 3, 3; 2 2 2")
    assert play.log("roll")[0]["successes"] == 5


def test_a_misspelt_tag_in_a_condition_is_refused(play, ana):
    with pytest.raises(Invalid, match="Did you mean 'dexterity'"):
        play.do("condition.add", character="hero", condition="slow", modifiers=[{"when": ["Dexterity"], "dice": -1}])


@pytest.mark.parametrize(("scale", "rolls", "amount"), [("car", "6666666, 55", 32), ("small", "1111111 11", 9)])
def test_a_blast_is_of_character_scale(play, scale, rolls, amount):
    play.character("target", scale=scale, body_points=1000)
    play.do("explosive.detonate", explosive="grenade", targets={"target": 0}, rolls=rolls)
    assert play.log("damage")[0]["amount"] == amount


@pytest.mark.parametrize("ending", [("combat.end", {}), ("damage", {"target": "thug", "amount": 50})])
@pytest.mark.usefixtures("fight")
def test_a_hold_ends_with_the_fight_or_the_holder(play, ana, ending):
    play.do("condition.add", character="hero", condition="held")
    play.set("hero", held_by="thug")
    play.do(ending[0], **ending[1])
    play.do("attack", by=ana, attacker="hero", target="thug")
    assert "held" not in play["hero"].conditions


def test_a_failed_try_is_not_free_to_repeat(play, ana):
    play.set("hero", traits={"phobia": 1}, character_points=0)
    for op, args in (("trait.resist", {"trait": "phobia"}), ("weapon.modify", {"weapon": "handgun"})):
        play.do(op, character="hero", **args, faces=[2, 2, 2])
        with pytest.raises(AgainstRules, match=r"afraid|at work"):
            play.do(op, by=ana, character="hero", **args)


def test_a_hidden_shooters_baton_round_shows_only_what_it_did(play, ana):
    play.set("thug", hidden=True, weapons__handgun__loaded="baton-rounds")
    play.do("attack", attacker="thug", target="hero", weapon="handgun", faces=[5, 5, 5])
    assert {entry["kind"] for entry in play.log(seat=ana)} <= {"condition"}


def test_odds_do_not_show_an_npcs_secret_modifiers(play, ana):
    cloak = [{"source": "Cloak", "when": ["shot-at"], "difficulty": 3}]
    play.do("condition.add", character="thug", condition="shimmering", modifiers=cloak)
    assert play.ask("odds.attack", by=ana, attacker="hero", target="thug", weapon="handgun")["difficulty"] == 3


def test_a_squad_starts_a_fight_by_its_id(play):
    play.do("squad.create", id="cell", name="Gunman", count=3)
    play.do("combat.start", combatants=["cell"])
    assert sorted(play.state()["combat"]["order"]) == ["cell-1", "cell-2", "cell-3"]
