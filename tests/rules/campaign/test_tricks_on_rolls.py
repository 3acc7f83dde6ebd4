"""Tricks that change a roll, and those that are a deed of their own."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid


@pytest.fixture(autouse=True)
def scene(play):
    play.do("module.set", module="tricks")
    play.character("x", npc=True, skills={"search": 4, "willpower": 3, "brawling": 4})
    play.character("y", npc=True, skills={"willpower": 5, "brawling": 4})


def kim(play, *tricks, tags=(), attributes=None, **skills):
    """A player's, who is never asked about karma."""
    seat = play.join("Ana")
    skills = {id.replace("_", "-"): dice for id, dice in skills.items()}
    play.character("kim", owners=[seat], skills=skills, attributes=attributes or {})
    play.set("kim", points_prompt="never")
    play.set("tricks", kim__known=tricks)
    play.set("particulars", kim__tags=dict.fromkeys(tags, 1))
    return seat


def use(play, trick, **args):
    return play.do("trick.use", character="kim", trick=trick, **args)


def roll(play, skill, character="kim", **args):
    play.do("roll", character=character, skill=skill, **args)
    return play.log("roll")[0]


def penalty(play, id):
    roll(play, "dodge", id)
    return play.modifiers("roll").get("Angry Roar", 0)


class TestDeclared:
    def test_focused_skill_adds_one_to_an_open_test_for_two_dice(self, play):
        kim(play, "focused-skill:search", search=7)
        use(play, "focused-skill", dice=4)
        assert len(roll(play, "search", rolls="2222222")["faces"]) == 7

        assert play.do("roll.tn", character="kim", skill="search", rolls="2 5 3") == {"result": 7}
        use(play, "focused-skill", dice=7)
        with pytest.raises(AgainstRules, match="leaves none"):
            play.do("roll.tn", character="kim", skill="search")

    def test_aid_another_moves_dice_to_an_allys_supplement(self, play):
        ana = kim(play, "aid-another:search", search=6)
        use(play, "aid-another", by=ana, target="x", dice=4)
        assert roll(play, "search", "x", rolls="3222, 3333")["successes"] == 3

        with pytest.raises(Forbidden):
            play.do("declaration.withdraw", by=ana, character="kim", declaration="aid-another:search")
        roll(play, "search", rolls="22")
        assert play.modifiers("roll") == {"Aid Another": -4}

    def test_the_wounded_have_fewer_dice_to_give(self, play):
        kim(play, "aid-another:search", search=6)
        play.set("kim", body_points=20)
        with pytest.raises(AgainstRules, match="has 4D, and must keep one"):
            use(play, "aid-another", target="x", dice=4)

    def test_a_sprinter_resists_a_box_for_each_success_added(self, play):
        kim(play, "sprinter", running=6, attributes={"constitution": 4})
        use(play, "sprinter")

        assert roll(play, "running", rolls="322222, 3333, 4222")["successes"] == 3
        assert play.state()["modules"]["bodies"]["kim"]["stun"] == 1

    @pytest.mark.parametrize(
        ("op", "tn", "rescue", "rolls"),
        [
            pytest.param("roll", {}, "karma.reroll", "322222", id="a check rerolled"),
            pytest.param("roll", {}, "roll.spend", "3", id="a Character Point"),
            pytest.param("roll.tn", {"tn": 3}, "karma.reroll", "322222", id="a test rerolled"),
        ],
    )
    def test_a_sprint_that_is_rescued_has_cost_the_same(self, play, op, tn, rescue, rolls):
        kim(play, "sprinter", running=6, attributes={"constitution": 4})
        use(play, "sprinter")
        failed = play.do(op, character="kim", skill="running", rolls="222222, 3333, 4222", **tn)
        which = {"check": failed["check"]} if rescue == "roll.spend" else {}

        assert failed["successes"] == 0
        assert play.do(rescue, character="kim", rolls=rolls, **which)["successes"] == 3
        assert play.state()["modules"]["bodies"]["kim"]["stun"] == 1

    @pytest.mark.parametrize(("op", "args"), [("roll", {}), ("roll.tn", {"tn": 4})], ids=["a check", "a test"])
    @pytest.mark.parametrize(
        ("trick", "first", "tn"),
        [
            pytest.param(None, "roll.tn", {}, id="an open test"),
            pytest.param("buying-successes", "roll", {}, id="a check bought"),
            pytest.param("buying-successes", "roll.tn", {"tn": 3}, id="a test bought"),
            pytest.param("taking-20", "roll", {}, id="a check at leisure"),
            pytest.param("taking-20", "roll.tn", {"tn": 3}, id="a test at leisure"),
            pytest.param("taking-20", "roll.tn", {}, id="an open test at leisure"),
        ],
    )
    def test_a_supplement_waits_for_a_roll_that_takes_one(self, play, trick, first, tn, op, args):
        kim(play, "sprinter", "buying-successes:running", "taking-20:running", running=6)
        play.character("lee", skills={"running": 6})
        play.set("tricks", lee__known=["aid-another:running"])
        play.do("trick.use", character="lee", trick="aid-another", target="kim", dice=2)
        for each in filter(None, ("sprinter", trick)):
            use(play, each)

        play.do(first, character="kim", skill="running", **tn)
        assert not play.modifiers("roll", "supplement")

        play.do(op, character="kim", skill="running", rolls="322222, 22222", **args)
        assert play.modifiers("roll", "supplement") == {"Aided": 2, "Sprinter": 3}
        roll(play, "running", rolls="322222")
        assert not play.modifiers("roll", "supplement")

    @pytest.mark.parametrize(("trick", "successes"), [("buying-successes", 2), ("taking-20", 3)])
    def test_seven_dice_buy(self, play, trick, successes):
        kim(play, "buying-successes:search", "taking-20:search", search=7)
        use(play, trick)

        assert roll(play, "search", rolls="")["successes"] == successes

    @pytest.mark.parametrize(
        ("trick", "tn", "faces", "key", "result"),
        [
            ("buying-successes", 4, "", "successes", 3),
            ("taking-20", 4, "", "successes", 4),
            ("buying-successes", None, "", "result", 12),
            ("taking-20", None, "2 5 63 3", "result", 21),
        ],
    )
    def test_twelve_dice_buy_on_a_test(self, play, trick, tn, faces, key, result):
        kim(play, "buying-successes:search", "taking-20:search", search=12)
        use(play, trick)

        assert play.do("roll.tn", character="kim", skill="search", tn=tn, rolls=faces)[key] == result

    def test_taking_twenty_is_the_gms_to_allow_and_never_in_a_fight(self, play):
        ana = kim(play, "buying-successes:search", "taking-20:search", search=7)
        assert use(play, "taking-20", by=ana) == {"waiting": True}
        play.do("petition.approve", petition=next(iter(play.state()["modules"]["petitions"])))
        play.do("combat.start", combatants=["kim"])

        assert roll(play, "search", rolls="2222222")["successes"] == 0
        with pytest.raises(AgainstRules, match="no time"):
            use(play, "taking-20", by=ana)


class TestUndeclared:
    @pytest.mark.parametrize(
        ("attitude", "skill", "helped"),
        [
            ("receptive", "persuasion", {"Charming Chatter": 4}),
            ("unreceptive", "persuasion", {}),
            ("unreceptive", "con", {"Awkward Moment": 4}),
            ("receptive", "search", {}),
        ],
    )
    def test_charm_follows_the_gms_mark_which_odds_do_not_show(self, play, attitude, skill, helped):
        ana = kim(play, "charming-chatter", "awkward-moment", attributes={"presence": 4})
        asked = {"by": ana, "character": "kim", "skill": skill, "tn": 4, "context": {"target": "x"}}
        before = play.ask("odds.tn", **asked)
        play.do("tag.set", character="x", tag=attitude)
        roll(play, skill, context={"target": "x"})

        assert play.modifiers("roll", "supplement") == helped
        assert play.ask("odds.tn", **asked) == before
        check = {"skill": skill, "difficulty": 3, "context": {"target": "x"}}
        play.do("roll.request", characters=["kim"], **check)
        assert play.prompt.choices[0].chance == play.ask("odds.check", by=ana, character="kim", **check)["chance"]
        with pytest.raises(AgainstRules, match="by itself"):
            use(play, "charming-chatter")

    def test_trivia_is_one_harder_and_knowledge_helps_with_what_was_witnessed(self, play):
        kim(play, "i-remember-everything", tags=["eidetic"])
        with pytest.raises(AgainstRules, match="not learnt Trivia"):
            play.do("trivia.roll", character="kim", difficulty=2)
        for _ in range(2):
            play.do("trivia.learn", character="kim")
        play.do("trivia.roll", character="kim", difficulty=2, witnessed=True, rolls="3322, 332")

        assert (play.log("roll")[0]["difficulty"], play.log("roll")[0]["successes"]) == (3, 3)
        assert play.state()["modules"]["creations"]["kim"]["points"] == 30 - 9 - 9

    @pytest.mark.parametrize(("radio", "on_a_mission", "alerts"), [(1, True, 1), (None, True, 0), (1, False, 0)])
    def test_snaaaake(self, play, radio, on_a_mission, alerts):
        ana, bo = kim(play, "snaaaake", electronics=6), play.join("Bo")
        play.character("lee", owners=[bo])
        play.set("kim", **{"gear__portable-phone": 1})
        play.set("lee", **{"gear__portable-phone": radio})
        play.set("options", pulping=True)
        if on_a_mission:
            play.do("session.start")
        play.do("damage", target="lee", amount=60)

        assert (len(play.log("alert", ana)), len(play.log("alert", bo))) == (alerts, 0)


class TestVoices:
    def test_a_helpful_shout_is_free_and_once_as_the_turn_starts(self, play):
        kim(play, "helpful-shout", command=6, attributes={"instincts": 5})
        with pytest.raises(AgainstRules, match="start of one's turn"):
            use(play, "helpful-shout", targets=["x"])
        play.do("combat.start", combatants=["kim", "x"])
        use(play, "helpful-shout", targets=["x"], rolls="444442")

        assert play["kim"].tally.spent == 0
        with pytest.raises(AgainstRules, match="once"):
            use(play, "helpful-shout", targets=["x"])
        with pytest.raises(AgainstRules, match="has 2D left"):
            play.do("pool.use", character="x", dice=3)

    @pytest.fixture
    def roared(self, play):
        """At TN 3 it has four successes and two from the supplement. At TN 5 it has two and one."""
        kim(play, "angry-roar", "rally-the-troops", command=6, brawling=5, attributes={"strength": 5})
        use(play, "angry-roar", targets=["x", "y"], rolls="553322, 55332")

    def test_one_roar_is_set_against_each_willpower_for_command_rounds(self, play, roared):
        play.do("clock.advance", seconds=25)
        assert (penalty(play, "x"), penalty(play, "y")) == (-6, -3)

        play.do("clock.advance", seconds=5)
        assert penalty(play, "x") == 0

    @pytest.mark.parametrize(("weapon", "dice"), [("brawling", 5), ("grenade", 3)])
    def test_a_kill_restarts_it(self, play, roared, weapon, dice):
        play.set("kim", gear__grenade=1)
        play.do("clock.advance", seconds=25)
        play.set("y", body_points=1)
        play.do("attack", attacker="kim", target="y", weapon=weapon, faces=[5] * dice)
        play.do("clock.advance", seconds=25)

        assert penalty(play, "x") == -6

    def test_it_ends_when_the_roarer_drops(self, play, roared):
        play.do("damage", target="kim", amount=40)

        assert penalty(play, "x") == 0

    def test_it_waits_while_the_module_is_off(self, play, roared):
        play.do("module.set", module="tricks", on=False)
        assert penalty(play, "x") == 0

        play.do("module.set", module="tricks")
        assert penalty(play, "x") == -6

    def test_a_rally_eases_the_roar_or_steels_against_fear(self, play, roared):
        use(play, "rally-the-troops", targets=["x", "y", "kim"], rolls="444422")
        assert (penalty(play, "x"), penalty(play, "y")) == (-2, 0)

        roll(play, "willpower", context={"purposes": ["fear"]})
        assert play.modifiers("roll")["Rallied"] == 4

    @pytest.mark.parametrize(("size", "dice"), [("large", 1), ("small", -1)])
    def test_size_and_gear_count_towards_a_roar(self, play, size, dice):
        kim(play, "angry-roar", tags=[size], command=6, attributes={"constitution": 4 if size == "large" else 5})
        use(play, "angry-roar", targets=["x"], fearsome=True)
        assert play.modifiers("roll") == {"Fearsome gear": 1, "Size": dice}

        play.do("distance.set", first="kim", second="x", metres=21)
        with pytest.raises(AgainstRules, match="more than 20 m"):
            use(play, "angry-roar", targets=["x"])

    def test_a_roar_waits_on_karma_and_takes_the_rerolled_dice(self, play):
        ana = kim(play, "angry-roar", command=6, attributes={"strength": 5})
        play.set("kim", points_prompt="when-losing")
        use(play, "angry-roar", by=ana, targets=["x", "y"], rolls="522222, 22222")
        assert not play["x"].conditions

        play.answer("reroll", by=ana, rolls="53222")
        assert (penalty(play, "x"), penalty(play, "y")) == (-3, -2)

    def test_a_hidden_hearer_does_not_show_in_the_target_number(self, play):
        ana = kim(play, "angry-roar", command=6, attributes={"strength": 5})
        play.set("y", hidden=True)
        use(play, "angry-roar", targets=["x", "y"], rolls="553322, 22222")

        assert [each.get("tn") for each in play.log(seat=ana)] == [3, None]
        assert penalty(play, "y") == -2

    @pytest.mark.parametrize("ending", ["stop", "another roll", "a fight"])
    def test_a_distraction_lasts_while_the_performer_goes_on(self, play, ending):
        kim(play, "distracting", perform=6, attributes={"presence": 4})
        use(play, "distracting", target="x", rolls="332222")
        roll(play, "search", "x", rolls="22")
        assert play.modifiers("roll") == {"Distracting": -2}

        if ending == "stop":
            use(play, "distracting", option="stop")
        elif ending == "another roll":
            roll(play, "search")
        else:
            play.do("combat.start", combatants=["kim"])
            with pytest.raises(AgainstRules, match="in a fight"):
                use(play, "distracting", target="x")
        assert not play["x"].conditions


class TestDeeds:
    @pytest.mark.parametrize(("faces", "outcome"), [("332222", "slips past"), ("322222", "trips")])
    def test_ultrasilent_trips_on_anything_but_a_win(self, play, faces, outcome):
        kim(play, "ultrasilent", electronics=6, stealth=6)
        use(play, "ultrasilent", rating=3, rolls=f"61 5 2, {faces}")

        assert outcome in play.log("trick")[0]["text"]

    @pytest.mark.parametrize(
        ("trick", "args", "posted"),
        [
            ("master-teacher", {"rolls": "442222"}, "3 successes"),
            ("master-teacher", {"rolls": "322222"}, "0 successes"),
            ("hes-smarter-than-i-am", {"tn": 5, "rolls": "5442"}, "1 success"),
            ("healing-stim", {"rolls": ""}, "Healing Stim"),
        ],
    )
    def test_ruled_tricks_are_posted(self, play, trick, args, posted):
        kim(play, trick, tags=["common-sense", "healing-spell"], attributes={"knowledge": 4}, education=6, first_aid=4)
        use(play, trick, **args)

        assert posted in play.log("ruling")[0]["text"]

    def test_pages_are_stored_up_to_knowledge(self, play):
        kim(play, "i-remember-everything", "read-it-later", tags=["eidetic"])
        with pytest.raises(Invalid, match="what the page is"):
            use(play, "read-it-later")
        for page in "abc":
            use(play, "read-it-later", text=page)
        with pytest.raises(AgainstRules, match="3 pages"):
            use(play, "read-it-later", text="d")
        use(play, "read-it-later", text="b", option="forget")
        use(play, "read-it-later", text="d")

        assert play.state()["modules"]["tricks"]["kim"]["stored"] == ["a", "c", "d"]
