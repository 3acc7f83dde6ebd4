"""Every kind of petition, as the GM and its player read it."""

import pytest

from d6table_rules.values.refusal import AgainstRules
from support.campaign import switch_all_on

ASK = "faction.ask"
PETITIONS = [
    ("sidekick.seek", {"waive": True}, "a sidekick, with no roll"),
    ("limit.break", {}, "a Limit Break"),
    ("lifestyle.set", {"lifestyle": "high"}, "a high lifestyle"),
    ("background.take", {"background": "wise-guy", "choices": ["throwing"]}, "the background Wise Guy"),
    ("trick.use", {"trick": "taking-20"}, "leave to use Taking 20 (Search), as there is time and failing is harmless"),
    ("faction.donate", {"item": "grenade", "money": 50}, "leave to give The Crows 1 x Grenade, worth $50"),
    (ASK, {"advantage": "group-initiation"}, "initiation from The Crows"),
    (
        ASK,
        {"advantage": "buy-sell", "item": "handgun", "sell": True},
        "the sale of Handgun through The Crows, for $400",
    ),
    (ASK, {"advantage": "bail-out"}, "a bail-out from The Crows"),
    (ASK, {"advantage": "backup", "tn": 8}, "backup from The Crows, suggesting TN 8"),
    (ASK, {"advantage": "requisition", "item": "knife"}, "the loan of Knife from The Crows"),
    (ASK, {"advantage": "safehouse", "where": "remote"}, "a safehouse (remote) from The Crows"),
    (ASK, {"advantage": "find-work"}, "work from The Crows"),
    (ASK, {"advantage": "answer-questions"}, "answers from The Crows"),
]


@pytest.mark.parametrize(("op", "args", "wanted"), PETITIONS)
def test_a_petition_and_its_answer_are_sentences(play, op, args, wanted):
    switch_all_on(play)
    ana = play.join("Ana")
    play.character("kim", owners=[ana], weapons=["handgun"])
    play.set("kim", character_points=20, gear={"grenade": 1})
    play.set("karma", kim__granted=3)
    play.set("tricks", kim__known=["buying-successes:search", "taking-20:search"])
    play.do("robot.build", character="kim")
    play.do("faction.create", id="crows", name="The Crows", leaders=["kim"], ratings={"magic": 1, "intelligence": 4})
    if op == "limit.break":
        play.do("combat.start", combatants=["kim"])

    play.do(op, by=ana, character="kim", **args, **({"faction": "crows"} if op.startswith("faction") else {}))
    assert play.log("petition", ana)[0]["text"] == f"Kim asks the GM for {wanted}."

    (id,) = play.state()["modules"]["petitions"]
    play.do("petition.decline", petition=id)
    assert play.log("petition", ana)[0]["text"].endswith(f"declines the request of Kim for {wanted}.")


def test_a_second_petition_waits_beside_the_first_unless_it_reads_the_same(play):
    switch_all_on(play)
    ana = play.join("Ana")
    play.character("kim", owners=[ana])
    play.do("faction.create", id="crows", name="The Crows", members=["kim"])
    asking = {"by": ana, "character": "kim", "faction": "crows"}
    for advantage in ("backup", "safehouse"):
        play.do(ASK, advantage=advantage, agreed=[], **asking)
    assert "takes the place" in play.warnings(ASK, advantage="backup", **asking)[0]
    play.do(ASK, advantage="backup", **asking)
    assert len(play.state()["modules"]["petitions"]) == 2

    for tn in range(2, 10):
        play.do(ASK, advantage="backup", tn=tn, **asking)
    with pytest.raises(AgainstRules, match="10 requests waiting"):
        play.do(ASK, advantage="bail-out", **asking)
