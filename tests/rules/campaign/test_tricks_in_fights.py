"""Tricks that change a shot or a blast, and those that are sustained."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid


@pytest.fixture(autouse=True)
def scene(play):
    play.do("module.set", module="tricks")
    play.character("x", npc=True, weapons=["handgun", "submachine-gun"], skills={"firearms": 4, "willpower": 3})
    play.character("y", npc=True, weapons=["handgun"], skills={"firearms": 4, "willpower": 5})


def kim(play, *tricks, weapons=("handgun",), attributes=None, **skills):
    """A player's, who is never asked about karma."""
    seat = play.join("Ana")
    skills = {id.replace("_", "-"): dice for id, dice in skills.items()}
    play.character("kim", owners=[seat], weapons=weapons, skills=skills, attributes=attributes or {})
    play.set("kim", points_prompt="never")
    play.set("tricks", kim__known=tricks)
    return seat


def use(play, trick, **args):
    play.do("trick.use", character="kim", trick=trick, **args)


def sustain(play, effect, **args):
    play.do("sustain.set", character="kim", effect=effect, **args)


def attack(play, attacker="kim", target="x", weapon="handgun", **args):
    play.do("attack", attacker=attacker, target=target, weapon=weapon, **args)


def harder_by(play):
    play.do("roll", character="kim", skill="strength", difficulty=1)
    return play.log("roll")[0]["difficulty"] - 1


class TestShots:
    def test_a_trick_shot_gives_up_four_of_seven_dice_for_six_armor_value(self, play):
        kim(play, "trick-shot:firearms", firearms=7)
        play.set("x", armor_value=22)
        use(play, "trick-shot", dice=4)
        attack(play, rolls="333, 5555")

        assert (play.modifiers("attack"), play["x"].body_points) == ({"Trick Shot": -4}, 40 - (20 - 16))

    def test_or_for_two_of_a_dodges_successes(self, play):
        kim(play, "trick-shot:firearms", firearms=7)
        play.set("x", skills__dodge=3, reactions="auto")
        use(play, "trick-shot", dice=4, option="dodge")
        attack(play, rolls="333332, 333, 2222")

        assert (play.log("attack")[0]["difficulty"], play["x"].body_points) == (3, 32)

    def test_a_die_must_be_left_after_chi(self, play):
        kim(play, "trick-shot:firearms", firearms=7)
        use(play, "trick-shot", dice=8)
        with pytest.raises(AgainstRules, match="leaves none"):
            attack(play)
        attack(play, chi=True, rolls="222222")

        assert play.modifiers("attack") == {"Chi": 7, "Trick Shot": -8}

    def test_dice_that_bought_successes_cannot_be_given_up_too(self, play):
        kim(play, "trick-shot:firearms", "buying-successes:firearms", firearms=9)
        use(play, "trick-shot", dice=8)
        use(play, "buying-successes")
        with pytest.raises(AgainstRules, match="bought"):
            attack(play)

    @pytest.mark.parametrize(
        ("body", "status"), [("3 2 1", "destroyed"), ("4 2 1", "exploding"), ("4 4 1", "operational")]
    )
    def test_a_fuel_tank_shot_with_four_dice_and_an_effect_of_two(self, play, body, status):
        kim(play, "explode-vehicle:firearms", firearms=9)
        play.do("landmate.create", id="car", model="car")
        play.set("car", armor_value=0, max_hit_points=500)
        play.set("kim", scale="car")
        use(play, "explode-vehicle", dice=4)
        attack(play, target="car", rolls=f"33333, 222222, {body}" + (", 22222" if status == "destroyed" else ""))

        assert (play["car"].status, play["car"].explodes_at) == (status, 20 if status == "exploding" else None)

    def test_the_tank_is_safe_if_nothing_gets_through_and_the_gm_sets_its_body(self, play):
        kim(play, "explode-vehicle:firearms", firearms=9)
        play.do("landmate.create", id="car", model="car")
        play.do("vehicle.set", landmate="car", body=5)
        play.set("kim", scale="car")
        for armor, body in ((50, ""), (0, "44222")):
            play.set("car", armor_value=armor, max_hit_points=500)
            use(play, "explode-vehicle", dice=4)
            attack(play, target="car", rolls=f"33333, 222222, {body}")

            assert play["car"].status == "operational"

    @pytest.mark.parametrize(("weapons", "left"), [(["knife", "knife"], 28), (["knife"], 32)])
    def test_a_blade_flurry_takes_two_knives(self, play, weapons, left):
        kim(play, "blade-flurry", weapons=weapons, melee_weapons=6, attributes={"dexterity": 5})
        attack(play, weapon="knife", rolls="332222, 222")

        assert play["x"].body_points == left


class TestBlasts:
    @pytest.mark.parametrize(("option", "more", "amount"), [("power", "", 14 + 8), ("dice", "555", 14 + 15)])
    def test_an_expert_adds_to_the_next_blast_at_one_structure(self, play, option, more, amount):
        kim(play, "explosive-expert", demolitions=6)
        play.do("cover.create", id="door", model=next(iter(play.table.state.in_force.cover)))
        with pytest.raises(Invalid, match="cover as its target"):
            use(play, "explosive-expert", target="x")
        use(play, "explosive-expert", target="door", option=option, rolls="61 61 61 61 5 2")

        amounts = []
        for faces in ("2222222" + more, "2222222"):
            play.do("explosive.detonate", explosive="grenade", targets={"door": 0}, rolls=faces)
            amounts.append(play.log("damage")[0]["amount"])
        assert amounts == [amount, 14]

    @pytest.mark.parametrize(("option", "more"), [("power", 8), ("dice", 3 * 3.5)])
    def test_the_gm_s_odds_count_an_expert_s_placing(self, play, option, more):
        kim(play, "explosive-expert", demolitions=6)
        play.set("kim", gear__grenade=1)
        play.do("cover.create", id="door", model="metal-door")
        play.set("door", max_body_points=500, body_points=500, armor_value=0)
        throw = {"attacker": "kim", "target": "door", "weapon": "grenade"}
        before = play.ask("odds.attack", **throw)

        use(play, "explosive-expert", target="door", option=option, rolls="61 61 61 61 5 2")

        assert play.ask("odds.attack", **throw)["lost"] == pytest.approx(before["lost"] + more * before["hit"])

    @pytest.fixture
    def cook(self, play):
        seat = kim(play, "master-cook", throwing=4, demolitions=4)
        with pytest.raises(AgainstRules, match="no grenade"):
            use(play, "master-cook")
        play.set("kim", gear__grenade=1)
        return seat

    def test_nobody_dives_clear_of_a_cooked_grenade(self, play, cook):
        play.set("x", skills__dodge=5, reactions="auto")
        use(play, "master-cook", rolls="4222")
        attack(play, weapon="grenade", rolls="3333, 2222222")

        assert play["x"].body_points == 26

    def test_a_failure_bursts_in_hand(self, play, cook):
        use(play, "master-cook", rolls="3222, 2222222")

        assert (play["kim"].body_points, play["kim"].gear.get("grenade")) == (26, None)

    def test_even_if_it_is_gone_by_the_time_the_roll_stands(self, play, cook):
        play.set("kim", points_prompt="when-losing")
        use(play, "master-cook", by=cook, rolls="3222")
        play.set("kim", gear__grenade=None)
        play.answer("keep", by=cook, rolls="2222222")

        assert play["kim"].body_points == 26


class TestSustained:
    @pytest.mark.parametrize("trick", ["sweeper", "too-quiet"])
    @pytest.mark.table
    def test_the_gm_rolls_search_in_secret_without_the_tricks_own_penalty(self, play, trick):
        ana = kim(play, trick, attributes={"instincts": 4}, electronics=6, tactics=6, search=4)
        play.do("tag.set", character="kim", tag="perceptive")
        with pytest.raises(AgainstRules, match="not sustaining"):
            use(play, trick)
        sustain(play, trick, by=ana)
        with pytest.raises(Forbidden):
            use(play, trick, by=ana)
        use(play, trick, rolls="4432")

        assert (play.log("roll")[0]["successes"], play.update(ana)) == (2, None)
        assert harder_by(play) == 2

    @pytest.mark.table
    def test_ready_for_anything_dodges_the_unseen_and_does_not_name_them(self, play):
        ana = kim(play, "ready-for-anything")
        play.set("kim", reactions="ask")
        play.set("x", hidden=True)
        attack(play, "x", "kim", rolls="2222")
        assert not play.prompt

        sustain(play, "ready-for-anything")
        attack(play, "x", "kim")
        assert play.prompt.kind == "reaction"
        assert "'x'" not in str(play.update(ana))

    def test_it_acts_when_surprised_and_costs_only_outside_a_fight(self, play):
        kim(play, "ready-for-anything", firearms=4, attributes={"instincts": 5})
        sustain(play, "ready-for-anything")
        assert harder_by(play) == 2

        play.do("combat.start", combatants=["kim", "x"], surprised=["kim"])
        attack(play, rolls="2222")
        assert harder_by(play) == 0

    def test_a_master_plan_helps_the_team_while_it_is_held(self, play):
        kim(play, "master-plan", attributes={"knowledge": 4}, tactics=6, command=6)
        play.character("lee", owners=[play.join("Bo")], skills={"stealth": 3})
        sustain(play, "master-plan", rolls="4432")
        play.do("roll", character="lee", skill="stealth")
        assert play.modifiers("roll") == {"Master Plan": 2}

        sustain(play, "master-plan", on=False)
        assert not play["lee"].conditions
        with pytest.raises(AgainstRules, match="30 minutes"):
            sustain(play, "master-plan")

    @pytest.fixture
    def taunted(self, play):
        """X has one success against Kim's two, and Y ties at one."""
        kim(play, "giant-target", command=6)
        sustain(play, "giant-target", targets=["x", "y"], rolls="61 2 2, 61 2 2 2 2, 5 3 2 2 2 2")

    def test_those_who_lose_to_a_giant_target_attack_nobody_else(self, play, taunted):
        attack(play, "y", "x", rolls="2222")
        attack(play, "x", "kim", rolls="2222")
        with pytest.raises(AgainstRules, match="only Kim"):
            attack(play, "x", "y")
        with pytest.raises(AgainstRules, match="only Kim"):
            attack(play, "x", "kim", "submachine-gun", mode="spray", also=["y"])

    @pytest.mark.parametrize(
        ("op", "args"),
        [
            ("damage", {"target": "kim", "amount": 40}),
            ("condition.remove", {"character": "x", "condition": "giant-target"}),
            ("module.set", {"module": "tricks", "on": False}),
        ],
    )
    def test_until_it_drops_or_the_gm_frees_them(self, play, taunted, op, args):
        play.do(op, **args)
        attack(play, "x", "y", rolls="3332, 2222")

        assert play["y"].body_points == 32

    def test_a_taunt_that_fails_is_not_tried_again_that_round(self, play):
        kim(play, "giant-target", command=6)
        sustain(play, "giant-target", targets=["x"], rolls="222, 222222")

        assert harder_by(play) == 0
        with pytest.raises(AgainstRules, match="this round already"):
            sustain(play, "giant-target", targets=["x"])

    @pytest.fixture
    def deflector(self, play):
        kim(play, "bullet-deflection", weapons=["sword"], melee_weapons=6, dodge=5, attributes={"dexterity": 4})
        play.set("kim", reactions="ask")

    def dodge(self, play, weapon="handgun"):
        attack(play, "x", "kim", weapon)
        play.answer("dodge")
        return play.modifiers("roll"), play.modifiers("roll", "supplement")

    def test_a_blade_supplements_a_dodge(self, play, deflector):
        assert self.dodge(play) == ({}, {"Bullet Deflection": 6})

    @pytest.mark.parametrize(("over_dexterity", "dice"), [(1, 6), (4, 8)])
    def test_by_the_better_of_the_skill_and_its_specialisation(self, play, deflector, over_dexterity, dice):
        play.set("kim", skills=play["kim"].skills | {"melee-weapons:sword": over_dexterity})

        assert self.dodge(play) == ({}, {"Bullet Deflection": dice})

    def test_sustained_it_is_rolled_in_its_place(self, play, deflector):
        sustain(play, "bullet-deflection")

        assert self.dodge(play) == ({"Bullet Deflection": 1}, {})

    def test_not_when_sheathed(self, play, deflector):
        play.set("kim", weapons__sword__drawn=False)

        assert self.dodge(play) == ({}, {})

    def test_not_against_a_grenade(self, play, deflector):
        play.set("x", gear__grenade=1)

        assert self.dodge(play, "grenade") == ({}, {})

    @pytest.fixture
    def enraged(self, play):
        attributes = {"constitution": 4, "strength": 4}
        kim(play, "enrage", attributes=attributes, command=6, firearms=4, brawling=4, dodge=4, willpower=4)
        sustain(play, "enrage")

    def test_rage_supplements_attacks_and_spoils_dodging_and_aiming(self, play, enraged):
        for weapon, dice in (("handgun", 3), ("brawling", 4)):
            attack(play, weapon=weapon)
            assert play.modifiers("attack", "supplement") == {"Enrage": dice}
            assert not play.modifiers("attack", "difficulty")

        play.do("roll", character="kim", skill="dodge", difficulty=2)
        assert play.modifiers("roll", "difficulty") == {"Enrage": 1}
        assert harder_by(play) == 2
        with pytest.raises(AgainstRules, match="too enraged"):
            play.do("combat.aim", character="kim")

    def test_it_soaks_with_strength_at_three_and_feels_no_wounds(self, play, enraged):
        play.do("damage", target="kim", amount=24, rolls="3 3 2 2")
        assert (play["kim"].body_points, "prone" in play["kim"].conditions) == (20, False)

        attack(play, rolls="2222, 222")
        assert not play.modifiers("attack")

    @pytest.mark.parametrize(("faces", "harder"), [("5 5 5 5", 2), ("61 2 2 2", 0)])
    def test_breaking_off_takes_willpower_at_six(self, play, enraged, faces, harder):
        sustain(play, "enrage", on=False, rolls=faces)

        assert harder_by(play) == harder
