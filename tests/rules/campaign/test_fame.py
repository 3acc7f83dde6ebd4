"""Fame, titles, recognition and standing with the organisations, and how much of it stays with the GM."""

import json
from contextlib import nullcontext

import pytest

from d6table_rules.campaign.fame.world import World
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound

SKILLS = dict.fromkeys(("bargain", "command", "streetwise"), 4)


@pytest.fixture(autouse=True)
def ana(play):
    play.do("module.set", module="fame")
    seat = play.join("Ana")
    play.character("kim", owners=[seat], skills=SKILLS)
    play.set("kim", points_prompt="never")
    play.character("spy", npc=True, skills={"streetwise": 4})
    return seat


def page(play, field, seat="gm", of="kim"):
    return play.state(seat)["modules"]["fame"].get(of, {}).get(field)


def panel(play, by="gm", character="kim"):
    return {
        each["title"]: each for each in play.ask("module.panel", by=by, module="fame", character=character)["blocks"]
    }


def recognised(play, *titles):
    for title in titles:
        play.do("title.set", character="kim", title=title)
    play.do("fame.recognise", character="kim", observer="spy", rolls="661 2 2 2")


def check(skill="command", purposes="", **context):
    context = {"target": "spy", "faction": "fbi", "purposes": purposes.split()} | context
    return {"character": "kim", "skill": skill, "difficulty": 3, "context": context}


def rolled(play, *args, by="gm", **context):
    """A real roll's modifiers: dice and difficulty, by source."""
    play.do("roll", by=by, **check(*args, **context))
    listed = play.log("roll", by)[0].get("modifiers", [])
    return {each["source"]: (each.get("dice", 0), each.get("difficulty", 0)) for each in listed}


@pytest.mark.parametrize(
    ("title", "skill", "effects"),
    [
        ("Kind", "command", {"ask-help": (1, 0), "intimidate": (0, 1)}),
        ("Cruel", "command", {"ask-help": (-1, 0)}),
        ("Malicious", "command", {"intimidate": (0, -1)}),
        ("Bleeding Heart", "command", {"intimidate": (0, 2)}),
        ("Honest", "bargain", {"advance-pay": (1, 0), "lie": (1, 0)}),
        ("Dishonest", "bargain", {"advance-pay": (0, 1), "lie": (0, 1)}),
        ("Trustworthy", "bargain", {"advance-pay": (0, -1), "perks": (0, -1)}),
        ("Silent", "streetwise", {"secrets": (1, 0)}),
        ("Gossip", "streetwise", {"secrets": (0, 1), "crowd-info": (1, 0)}),
        ("Weak", "command", {"intimidate": (0, 1), "avoid-first-attack": (0, -1)}),
        ("Strong", "command", {"intimidate": (0, -1), "avoid-first-attack": (0, 1)}),
    ],
)
def test_a_title_changes_rolls_for_its_purposes_and_no_others(play, ana, title, skill, effects):
    recognised(play, title.lower().replace(" ", "-"))
    purposes = "ask-help intimidate advance-pay lie perks secrets crowd-info avoid-first-attack"
    found = {each: listed for each in ("", *purposes.split()) if (listed := rolled(play, skill, each, by=ana))}
    assert found == {purpose: {title: effect} for purpose, effect in effects.items()}


@pytest.mark.parametrize(
    ("title", "skill", "marks", "purposes", "effect"),
    [
        ("Careless", "bargain", "likes-careless", "", (1, 0)),
        ("Careless", "bargain", "", "", (-1, 0)),
        ("Careless", "command", "likes-careless", "", None),
        ("Motivated", "bargain", "", "", (1, 0)),
        ("Motivated", "command", "", "", None),
        ("Self-Motivated", "bargain", "employer", "", (0, 1)),
        ("Self-Motivated", "bargain", "", "employer", (0, 1)),
        ("Self-Motivated", "bargain", "like-minded", "employer", None),
        ("Self-Motivated", "bargain", "", "", None),
        ("Self-Motivated", "command", "employer", "", None),
        ("Incompetent", "command", "employer", "", (0, 2)),
        ("Incompetent", "bargain", "", "underworld", (0, 2)),
        ("Incompetent", "command", "employer underworld", "", (0, 2)),
        ("Incompetent", "command", "", "", None),
        ("Incompetent", "streetwise", "underworld", "", None),
        ("Competent", "command", "employer", "relevant-expertise", (0, -1)),
        ("Competent", "bargain", "underworld", "relevant-expertise", (0, -1)),
        ("Competent", "command", "employer", "", None),
        ("Competent", "command", "", "relevant-expertise", None),
        ("Competent", "streetwise", "employer", "relevant-expertise", None),
    ],
)
def test_titles_of_leadership_and_skill_go_by_who_is_dealt_with(play, title, skill, marks, purposes, effect):
    recognised(play, title.lower())
    play.do("organisation.mark", faction="fbi", marks=marks.split())
    assert rolled(play, skill, purposes) == ({title: effect} if effect else {})


def test_a_title_replaces_the_other_of_its_group(play, ana):
    groups = {"mercy": "kind cruel malicious bleeding-heart", "honor": "honest dishonest trustworthy"}
    groups |= {"secrecy": "silent gossip", "strength": "weak strong", "skill": "incompetent competent"}
    held = {}
    for group, titles in (groups | {"leadership": "careless motivated self-motivated"}).items():
        for held[group] in titles.split():
            play.do("title.set", character="kim", title=held[group])
            assert page(play, "titles", ana) == held


def test_a_title_with_one_faction_replaces_its_group_there_and_goes_unnamed(play, ana):
    recognised(play, "malicious", "strong")
    general = {"Malicious": (0, -1), "Strong": (0, -1)}
    play.do("title.set", character="kim", title="bleeding-heart", faction="fbi")
    assert rolled(play, "command", "intimidate", by=ana) == {"Reputation": (0, 2), "Strong": (0, -1)}
    assert rolled(play, "command", "intimidate", faction="swat") == general
    assert rolled(play, "command", "intimidate", target=play.character("stranger")) == {}
    play.do("title.clear", character="kim", title="bleeding-heart", faction="fbi")
    assert rolled(play, "command", "intimidate") == general
    play.do("title.clear", character="kim", title="strong")
    assert rolled(play, "command", "intimidate") == {"Malicious": (0, -1)}


@pytest.mark.parametrize(
    ("points", "rank", "harder"),
    [
        *((-30, -4, 4), (-20, -4, 4), (-19, -3, 4), (-15, -3, 4), (-14, -2, 2), (-10, -2, 2), (-9, -1, 1), (-5, -1, 1)),
        *((-4, 0, 0), (4, 0, 0), (5, 1, 0), (9, 1, 0), (10, 2, -1), (15, 3, -2), (19, 3, -2), (20, 4, -2), (30, 4, -2)),
    ],
)
def test_a_rank_is_five_points_and_tells_on_social_rolls_with_that_faction(play, ana, points, rank, harder):
    play.do("fame.add", character="kim", faction="fbi", points=points)
    backing = {"Their full backing": (2, 0)} if rank == 4 else {}
    assert page(play, "ranks", ana) == ({"fbi": rank} if rank else None)
    assert rolled(play, by=ana) == ({"Standing": (0, harder)} if harder else {}) | backing
    assert rolled(play, "streetwise") == backing
    assert rolled(play, faction="swat") == {}


def test_titles_and_a_rank_add_up_and_wait_while_the_module_is_off(play, ana):
    play.do("fame.add", character="kim", faction="fbi", points=-10)
    recognised(play, "malicious", "strong")
    play.do("module.set", module="harmony")
    play.do("module.set", module="fame", on=False)
    assert rolled(play, "command", "intimidate") == {}
    play.do("mission.end", success=False)
    for op, args in (("fame.add", {"character": "kim", "points": 1}), ("mission.end", {"tier": 1})):
        with pytest.raises(AgainstRules, match=r"(?i)module .?fame"):
            play.do(op, **args)
    play.do("module.set", module="fame")
    assert rolled(play, "command", "intimidate") == {"Malicious": (0, -1), "Strong": (0, -1), "Standing": (0, 2)}
    assert play.log("roll")[0]["difficulty"] == 3
    play.do("roll.opposed", character="kim", skill="command", rival="spy", context=check("", "intimidate")["context"])
    assert play.modifiers("roll") == {"Malicious": 1, "Strong": 1, "Standing": -2}


@pytest.mark.parametrize(
    ("before", "success", "change", "after"),
    [(3, True, None, 3), (3, True, 0, 3), (3, True, 2, 5), (3, False, None, 2), (3, False, -2, 1), (1, False, -2, 0)],
)
def test_a_mission_changes_the_fame_of_those_who_were_on_it(play, ana, before, success, change, after):
    for id in ("kim", play.character("away", owners=[ana]), "spy"):
        play.do("fame.add", character=id, points=before)
    play.do("mission.end", success=success, fame=change, absent=["away"])
    assert [page(play, "fame", of=id) for id in ("kim", "away", "spy")] == [after, before, before]


def test_distinctive_looks_add_one_fame_each_and_only_once(play, ana):
    for tag, fame in (("distinctive-style", 2), ("distinctive-features", 4)):
        play.do("tag.set", character="kim", tag=tag)
        play.do("mission.end", fame=1)
        assert panel(play, ana)["Fame"]["figures"][0]["value"] == fame
    play.do("fame.recognise", character="kim", observer="spy", rolls="63 3 62 5")
    assert play.log()[-1]["text"] == "Spy recognises Kim: their name, titles and 1 past job."


@pytest.mark.parametrize(
    ("fame", "skills", "rolls", "tn", "successes"),
    [
        (4, {"streetwise": 4}, "63 3 62 5", 8, 2),
        (0, {"streetwise": 4}, "65 5 5 5", 12, 0),
        (4, {}, "63 62 5", 9, 1),
        (12, {"streetwise": 4}, "1 2 3 4", 2, 3),
        (30, {}, "1 1 2", 2, 1),
    ],
)
def test_recognition_is_streetwise_at_twelve_less_fame(play, fame, skills, rolls, tn, successes):
    play.do("fame.add", character="kim", points=fame)
    play.do("title.set", character="kim", title="motivated")
    play.character("eye", skills=skills)
    assert play.do("fame.recognise", character="kim", observer="eye", rolls=rolls) == {"successes": successes}
    assert play.log("roll")[0]["tn"] == tn
    assert rolled(play, "bargain", target="eye") == ({"Motivated": (1, 0)} if successes else {})
    assert rolled(play, "bargain") == rolled(play, "bargain", target=None) == {}


def test_the_lowest_target_number_holds_only_after_fame_and_penalties_are_summed(play):
    play.do("module.set", module="tricks")
    play.do("trick.learn", character="spy", trick="ready-for-anything")
    play.do("sustain.set", character="spy", effect="ready-for-anything")
    play.do("fame.add", character="kim", points=12)
    assert play.do("fame.recognise", character="kim", observer="spy", rolls="1222") == {"successes": 3}


def test_an_observer_tries_once_at_each_fame_and_never_forgets(play):
    recognised(play, "motivated")
    play.do("fame.add", character="kim", points=1)
    assert play.do("fame.recognise", character="kim", observer="spy", rolls="2222") == {"successes": 0}
    assert rolled(play, "bargain") == {"Motivated": (1, 0)}
    play.do("fame.add", character="kim", points=-1)
    with pytest.raises(AgainstRules, match="had their chance"):
        play.do("fame.recognise", character="kim", observer="spy")


@pytest.mark.parametrize(
    ("mission", "points"),
    [
        ({"tier": 2}, {"mafia": 2, "yakuza": -5, "triads": -2, "shops": -1}),
        ({"tier": 1}, {"mafia": 1, "yakuza": -3, "triads": -1}),
        ({"tier": 2, "target": "shops"}, {"mafia": 2, "yakuza": -2, "triads": -2, "shops": -4}),
        ({"tier": 1, "target": "union"}, {"mafia": 1, "yakuza": -1, "triads": -1, "union": -2}),
        ({"tier": 2, "employer": None}, {"yakuza": -3}),
        ({"tier": 2, "employer": "iran", "target": "israel"}, {"iran": 2, "israel": -3, "munma": -2}),
        ({"tier": 0}, None),
        ({"tier": 2, "success": False}, None),
    ],
)
def test_a_successful_mission_moves_affiliation_by_its_tier(play, mission, points):
    play.do("organisation.add", id="mafia", name="Mafia")
    for id, relation in {"yakuza": "opposed", "triads": "opposed", "shops": "estranged", "union": "allied"}.items():
        play.do("organisation.add", id=id, name=id.title())
        play.do("relation.set", faction=id, other="mafia", relation=relation)
    for id in ("israel", "france", *OLYMPUS.split()):
        play.do("relation.set", faction="iran", other=id, relation="neutral")
    play.do("mission.end", **{"employer": "mafia", "target": "yakuza"} | mission)
    assert (page(play, "points") or None) == points


@pytest.mark.parametrize(
    ("points", "tier", "betrayal", "hired"),
    [(-20, 0, 0, 0), (-20, 2, 1, 1), (-15, 2, 0, 0), (-15, 2, 1, 0), (-15, 1, 0, 1), (-14, 2, 0, 1)],
)
def test_an_employer_turns_away_those_it_hates(play, points, tier, betrayal, hired):
    play.do("fame.add", character="kim", faction="fbi", points=points)
    with nullcontext() if hired else pytest.raises(AgainstRules, match="would not give that work"):
        play.do("mission.end", employer="fbi", tier=tier, betrayal=bool(betrayal))
    assert page(play, "points")["fbi"] == points + tier * hired


# Aegis and every body under it, all of which take its stances towards the outside world.
OLYMPUS = """aegis executive-branch external-affairs fbi administrative-branch internal-affairs legislative-branch gaia
council-of-seven olympus-police air-police swat siu eswat"""
ABROAD = """united-nations poseidon imperial-americana ussa israel iran munma england france germany india china
china-rebels badside-settlers badside-raiders terrorists"""
STANCES = {
    "allied": f"""{OLYMPUS}: united-nations poseidon; united-nations: poseidon; imperial-americana: munma;
        aegis: executive-branch administrative-branch legislative-branch gaia council-of-seven;
        executive-branch: external-affairs fbi internal-affairs; gaia: council-of-seven; israel: france ussa;
        internal-affairs: administrative-branch olympus-police swat siu eswat; olympus-police: air-police swat siu""",
    "estranged": f"""{OLYMPUS}: imperial-americana munma france iran; imperial-americana: ussa; iran: france;
        legislative-branch: executive-branch external-affairs administrative-branch gaia council-of-seven;
        council-of-seven: executive-branch administrative-branch; eswat: fbi swat executive-branch external-affairs""",
    "opposed": f"""{OLYMPUS}: terrorists; iran: israel munma; munma: india; china: china-rebels;
        badside-settlers: badside-raiders""",
}


@pytest.mark.parametrize("id", f"{OLYMPUS} {ABROAD}".split())
def test_the_settings_relations_are_mutual_inherited_and_otherwise_neutral(play, id):
    expected = dict.fromkeys(f"{OLYMPUS} {ABROAD}".split(), "neutral")
    for relation, pairs in STANCES.items():
        for left, right in (map(str.split, each.split(":")) for each in pairs.split(";")):
            expected |= dict.fromkeys(right if id in left else left if id in right else (), relation)
    world = World.of(play.table.state)
    assert {other: world.relation(id, other) for other in world.names()} == expected


KIM = {"character": "kim"}
SECRETS = [
    ("fame.add", KIM | {"faction": "fbi", "points": 4}),
    ("title.set", KIM | {"title": "cruel", "faction": "fbi"}),
    ("fame.recognise", KIM | {"observer": "spy", "faces": [6, 6, 1, 2, 2, 2]}),
    ("relation.set", {"faction": "fbi", "other": "swat", "relation": "opposed"}),
    ("organisation.mark", {"faction": "fbi", "marks": ["likes-careless", "underworld"]}),
    ("override", {"target": "fame", "field": "kim.points.swat", "value": -3}),
    ("title.clear", KIM | {"title": "cruel", "faction": "fbi"}),
]


@pytest.mark.parametrize(
    ("op", "args", "refusal", "words"),
    [
        *(("mission.end", {"fame": fame}, AgainstRules, "0 to 2") for fame in (-1, -2)),
        *(("mission.end", {"success": False, "fame": fame}, AgainstRules, "costs 1 or 2") for fame in (0, 1)),
        *(("mission.end", {"success": fame > 0, "fame": fame}, Invalid, "fame") for fame in (3, -3)),
        ("mission.end", {"tier": 3}, Invalid, "tier"),
        *(("mission.end", {side: "mob"}, NotFound, "organisation") for side in ("employer", "target")),
        *((op, args | {"faction": "mob"}, NotFound, "organisation") for op, args in SECRETS if "faction" in args),
        ("roll", check(faction="mob"), NotFound, "organisation"),
        ("title.set", KIM | {"title": "brave"}, NotFound, "title"),
        ("title.set", KIM | {"title": "kind"}, AgainstRules, "already known as Kind"),
        ("title.clear", KIM | {"title": "cruel"}, AgainstRules, "not known as Cruel"),
        ("title.clear", KIM | {"title": "kind", "faction": "fbi"}, AgainstRules, "not known as Kind to FBI"),
        ("override", {"target": "fame", "field": "kim.titles.honor", "value": "kind"}, Invalid, "of mercy"),
        ("fame.recognise", KIM | {"observer": "kim"}, Invalid, "someone other"),
        ("fame.recognise", KIM | {"observer": "corpse"}, AgainstRules, "dead"),
        ("fame.recognise", KIM | {"observer": "dazed"}, AgainstRules, "no dice"),
        ("fame.recognise", KIM | {"observer": "nobody"}, NotFound, "nobody"),
        ("relation.set", {"faction": "fbi", "other": "fbi", "relation": "allied"}, Invalid, "two different"),
        ("relation.set", {"faction": "fbi", "other": "mob", "relation": "allied"}, NotFound, "organisation"),
        ("organisation.add", {"id": "fbi", "name": "Feds"}, Invalid, "already"),
        ("organisation.mark", {"faction": "fbi", "marks": ["rich"]}, Invalid, "marks"),
    ],
)
def test_refusals(play, op, args, refusal, words):
    play.do("title.set", character="kim", title="kind")
    play.set(play.character("corpse"), wound_state="dead")
    play.set(play.character("dazed", attributes={"knowledge": 1}), wound_state="wounded")
    with pytest.raises(refusal, match=f"(?i){words}"):
        play.do(op, **args)


def all_they_can_learn(play, seat):
    seen = [play.state(seat), play.ask("modules", by=seat), panel(play, seat, None)]
    others = (
        ("organisation.add", {"name": "Mob"}),
        ("mission.end", {}),
        ("roll", check("command", "relevant-expertise")),
    )
    for op, args in (*SECRETS, *others):
        with pytest.raises(Forbidden) as refused:
            play.do(op, by=seat, **args)
        seen.append(str(refused.value))
    if seat in play["kim"].owners:
        asked = check("bargain", "ask-help")
        seen += (
            panel(play, seat),
            play.ask("character.export", by=seat, **KIM),
            play.ask("odds.check", by=seat, **asked),
        )
        seen.append(play.ask("odds.tn", by=seat, tn=asked.pop("difficulty"), **asked))
    return seen


@pytest.mark.parametrize("known", [False, True], ids=["a nobody", "with a title and a rank"])
@pytest.mark.table
def test_nothing_that_players_and_spectators_can_learn_changes_with_the_gms_secrets(play, ana, known):
    if known:
        play.do("title.set", character="kim", title="careless")
        play.do("fame.add", character="kim", faction="fbi", points=10)
    seats = ana, play.join("Ben"), "spectator"
    before = [all_they_can_learn(play, seat) for seat in seats]
    for op, args in SECRETS:
        gms = panel(play)
        play.do(op, **args)
        assert panel(play) != gms
        assert [play.update(seat) for seat in seats] == [None] * 3
        assert [all_they_can_learn(play, seat) for seat in seats] == before


def test_a_player_hears_of_their_own_fame_and_ranks_but_not_the_points(play, ana):
    ben = play.join("Ben")
    play.do("mission.end", fame=1, tier=2, employer="china", target="china-rebels")
    told = [each["text"] for each in play.log("standing", ana)]
    assert told == ["Kim has fame 1.", "Kim now has rank -1 with China Rebels."]
    assert play.state(ana)["modules"]["fame"] == {"kim": {"fame": 1, "titles": {}, "ranks": {"china-rebels": -1}}}
    for seat in (ben, "spectator"):
        assert (play.log("standing", seat), play.state(seat)["modules"]["fame"]) == ([], {})


def test_an_export_carries_the_points_only_if_it_is_the_gms(play, ana):
    play.do("fame.add", character="kim", faction="fbi", points=-13)
    for seat, points in ((ana, -10), ("gm", -13)):
        file = play.ask("character.export", by=seat, character="kim")["json"]
        assert ("points" in json.loads(file)["pages"]["fame"]) == (seat == "gm")
        assert page(play, "points", of=play.do("character.import", json=file)["id"]) == {"fbi": points}


def test_recognition_is_not_handed_down_to_a_newcomer_with_the_same_id(play):
    recognised(play, "motivated")
    file = play.ask("character.export", **KIM)["json"]
    play.do("remove", target="spy")
    copy = play.do("character.import", json=file)["id"]
    assert page(play, "seen_by") == page(play, "seen_by", of=copy) == {}


def test_the_odds_on_a_requested_roll_leave_out_the_titles_that_the_roll_has(play, ana):
    recognised(play, "motivated")
    asked = check("bargain")
    play.do("roll.request", characters=[asked.pop("character")], **asked)
    assert play.prompt.text == "The GM asks for Bargain (4D) against 3."
    assert play.prompt.choices[0].chance == play.ask("odds.check", by=ana, **check("bargain", target=None))["chance"]
    play.answer("roll", by=ana)
    assert play.modifiers("roll") == {"Motivated": 1}


@pytest.mark.parametrize("title", ["kind", "cruel"])
@pytest.mark.parametrize("faction", [None, "fbi"])
@pytest.mark.parametrize(
    ("declared", "op", "args", "words"),
    [
        ({}, "roll.tn", {"skill": "command", "tn": 4, "bonus": -4}, "leaves no dice"),
        ({"trick": "focused-skill", "dice": 7}, "roll.tn", {"skill": "command"}, "7D of 4D"),
        ({"trick": "trick-shot", "dice": 6}, "attack", {"target": "spy", "weapon": "handgun"}, "6D of 6D"),
        ({"power": "bullet-curve", "dice": 6}, "attack", {"target": "spy", "weapon": "handgun"}, "bullet's 6D"),
    ],
)
def test_a_refusal_for_want_of_dice_does_not_tell_who_has_recognised_them(
    play, ana, title, faction, declared, op, args, words
):
    def refusal():
        who = {"attacker" if op == "attack" else "character": "lee"}
        with pytest.raises(AgainstRules, match=words) as refused:
            play.do(op, by=ana, **who, context=check(purposes="ask-help")["context"], **args)
        return str(refused.value)

    for module in ("tricks", "alignment"):
        play.do("module.set", module=module)
    play.character("lee", owners=[ana], weapons=["handgun"], skills={"command": 4, "firearms": 6})
    play.set("tricks", lee__known=["focused-skill:command", "trick-shot:firearms"])
    play.set("alignment", lee__sinner=25, lee__powers=["bullet-curve"])
    play.do("title.set", character="lee", title=title, faction=faction)
    if declared:
        play.do("trick.use" if "trick" in declared else "power.use", character="lee", target="kim", **declared)
    before = refusal()

    play.do("fame.recognise", character="lee", observer="spy", rolls="661 2 2 2")

    assert refusal() == before


def test_a_title_that_takes_the_last_die_fails_the_test_and_does_not_refuse_it(play, ana):
    recognised(play, "cruel")
    asked = {"character": "kim", "skill": "command", "context": check(purposes="ask-help")["context"]}

    assert play.do("roll.tn", by=ana, tn=4, bonus=-3, rolls="", **asked)["successes"] == 0


class TestTypedFaces:
    @pytest.fixture(autouse=True)
    def typing(self, play):
        play.set("options", players_type_faces=True)
        for module in ("tricks", "backgrounds"):
            play.do("module.set", module=module)

    def answers(self, play, ana, op, **args):
        """What Ana is told for each number of faces, and how the roll goes if it is made."""
        told = []
        for count in range(1, 11):
            try:
                play.do(op, by=ana, faces=[3] * count, **args)
                told.append(play.modifiers("roll"))
            except (Forbidden, Invalid) as refusal:
                told.append(str(refusal))
        return told

    @pytest.mark.parametrize("faction", [None, "fbi"])
    @pytest.mark.parametrize(
        ("title", "skill", "purposes", "op", "args"),
        [
            ("kind", "command", "ask-help", "roll", {"difficulty": 3}),
            ("cruel", "command", "ask-help", "roll.tn", {"tn": 4}),
            ("motivated", "bargain", "", "roll.tn", {}),
            ("careless", "bargain", "", "roll.tn", {"rival": "spy"}),
            ("gossip", "streetwise", "crowd-info", "roll", {"difficulty": 3}),
            ("malicious", "command", "intimidate", "roll", {}),
            ("incompetent", "command", "employer", "roll", {}),
        ],
    )
    def test_they_do_not_tell_who_has_recognised_them(self, play, ana, faction, title, skill, purposes, op, args):
        asked = {"character": "kim", "skill": skill, "context": check(skill, purposes)["context"]} | args
        before = self.answers(play, ana, op, **asked)
        play.do("title.set", character="kim", title=title, faction=faction)
        recognised(play)

        assert self.answers(play, ana, op, **asked) == before

    def test_nor_in_answer_to_the_gms_request(self, play, ana):
        asked = check("bargain")
        play.do("roll.request", characters=[asked.pop("character")], **asked)

        with pytest.raises(Forbidden, match="the server rolls"):
            play.answer("roll", by=ana, faces=[3] * 9)
        play.answer("roll", by=ana, rolls="3333")

    @pytest.mark.parametrize(
        ("trick", "attitude"), [("charming-chatter", "receptive"), ("awkward-moment", "unreceptive")]
    )
    def test_nor_how_the_target_takes_to_charm(self, play, ana, trick, attitude):
        play.set("kim", attributes__presence=4)
        play.set("tricks", kim__known=[trick])
        before = self.answers(play, ana, "roll", **check("con"))
        play.do("tag.set", character="spy", tag=attitude)

        assert self.answers(play, ana, "roll", **check("con")) == before

    def test_nor_who_is_an_assassin(self, play, ana):
        asked = check("streetwise", "spot-arms") | {"difficulty": None}
        before = self.answers(play, ana, "roll", **asked)
        play.set("backgrounds", spy__current=["assassin"])

        assert self.answers(play, ana, "roll", **asked) == before

    @pytest.mark.parametrize(
        "asked",
        [check("bargain", target=None), check("streetwise"), check("command", "intimidate")],
        ids=["no target", "no title could count", "a title changes only the difficulty"],
    )
    def test_they_are_taken_where_no_secret_could_change_the_dice(self, play, ana, asked):
        recognised(play, "motivated", "malicious")

        assert play.do("roll", by=ana, faces=[3] * 4, **asked)["successes"] == 4

    def test_the_gm_still_types_them(self, play):
        recognised(play, "motivated")

        assert play.do("roll", faces=[3] * 5, **check("bargain"))["successes"] == 5
