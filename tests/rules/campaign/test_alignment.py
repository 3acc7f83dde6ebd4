"""Saint and sinner: the secret scores, and each of the eight powers."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound

THRESHOLDS = [
    ("luck-of-the-faithful", "saint", 25),
    ("blessing-of-the-holy", "saint", 50),
    ("left-hand-of-god", "saint", 75),
    ("moon-granted-wish", "saint", 100),
    ("bullet-curve", "sinner", 25),
    ("headshot", "sinner", 50),
    ("heart-of-evil", "sinner", 75),
    ("blackguard", "sinner", 100),
]


@pytest.fixture(autouse=True)
def ana(play):
    """Her Kim has Firearms 5D, a 4D handgun, 42 Body Points and 1 KP."""
    play.do("module.set", module="alignment")
    seat = play.join("Ana")
    play.character("kim", owners=[seat], weapons=["handgun"], skills={"firearms": 5}, body_points=42)
    play.set("kim", points_prompt="never")
    play.character("x", npc=True)
    play.character("y", npc=True)
    return seat


@pytest.fixture
def bo(play):
    seat = play.join("Bo")
    play.character("lee", owners=[seat])
    return seat


def shift(play, side, points, **args):
    play.do("alignment.add", character="kim", side=side, points=points, **args)
    page = play.state()["modules"]["alignment"]["kim"]
    return page["saint"], page["sinner"]


def grant(play, *powers):
    play.set("alignment", kim__saint=100, kim__sinner=100, kim__powers=powers)


def use(play, power, **args):
    play.do("power.use", **{"character": "kim", "power": power} | args)


def shoot(play, rolls, **args):
    play.do("attack", **{"attacker": "kim", "target": "x", "weapon": "handgun", "rolls": rolls} | args)


def panel(play, seat, character="kim"):
    return play.ask("module.panel", by=seat, module="alignment", character=character)["blocks"]


def buttons(play, seat, character="kim"):
    parts = [part for block in panel(play, seat, character) for part in (block, *block.get("rows", ()))]
    return [action["text"] for part in parts for action in part.get("actions", ()) if "refused" not in action]


def karma(play, id="kim"):
    blocks = play.ask("module.panel", module="any", character=id)["blocks"]
    (pool,) = (each for block in blocks for each in block.get("figures", ()) if each["name"] == "Karma pool")
    return pool["value"], pool["of"]


class TestScores:
    def test_one_rises_as_the_other_falls_and_a_power_goes_dormant(self, play, ana):
        shift(play, "saint", 30)
        play.do("power.learn", by=ana, character="kim", power="luck-of-the-faithful")

        assert shift(play, "sinner", 10) == (20, 10)
        play.do("session.start")
        assert karma(play) == (1, 1)
        assert panel(play, ana)[0]["rows"][0]["cells"] == ["Luck of the Faithful", "dormant"]

    def test_only_leaves_the_other_and_each_is_clamped(self, play):
        shift(play, "saint", 60)

        assert shift(play, "sinner", 70, only=True) == (60, 70)
        assert shift(play, "sinner", 70) == (0, 100)

    @pytest.mark.parametrize(("power", "side", "threshold"), THRESHOLDS)
    def test_a_power_is_learnt_at_its_threshold_for_five_points(self, play, ana, power, side, threshold):
        shift(play, side, threshold - 1)
        with pytest.raises(AgainstRules, match=r"^\D*not within Kim's reach\D*$"):
            play.do("power.learn", by=ana, character="kim", power=power)
        shift(play, side, 1)
        play.do("power.learn", by=ana, character="kim", power=power)

        assert play["kim"].character_points == 0
        with pytest.raises(AgainstRules, match="already"):
            play.do("power.learn", by=ana, character="kim", power=power)

    def test_too_few_points(self, play):
        shift(play, "saint", 25)
        play.set("kim", character_points=4)
        with pytest.raises(AgainstRules, match="costs 5 Character Points, and Kim has 4"):
            play.do("power.learn", character="kim", power="luck-of-the-faithful")

    @pytest.mark.parametrize("start", [0, 30])
    @pytest.mark.table
    def test_a_player_sees_nothing_of_a_change_that_opens_no_power(self, play, ana, start):
        if start:
            shift(play, "saint", start)

        def seen():
            exported = play.ask("character.export", by=ana, character="kim")
            return play.state(ana), panel(play, ana), panel(play, ana, None), exported

        before = seen()
        for change in (
            lambda: shift(play, "saint", 7),
            lambda: play.set("alignment", kim__sinner=13),
            lambda: play.do("undo"),
        ):
            change()
            assert not play.update(ana)
            assert seen() == before

    def test_only_their_own_player_sees_what_is_within_reach(self, play, ana, bo):
        shift(play, "sinner", 37)

        assert play.state(ana)["modules"]["alignment"] == {"kim": {"powers": [], "within_reach": ["bullet-curve"]}}
        assert not play.state(bo)["modules"]["alignment"]
        assert "sinner" not in play.ask("character.export", by=ana, character="kim")["json"]
        assert "sinner" in play.ask("character.export", character="kim")["json"]
        with pytest.raises(Forbidden):
            play.do("alignment.add", by=ana, character="kim", side="saint", points=1)

    def test_an_override_names_real_powers(self, play):
        with pytest.raises(NotFound):
            play.set("alignment", kim__powers=["headshot:twice"])

    def test_what_is_not_learnt_or_not_paid_for_cannot_be_used(self, play, ana):
        shift(play, "sinner", 50)
        with pytest.raises(AgainstRules, match="can call on"):
            use(play, "headshot")
        grant(play, "headshot")
        assert "Use" in buttons(play, ana)

        play.set("karma", kim__spent=1)
        assert "Use" not in buttons(play, ana)
        with pytest.raises(AgainstRules, match="costs 1 KP"):
            use(play, "headshot")


class TestSaints:
    def test_luck_is_a_point_that_cannot_be_burned(self, play):
        grant(play, "luck-of-the-faithful", "left-hand-of-god")
        play.do("session.start")
        assert karma(play) == (2, 1)

        use(play, "left-hand-of-god")
        assert "miracle" in play.log("ruling")[0]["text"]
        assert karma(play) == (1, 0)
        with pytest.raises(AgainstRules, match="burn"):
            use(play, "left-hand-of-god")
        with pytest.raises(AgainstRules, match="by itself"):
            use(play, "luck-of-the-faithful")

    def test_a_blessing_heals_boxes_and_stuns_the_healer_once_a_day(self, play):
        grant(play, "blessing-of-the-holy")
        play.set("x", body_points=10)
        use(play, "blessing-of-the-holy", target="x", rolls="4 5 3, 4 3 2")

        assert play.log("roll")[0]["tn"] == 4
        assert (play["x"].body_points, play.state()["modules"]["bodies"]["kim"]["stun"]) == (18, 1)
        with pytest.raises(AgainstRules, match="within the day"):
            use(play, "blessing-of-the-holy", target="x")
        play.do("clock.advance", days=1)
        play.set("x", body_points=10)
        use(play, "blessing-of-the-holy", target="x", rolls="4 2 2, 4 4 4")
        assert play["x"].body_points == 14

    def test_by_sorcery_it_still_heals_no_more_than_presence(self, play):
        grant(play, "blessing-of-the-holy")
        play.set("x", body_points=10)
        with pytest.raises(AgainstRules, match="no sorcery"):
            use(play, "blessing-of-the-holy", target="x", option="sorcery")
        play.set("particulars", kim__magic={"sorcery": 5}, x__bio_index=1)
        use(play, "blessing-of-the-holy", target="x", option="sorcery", rolls="55555, 444")

        assert (play.log("roll")[0]["tn"], play["x"].body_points) == (5, 22)

    def test_an_ally_starts_a_wish_and_gives_boxes_to_a_fallen_saint(self, play, bo):
        grant(play, "moon-granted-wish")
        play.set("kim", body_points=-2)
        with pytest.raises(AgainstRules, match="No wish"):
            play.do("wish.lend", by=bo, character="lee", saint="kim", boxes=2)
        assert "Lend to Kim" not in buttons(play, bo, "lee")

        use(play, "moon-granted-wish", by=bo, character="lee", target="kim")
        assert "Lend to Kim" in buttons(play, bo, "lee")
        play.do("wish.lend", by=bo, character="lee", saint="kim", boxes=2)
        assert (play["lee"].body_points, play["kim"].body_points, karma(play, "lee")) == (32, 8, (0, 1))
        with pytest.raises(AgainstRules, match="-10 Body Points"):
            play.do("wish.lend", by=bo, character="lee", saint="kim", boxes=11)

    def test_lent_karma_that_is_not_spent_goes_back_after_the_round(self, play, bo):
        grant(play, "moon-granted-wish", "headshot")
        play.set("karma", lee__granted=2)
        use(play, "moon-granted-wish")
        with pytest.raises(AgainstRules, match="has 3 KP"):
            play.do("wish.lend", by=bo, character="lee", saint="kim", karma=4)
        play.do("wish.lend", by=bo, character="lee", saint="kim", karma=3)
        use(play, "headshot")
        play.do("clock.advance", seconds=5)

        assert (karma(play), karma(play, "lee")) == ((0, 1), (2, 3))
        assert not play["kim"].conditions

    def test_lent_pool_dice_join_a_roll(self, play, bo):
        grant(play, "moon-granted-wish")
        play.set("declarations", lee__lent={"combat": 2})
        use(play, "moon-granted-wish")
        play.do("wish.lend", by=bo, character="lee", saint="kim", dice=2)
        with pytest.raises(AgainstRules, match="0D left"):
            play.do("wish.lend", by=bo, character="lee", saint="kim", dice=1)
        play.do("pool.use", character="kim", dice=2)
        shoot(play, "2222222")

        assert play.modifiers("attack") == {"Combat pool": 2}

    @pytest.mark.parametrize("is_saint", [False, True])
    def test_an_ally_without_karma_cannot_ask_who_is_a_saint(self, play, bo, is_saint):
        if is_saint:
            grant(play, "moon-granted-wish")
        play.set("karma", lee__spent=1)
        with pytest.raises(AgainstRules, match="costs 1 KP"):
            use(play, "moon-granted-wish", by=bo, character="lee", target="kim")


class TestSinners:
    def test_a_headshot_adds_three_dice_and_four_and_ignores_armour_once(self, play):
        grant(play, "headshot")
        play.set("x", armor_value=20)
        use(play, "headshot")
        shoot(play, "33322, 3526414")
        assert play["x"].body_points == 40 - 29
        assert play.modifiers("damage", "damage") == {"Headshot: +4, and no armour": 3}

        shoot(play, "33322, 2222", target="y")
        assert (play["y"].body_points, karma(play)) == (32, (0, 1))

    @pytest.mark.parametrize("why", ["dormant", "off"])
    def test_a_declared_power_does_nothing_while_dormant_or_off(self, play, why):
        grant(play, "headshot")
        use(play, "headshot")
        if why == "dormant":
            shift(play, "saint", 60)
        else:
            play.do("module.set", module="harmony")
            play.do("module.set", module="alignment", on=False)
        shoot(play, "33322, 2222")

        assert play["x"].body_points == 32

    def test_a_curved_bullet_ignores_cover_and_is_one_harder(self, play):
        grant(play, "bullet-curve")
        use(play, "bullet-curve")
        shoot(play, "33332, 2222", situation=["three-quarters-cover"])

        assert (play.log("attack")[0]["difficulty"], play["x"].body_points) == (4, 32)

    def test_it_goes_round_full_cover(self, play):
        grant(play, "bullet-curve")
        play.do("cover.create", id="door", model=next(iter(play.table.state.in_force.cover)))
        use(play, "bullet-curve")
        shoot(play, "33332, 2222", behind="door")

        assert (play["x"].body_points, play["door"].body_points) == (32, play["door"].max_body_points)

    @pytest.mark.parametrize(("armor", "rolls", "left"), [(0, ", 33333, 3333", (32, 28)), (8, "", (40, 40))])
    def test_split_its_second_target_is_two_harder_and_safe_if_the_first_stops_it(self, play, armor, rolls, left):
        grant(play, "bullet-curve")
        play.set("kim", skills__firearms=5)
        play.set("x", armor_value=armor)
        use(play, "bullet-curve", target="y", dice=5)
        shoot(play, "333, 2222" + rolls)

        assert (play["x"].body_points, play["y"].body_points) == left

    def test_it_goes_on_while_the_first_is_asked_about_soaking(self, play, bo):
        grant(play, "bullet-curve")
        play.set("kim", skills__firearms=5)
        play.set("options", strength_soak=True)
        use(play, "bullet-curve", target="y", dice=5)
        shoot(play, "333, 5555, 222, 33333, 5555, 222", target="lee")

        assert (play.prompt.kind, play["y"].body_points) == ("soak", 26)

    def test_the_gm_cannot_name_someone_hidden_in_a_players_declaration(self, play):
        grant(play, "bullet-curve")
        play.set("y", hidden=True)
        with pytest.raises(AgainstRules, match="Y is not in view"):
            use(play, "bullet-curve", target="y")

    def test_one_headshot_is_not_two_when_the_bullet_is_split(self, play):
        grant(play, "bullet-curve", "headshot")
        play.set("kim", skills__firearms=5)
        play.set("karma", kim__granted=1)
        use(play, "bullet-curve", target="y", dice=5)
        use(play, "headshot")
        shoot(play, "333, 2222222, 33333, 2222")

        assert (play["x"].body_points, play["y"].body_points) == (22, 32)

    @pytest.mark.parametrize("split", [{"target": "y", "dice": 5}, {"target": "x"}, {"target": "kim"}])
    def test_a_split_takes_two_targets_and_a_die_for_each(self, play, split):
        grant(play, "bullet-curve")
        use(play, "bullet-curve", **split)
        with pytest.raises(AgainstRules, match="two targets"):
            shoot(play, "")

    def test_heart_of_evil_resists_stun(self, play):
        grant(play, "heart-of-evil")
        with pytest.raises(AgainstRules, match="no stun"):
            use(play, "heart-of-evil", option="resist-stun")
        with pytest.raises(Invalid, match="resists stun"):
            use(play, "heart-of-evil")
        play.do("stun.deal", character="kim", boxes=2, resist=False)
        use(play, "heart-of-evil", option="resist-stun", rolls="4 3")

        assert play.state()["modules"]["bodies"]["kim"]["stun"] == 1

    def test_or_is_painless_for_the_round(self, play):
        grant(play, "heart-of-evil")
        use(play, "heart-of-evil", option="painless")
        play.do("damage", target="kim", amount=25)
        shoot(play, "22222")
        assert "prone" not in play["kim"].conditions

        play.do("clock.advance", seconds=5)
        shoot(play, "222")
        assert play.modifiers("attack") == {"Seriously Wounded": -2}

    def test_blackguard_adds_the_body_points_lost_past_armour(self, play):
        grant(play, "blackguard")
        play.set("x", armor_value=6)
        use(play, "blackguard", boxes=3)
        shoot(play, "33322, 4444")

        assert (play["kim"].body_points, play["x"].body_points) == (42 - 15, 40 - 25)

    def test_it_is_painless_and_costs_the_boxes_on_a_miss_too(self, play):
        grant(play, "blackguard")
        play.set("kim", body_points=20)
        with pytest.raises(AgainstRules, match="-10 Body Points"):
            use(play, "blackguard", boxes=6)
        use(play, "blackguard", boxes=1)
        shoot(play, "22222")

        assert (play["kim"].body_points, play["x"].body_points) == (15, 40)

    def test_it_does_not_make_grenades_painless_for_nothing(self, play):
        grant(play, "blackguard")
        play.set("kim", gear__grenade=1)
        use(play, "blackguard", boxes=1)
        with pytest.raises(AgainstRules, match="one target"):
            shoot(play, "", weapon="grenade")
