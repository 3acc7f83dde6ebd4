"""Dodges and parries, and the prompts of an exchange."""

import pytest

from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound


@pytest.fixture
def ana(play):
    """Her Kim has Dodge and Brawling 5D, and goes between two gunmen with Firearms 5D."""
    seat = play.join("Ana")
    gunman = {"npc": True, "skills": {"firearms": 5, "brawling": 3}, "weapons": ["handgun", "sword"]}
    play.character("first", attributes={"instincts": 4}, **gunman)
    play.character("last", attributes={"instincts": 2}, **gunman)
    skills = {"dodge": 5, "brawling": 5, "firearms": 5}
    play.character("kim", owners=[seat], reactions="ask", skills=skills, weapons=["handgun"], body_points=400)
    play.set("kim", points_prompt="never")
    play.do("combat.start", combatants=["first", "kim", "last"])
    return seat


def attack(play, weapon="handgun", **args):
    turn = play.state()["combat"]["turn"]
    return play.do("attack", attacker=turn, target="first" if turn == "kim" else "kim", weapon=weapon, **args)


def kim_acts(play, **args):
    play.do("combat.next")
    attack(play, bonus=-9, **args)
    play.do("combat.next")


def difficulty(play):
    return play.log("attack")[0]["difficulty"]


def choices(play):
    return [choice.id for choice in play.prompt.choices]


def test_an_undeclared_dodge_after_one_action_can_make_things_worse(play, ana):
    kim_acts(play)
    assert attack(play, distance=1, rolls="") == {"waiting": True}

    play.answer("dodge", by=ana, rolls="3 2 2, 22222")

    assert difficulty(play) == 1


@pytest.mark.parametrize(
    ("choice", "rolls", "safe", "situation", "expected"),
    [
        pytest.param("none", "", False, [], 3, id="no reaction"),
        pytest.param("dodge", "3333", False, [], 4, id="the successes"),
        pytest.param("dodge", "3322", False, [], 2, id="even if lower"),
        pytest.param("dodge", "2222", False, [], 1, id="at least 1"),
        pytest.param("dodge", "2222", True, [], 3, id="safe reactions"),
        pytest.param("dodge", "3322", False, ["half-cover"], 4, id="the situation comes after"),
        pytest.param("full-dodge", "33322", False, [], 6, id="a full Dodge adds, at no penalty"),
    ],
)
def test_what_a_dodge_does_to_the_difficulty(play, ana, choice, rolls, safe, situation, expected):
    play.set("options", safe_reactions=safe)
    attack(play, situation=situation)

    play.answer(choice, by=ana, rolls=f"{rolls}, 22222")

    assert difficulty(play) == expected


def test_the_attacker_wins_a_tie(play, ana):
    attack(play)
    play.answer("dodge", rolls="3322, 33222, 1111")

    assert play["kim"].body_points == 396


@pytest.mark.parametrize(("actions", "dice", "left"), [(None, 4, 1), (1, 5, 0), (3, 3, 2)])
def test_a_reaction_before_acting_joins_the_declaration(play, ana, actions, dice, left):
    attack(play)
    play.answer("dodge", actions=actions, rolls="2" * dice + "22222")
    play.do("combat.next")

    assert play.ask("sheet", character="kim")["actions_left"] == left
    if left:
        attack(play, rolls="2" * dice)


def test_a_reaction_kept_ready_costs_only_the_declared_penalty(play, ana):
    kim_acts(play, actions=2)
    attack(play)

    play.answer("dodge", rolls="2222, 22222")

    assert play.modifiers("roll") == {"Multiple actions": -1}


def test_each_blow_needs_its_own_parry_each_dearer_and_past_the_dexterity_cap(play, ana):
    kim_acts(play)
    for penalty in (2, 3, 4):
        attack(play, "brawling", actions=3)
        assert set(choices(play)) == {"brawling", "none"}
        play.answer("brawling", rolls="2" * (5 - penalty) + "2")
        assert play.modifiers("roll") == {"Undeclared reaction": -penalty}
        if penalty == 2:
            play.do("combat.next")


def test_one_who_spent_the_round_aiming_may_still_react(play, ana):
    play.do("combat.next")
    play.do("combat.aim", character="kim")
    play.do("combat.next")
    attack(play)

    play.answer("dodge", rolls="333, 22222")

    assert difficulty(play) == 3


def test_the_wounded_lose_their_actions_but_react_from_the_ground(play, ana):
    play.do("damage", target="kim", amount=100)
    attack(play)
    play.answer("dodge", rolls="222, 22222")
    assert play.modifiers("roll") == {"Wounded": -1, "Prone": -1}
    play.do("combat.next")

    with pytest.raises(AgainstRules, match="to a wound"):
        attack(play)


def test_a_full_reaction_allows_nothing_else(play, ana):
    attack(play)
    play.answer("full-dodge", rolls="22222, 22222")
    play.do("combat.next")
    with pytest.raises(AgainstRules, match="full reaction"):
        attack(play)
    play.do("combat.next")

    assert attack(play, "brawling", rolls="222") == {"waiting": False}


def test_a_dodge_stands_for_the_round_with_its_points(play, ana):
    play.set("kim", points_prompt="when-losing")
    attack(play)
    play.answer("dodge", rolls="3333, 33332")
    play.answer("spend", by=ana, rolls="4")
    play.do("combat.next")
    play.do("combat.next")

    attack(play, rolls="22222")
    assert difficulty(play) == 5
    play.do("combat.next")
    assert attack(play) == {"waiting": True}


def test_no_dodge_helps_against_a_hidden_attacker(play, ana):
    attack(play)
    play.answer("dodge", rolls="3333, 22222")
    play.set("last", hidden=True)
    play.do("combat.next")
    play.do("combat.next")

    attack(play, rolls="33322, 1111")

    (told,) = play.log(seat=ana)
    assert told["text"] == "Kim is hit for 4 damage and is stunned."
    assert not {"source", "faces", "modifiers"} & told.keys()


@pytest.mark.parametrize("condition", ["surprised", "dazed", "unconscious"])
def test_some_cannot_react(play, ana, condition):
    play.do("condition.add", character="kim", condition=condition)

    assert attack(play) == {"waiting": False}


@pytest.mark.parametrize(
    ("weapon", "fields", "parries"),
    [
        ("brawling", {}, ["brawling"]),
        (
            "brawling",
            {"skills__martial-arts": 1, "moves": ["power-block"]},
            ["brawling", "martial-arts", "power-block"],
        ),
        ("brawling", {"weapons__club": {"model": "club"}}, ["brawling", "melee-weapons"]),
        ("sword", {}, []),
        ("sword", {"weapons__club": {"model": "club"}}, ["melee-weapons"]),
        ("sword", {"weapons__club": {"model": "club", "drawn": False}}, []),
        ("sword", {"moves": ["weapon-block", "power-block"]}, ["weapon-block"]),
    ],
)
def test_bare_hands_parry_no_weapon_without_the_move(play, ana, weapon, fields, parries):
    play.set("kim", **fields)

    attack(play, weapon)

    assert {id for id in (choices(play) if play.prompt else []) if id != "none" and "full-" not in id} == set(parries)


@pytest.mark.parametrize(("rolls", "expected"), [("3333", 4), ("3332", 2)])
def test_weapon_block_works_from_four_successes(play, ana, rolls, expected):
    play.set("kim", moves=["weapon-block"], **{"skills__martial-arts": 2})
    play.set("first", **{"skills__melee-weapons": 0})
    attack(play, "sword")

    play.answer("weapon-block", rolls=f"{rolls}, 222")

    assert difficulty(play) == expected


@pytest.mark.parametrize(("rolls", "left"), [("3332, 332, 4 1 1", 34), ("3322, 222", 40), ("3332, 333, 111", 40)])
def test_a_power_block_of_three_that_holds_hurts_the_attacker(play, ana, rolls, left):
    play.set("kim", moves=["power-block"], **{"skills__martial-arts": 2})
    attack(play, "brawling")

    play.answer("power-block", rolls=rolls)

    assert play["first"].body_points == left


@pytest.mark.parametrize("safe", [False, True])
@pytest.mark.parametrize("who", [{"npc": True}, {"owners": []}, {"reactions": "auto"}])
@pytest.mark.parametrize(("distance", "reacts"), [(1, True), (5, False)])
def test_without_a_player_to_ask_they_react_when_the_average_beats_the_base(play, ana, who, distance, reacts, safe):
    """Dodge 5D, less a die for joining the declaration, averages 2.7."""
    play.set("kim", **who)
    play.set("options", safe_reactions=safe)

    attack(play, distance=distance, rolls="2222" * reacts + "22222")

    assert bool(play.log("roll")) is reacts


@pytest.mark.parametrize("distance", [1, 5, 20, 50])
@pytest.mark.parametrize("dodge", [0, 2, 7])
@pytest.mark.parametrize("acted", [False, True])
@pytest.mark.table
def test_by_default_a_player_is_asked_only_if_something_beats_standing_still(play, ana, distance, dodge, acted):
    play.set("kim", skills__dodge=dodge)
    if acted:
        kim_acts(play)
    attack(play, distance=distance)
    offered = play.prompt.choices
    percents = {each.id: round(100 * each.chance) for each in offered}
    assert list(percents.values()) == sorted(percents.values()), "the safest comes first"
    play.do("undo")
    play.set("kim", reactions=play[play.do("character.create", name="New")["id"]].reactions)

    attack(play, distance=distance)

    helps = min(percents.values()) < percents["none"]
    assert (play.prompt.choices if play.prompt else None) == (offered if helps else None)
    assert helps or (play.log("attack") and not play.log("roll"))


@pytest.mark.parametrize(
    ("declared", "acted", "price", "left"),
    [
        (None, False, "Takes 1 action, and leaves 1 at -1D.", 1),
        (3, True, "Takes 1 action, and leaves 1 at -2D.", 1),
        (2, True, "Takes your last action this round.", 0),
        (1, True, "Takes no action.", 0),
    ],
)
def test_each_choice_states_its_price_in_actions(play, ana, declared, acted, price, left):
    if acted:
        kim_acts(play, actions=declared)
    attack(play)
    full = {} if acted else {"full-dodge": "Takes all your actions this round."}
    assert {each.id: each.note for each in play.prompt.choices} == {"dodge": price, "none": "Takes no action."} | full

    play.answer("dodge")

    assert play.ask("sheet", character="kim")["actions_left"] == left


@pytest.mark.parametrize("own_turn", [False, True])
def test_a_full_dodge_can_be_taken_before_any_shot(play, ana, own_turn):
    if own_turn:
        play.do("combat.next")

    play.do("combat.full_dodge", by=ana, character="kim", rolls="33322")

    assert play.state()["combat"]["turn"] == ("last" if own_turn else "first")
    attack(play, rolls="33333")
    assert (difficulty(play), play["kim"].tally.finished) == (6, "full-reaction")


@pytest.mark.parametrize(
    ("before", "reason"),
    [
        (kim_acts, "already acted"),
        (attack, "prompt is open"),
        (lambda play: play.do("combat.full_dodge", character="kim"), "already acted"),
        (lambda play: play.do("condition.add", character="kim", condition="surprised"), "cannot dodge"),
        (lambda play: play.do("combat.end"), "no fight"),
    ],
)
def test_a_full_dodge_comes_first_in_a_round_or_not_at_all(play, ana, before, reason):
    before(play)

    with pytest.raises(AgainstRules, match=reason):
        play.warnings("combat.full_dodge", by=ana, character="kim")


def test_the_prompts_of_a_squad_s_blows_stay_true_as_each_is_answered(play, ana):
    play.do("combat.end")
    play.do("squad.create", id="gang", name="Thug", count=3, npc=True, attributes={"instincts": 6})
    gang = [id for id, each in play.state()["characters"].items() if each.get("squad") == "gang"]
    play.do("combat.start", combatants=[*gang, "kim"])
    play.do("squad.attack", squad="gang", targets=["kim"])

    def waiting():
        return list(play.state(ana)["prompts"].values())

    play.do("prompt.answer", prompt=waiting()[0]["id"], choice="brawling", rolls="3333, 222")
    assert [{each["text"] for each in prompt["choices"]} for prompt in waiting()] == [
        {"Brawling (3D)", "Do not react"}
    ] * 2
    play.do("condition.add", character="kim", condition="dazed")
    play.do("prompt.answer", prompt=waiting()[0]["id"], choice="none", rolls="222, 222")
    assert not waiting()


def test_the_standing_answer_never(play, ana):
    play.do("character.update", by=ana, character="kim", reactions="never")

    assert attack(play, distance=1, rolls="22222") == {"waiting": False}


def test_chi_doubles_a_dodge(play, ana):
    attack(play)
    play.answer("dodge", by=ana, chi=True, rolls="2" * 9 + "22222")

    assert (play["kim"].chi, play["kim"].tally.chi) == (0, 1)


def test_an_exchange_runs_reaction_attack_attacker_s_points_defender_s_points_damage(play, ana):
    play.set("first", npc=False, owners=[play.join("Ben")])
    play.set("kim", points_prompt="when-losing")
    attack(play)
    kinds = []

    for choice, rolls in [("dodge", "3332, 33222"), ("spend", "6 3"), ("spend", "4"), ("keep", "1111")]:
        kinds.append(play.prompt.kind)
        play.answer(choice, rolls=rolls)

    assert kinds == ["reaction", "attack-points", "defence-points", "defence-points"]
    assert (play.prompt, play["kim"].body_points) == (None, 396)


def test_five_points_on_a_defence(play, ana):
    play.set("kim", points_prompt="when-losing", character_points=9)
    attack(play)
    play.answer("dodge", rolls="2222, 33222")
    assert play.prompt.choices[0].chance == pytest.approx(1 / 6 * 1 / 6 * 2 / 3)

    for _ in range(5):
        play.answer("spend", faces=[1])

    assert (play.prompt, play["kim"].character_points) == (None, 4)


@pytest.mark.parametrize(
    ("standing", "faces", "offers"),
    [("when-losing", [2] * 5, 3), ("when-losing", [3] * 5, 0), ("always", [3] * 5, 3), ("never", [2] * 5, 0)],
)
def test_three_points_on_an_attack_offered_by_the_standing_answer(play, ana, standing, faces, offers):
    play.set("kim", points_prompt=standing)
    play.do("combat.next")
    attack(play, faces=faces)

    while play.prompt:
        play.answer("spend", faces=[2])

    assert play["kim"].character_points == 5 - offers


def test_typed_faces_are_checked_at_once_and_kept_for_after_the_reaction(play, ana):
    with pytest.raises(Invalid, match="Too few"):
        attack(play, faces=[3, 3])
    attack(play, faces=[3, 3, 3, 2, 2])

    play.answer("none", by=ana, rolls="1 2 3 4")

    assert (play.log("attack")[0]["typed"], play.log("damage")[0]["typed"]) == (True, False)


def test_a_prompt_is_answered_once_by_its_player_with_one_of_its_choices(play, ana):
    attack(play)
    id = play.prompt.id
    with pytest.raises(Forbidden):
        play.answer("none", by=play.join("Ben"))
    with pytest.raises(Invalid, match="not one of this prompt's choices"):
        play.answer("brawling", by=ana)

    play.answer("none", by=ana)

    with pytest.raises(NotFound, match="answered already"):
        play.do("prompt.skip", by=ana, prompt=id)


def test_a_waiting_attack_holds_up_its_attacker_but_not_the_gm(play, ana):
    ben = play.join("Ben")
    play.set("first", npc=False, owners=[ben])
    attack(play, by=ben, distance=1, actions=2)
    with pytest.raises(AgainstRules, match="waiting on a prompt"):
        attack(play, by=ben)
    with pytest.raises(AgainstRules, match="waiting on a prompt"):
        play.do("combat.next", by=ben)

    play.do("combat.next", rolls="3333, 2222")

    assert (play.prompt, difficulty(play), play["first"].character_points) == (None, 4, 5)


def test_a_reaction_that_has_become_impossible_is_refused(play, ana):
    attack(play)
    play.do("damage", target="kim", amount=400)

    with pytest.raises(AgainstRules, match="no longer react"):
        play.answer("dodge")


MEDDLING = [
    *(("remove", {"target": id}) for id in ("kim", "first")),
    *(("combat.remove", {"combatant": id}) for id in ("kim", "first")),
    *(
        ("override", {"target": id, "field": field, "value": value})
        for id in ("kim", "first")
        for field, value in [("wound_state", "dead"), ("hidden", True), ("owners", []), ("weapons", {}), ("npc", True)]
    ),
    ("override", {"target": "kim", "field": "character_points", "value": 0}),
    ("combat.end", {}),
    ("clock.advance", {"minutes": 1}),
]


@pytest.mark.parametrize("stage", [0, 1, 2], ids=["reaction", "attack-points", "defence-points"])
@pytest.mark.parametrize(("op", "args"), MEDDLING, ids=str)
@pytest.mark.table
def test_whatever_happens_while_a_prompt_is_open_the_attack_lands_once(play, ana, stage, op, args):
    play.set("first", npc=False, owners=[play.join("Ben")], points_prompt="always")
    play.set("kim", points_prompt="when-losing")
    attack(play, faces=[3, 3, 3, 3, 6, 6, 6, 6, 6, 3])
    for choice in ["dodge", "keep"][:stage]:
        play.answer(choice)

    play.do(op, **args)
    while play.prompt:
        play.do("prompt.skip", prompt=play.prompt.id)

    assert [entry["actor"] for entry in play.welcome()["log"] if entry["kind"] == "damage"] == ["kim"]


@pytest.mark.table
def test_nothing_a_player_reads_in_an_exchange_names_a_masked_attacker(play, ana):
    play.set("kim", points_prompt="when-losing")
    play.set("first", name="Secret", mask="Stranger")
    attack(play, faces=[3] * 5)
    read = []

    for choice, faces in [("dodge", [2] * 4), ("keep", None)]:
        read += play.update(ana), play.state(ana)
        play.answer(choice, faces=faces)

    assert "Stranger" in str(read)
    assert "Secret" not in str([read, play.update(ana)])
