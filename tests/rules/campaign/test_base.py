import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, NotFound

AT_THE_BASE = {"character": "ann", "skill": "computer-ops", "difficulty": 4, "context": {"place": "base"}}


@pytest.fixture
def ann(play):
    play.do("module.set", module="base")
    seat = play.join("Ann")
    play.character("ann", owners=[seat], money=500_000, skills={"computer-ops": 3})
    return seat


def found(play, lifestyle="high", fund=100_000, bought=0, **stats):
    play.do("base.pay", character="ann", money=fund)
    stats = {stat.replace("_", "-"): dice for stat, dice in stats.items()}
    play.do("base.propose", lifestyle=lifestyle, stats=stats, bought=bought)
    play.do("base.agree")


def base(play):
    return play.state()["modules"]["base"]


def panel(play, by="gm", **args):
    return play.ask("module.panel", module="base", by=by, **args)["blocks"]


def buttons(play, by):
    return {action["op"] for block in panel(play, by) for action in block.get("actions", ())}


def life(play):
    return next(block["text"] for block in panel(play) if block["title"] == "Residents")


def test_it_is_founded_when_every_player_has_agreed(play, ann):
    bob = play.join("Bob")
    play.character("bob", owners=[bob])
    play.do("base.pay", by=ann, character="ann", money=20_000)
    stats = {"living-space": 3, "storage": 2, "computers": 2}

    assert play.do("base.propose", by=ann, lifestyle="high", stats=stats, bought=1) == {"agreed": False}
    assert "plan" not in base(play)
    assert play.do("base.agree", by=bob) == {"agreed": True}
    assert (base(play)["fund"], play["ann"].money) == (5_000, 480_000)


@pytest.mark.parametrize(
    ("lifestyle", "points", "upkeep"),
    [("low", 2, 1_000), ("middle", 4, 5_000), ("high", 6, 10_000), ("luxury", 8, 100_000)],
)
def test_points_and_upkeep(play, ann, lifestyle, points, upkeep):
    with pytest.raises(AgainstRules, match=f"takes {points + 1} points, and the base would have {points}"):
        play.do("base.propose", lifestyle=lifestyle, stats={"magic": points + 1})
    found(play, lifestyle, 200_000, magic=points)
    play.do("base.grant", stat="security")
    play.do("clock.advance", months=1)

    assert (base(play)["fund"], base(play)["plan"]["stats"]) == (200_000 - 2 * upkeep, {"magic": points, "security": 1})
    assert f"force {2 * points}" in str(panel(play))


@pytest.mark.parametrize(
    ("op", "args", "reason"),
    [
        ("base.propose", {"lifestyle": "squatter"}, "at least a low"),
        ("base.agree", {}, "Nothing is proposed"),
        ("base.pay", {"character": "ann", "money": 500_001}, r"has \$500,000"),
        ("base.move_in", {"character": "ann"}, "no base yet"),
        ("base.move_out", {"character": "ann"}, "does not live"),
        ("base.store", {"thing": "Crate"}, "no base yet"),
    ],
)
def test_refusals(play, ann, op, args, reason):
    with pytest.raises(AgainstRules, match=reason):
        play.do(op, by=ann, **args)


def test_a_short_fund_pays_nothing_and_shuts_the_base_until_it_can(play, ann):
    found(play, fund=14_000, computers=3, security=1)
    play.do("clock.advance", months=1)

    assert (base(play)["fund"], base(play)["in_arrears"]) == (4_000, True)
    assert play.do("roll", **AT_THE_BASE, rolls="3 3 3")["difficulty"] == 4
    assert not {"base.defend", "base.store"} & buttons(play, "gm")
    with pytest.raises(AgainstRules, match=r"\$10,000"):
        play.do("base.defend", attackers=["ann"])
    play.do("base.pay", character="ann", money=6_000)
    assert (base(play)["fund"], base(play)["in_arrears"]) == (0, False)


def test_a_dearer_plan_pays_the_difference_once_a_month(play, ann):
    found(play, "low", 20_000)

    for lifestyle in ("high", "low", "high"):
        play.do("base.propose", by=ann, lifestyle=lifestyle)
        assert base(play)["fund"] == 10_000
    play.do("base.propose", by=ann, lifestyle="luxury")
    assert (base(play)["fund"], base(play)["in_arrears"]) == (10_000, True)


@pytest.mark.parametrize(
    ("residents", "lifestyle"), [(6, "high"), (7, "middle"), (8, "middle"), (9, "low"), (15, "street")]
)
def test_crowding(play, ann, residents, lifestyle):
    found(play, living_space=3)
    for number in range(residents):
        play.do("base.move_in", character=play.character(f"guest-{number}"))

    assert life(play) == f"They live {lifestyle}, for free."


def test_the_living_pay_no_rent_and_the_dead_take_no_room(play, ann):
    found(play, living_space=1)
    for id in ("ann", play.character("bob"), play.character("cy")):
        play.do("base.move_in", character=id)
    assert play.do("lifestyle.set", character="ann", lifestyle="high") == {"rent": 10_000}

    play.set("cy", wound_state="dead")

    assert play.do("lifestyle.set", character="ann", lifestyle="high") == {"rent": 0}


@pytest.mark.parametrize(("size", "needs"), [("bike", 1), ("car", 2), ("aircraft", 3), ("ship", 4)])
def test_storage(play, ann, size, needs):
    found(play, storage=needs - 1)
    play.do("base.store", by=ann, thing="Crate")
    with pytest.raises(AgainstRules, match=f"takes storage {needs}"):
        play.do("base.store", by=ann, thing="Ride", size=size)
    play.do("base.grant", stat="storage")
    play.do("base.store", by=ann, thing="Ride", size=size)
    with pytest.raises(AgainstRules, match="no room for Ride"):
        play.do("base.propose", lifestyle="low")
    play.do("base.store", by=ann, thing="Crate", take_out=True)
    with pytest.raises(NotFound):
        play.do("base.store", by=ann, thing="Crate", take_out=True)

    assert base(play)["contents"] == {"Ride": size}


@pytest.mark.parametrize("what", [{}, {"skill": "knowledge", "context": {"place": "base", "purposes": ["lore"]}}])
def test_computers(play, ann, what):
    found(play, computers=3)

    assert play.do("roll", by=ann, **AT_THE_BASE | what, rolls="6 1, 2, 6 4; 3 3 3")["difficulty"] == 2
    assert play.log("roll")[1]["modifiers"] == [{"source": "Base computers", "difficulty": -2}]
    assert play.do("roll", by=ann, **AT_THE_BASE | {"context": {"place": "docks"}}, rolls="3 3 3")["difficulty"] == 4


def test_computers_do_not_give_away_a_secret_roll(play, ann):
    found(play, computers=3)

    play.do("roll", **AT_THE_BASE, visibility="gm")

    assert (len(play.log("roll")) > 1, play.log(seat=ann)) == (True, [])


def test_security_hinders_attackers_while_the_module_is_on(play, ann):
    found(play, security=2)
    check = {"character": play.character("thug", npc=True), "skill": "strength", "difficulty": 3}

    assert play.do("base.defend", attackers=["thug"], rolls="4 3") == {"successes": 1}
    assert play.ask("odds.check", **check)["difficulty"] == 4
    play.do("module.set", module="base", on=False)
    assert play.ask("odds.check", **check)["difficulty"] == 3
    play.do("module.set", module="base")
    play.do("base.defend", attackers=["thug"], rolls="2 3")
    assert play.ask("odds.check", **check)["difficulty"] == 3


def test_the_hidden_are_not_given_away(play, ann):
    found(play, security=2)
    play.do("base.move_in", character=play.character("mole", npc=True))
    play.set("mole", hidden=True)

    play.do("base.defend", attackers=["mole"])

    assert play.log(seat=ann) == []
    assert "mole" not in f"{play.state(ann)} {panel(play, ann)}".lower()


def test_a_player_without_a_character_has_no_say(play, ann):
    found(play)
    guest = play.join("Guest")
    play.do("base.propose", lifestyle="low")

    assert (buttons(play, guest), buttons(play, ann)) == (
        set(),
        {"base.agree", "base.decline", "base.propose", "base.store"},
    )
    with pytest.raises(Forbidden):
        play.do("base.agree", by=guest)


@pytest.mark.parametrize("who", ["ann", "bob", "gm"])
def test_anyone_with_a_say_can_decline_a_proposal(play, ann, who):
    seats = {"ann": ann, "bob": play.join("Bob"), "gm": "gm"}
    play.character("bob", owners=[seats["bob"]])
    play.do("base.propose", by=ann, lifestyle="low")

    play.do("base.decline", by=seats[who])

    with pytest.raises(AgainstRules, match="Nothing is proposed"):
        play.do("base.agree")


@pytest.mark.parametrize("op", ["base.agree", "base.decline"])
def test_a_vote_is_for_the_proposal_that_was_on_screen(play, ann, op):
    play.do("base.propose", lifestyle="low")
    (button,) = (each for each in panel(play, ann)[0]["actions"] if each["op"] == op)
    assert "takes the place" in play.warnings("base.propose", lifestyle="luxury")[0]
    play.do("base.propose", lifestyle="luxury")

    with pytest.raises(AgainstRules, match="Another proposal"):
        play.do(op, by=ann, **button["args"])


@pytest.mark.parametrize(("fund", "left", "shut"), [(9_999, 9_999, True), (10_000, 0, False), (25_000, 15_000, False)])
def test_a_shut_base_opens_when_the_gm_sets_its_fund_high_enough(play, ann, fund, left, shut):
    found(play, fund=1)

    play.set("base", fund=fund)

    assert (base(play)["fund"], base(play)["in_arrears"]) == (left, shut)
