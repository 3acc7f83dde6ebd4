"""No hidden or masked name, secret label or GM's note reaches another seat, by any route."""

import os
from types import SimpleNamespace

import msgpack
import pytest
from msgspec import Raw

from d6table_protocol.messages import Command
from d6table_rules.model.records import Character, Prompt
from d6table_rules.values.refusal import Refusal
from d6table_server.table.registry import COMMANDS, QUERIES
from support.chaos import SECRETS, Chaos, staged

SEEDS, STEPS = 40 if os.environ.get("D6TABLE_TEST_LONG") else 6, 200


def read_back(play, seat, **args):
    """The whole log, through the `history` query."""
    changes, log, before = play.table.unstored_bytes(), [], play.table.seq + 1
    store = SimpleNamespace(changes=lambda _, first, last, *limits: changes[first - 1 : last])
    while before:
        query = Command("q", "history", Raw(msgpack.packb({"before": before, **args})))
        page = play.table.query(play.seat(seat), query)(store)
        log[:0], before = page["log"], page["before"]
    return log


def told(send, op, by, args):
    """All that comes back to the sender, be it a result or a refusal."""
    try:
        return msgpack.packb(send(op, by=by, **args))
    except Refusal as refusal:
        return str(refusal).encode()


def secret_roll(chaos, seat, label):
    """For someone who has a prompt open, if anyone has, since a new roll may settle it."""
    state, pick = chaos.play.table.state, chaos.random.choice
    theirs = [each.id for each in state.all(Character) if seat == "gm" or seat in each.owners]
    waiting = [each.character for each in state.all(Prompt) if each.character in theirs]
    args = {"character": pick(waiting or theirs or ["nobody"]), "skill": "stealth", "label": label}
    args |= pick([{}, {"action": True}, {"action": True, "actions": 2}, {"chi": True}, {"lucky": True}])
    visibility = {"visibility": pick(["gm", "blind"])}
    return pick(
        [("roll", args | visibility), ("roll.tn", args | visibility | {"tn": 4})]
        + [("roll.opposed", args | {"rival": "leader", "secret": True})] * (seat != "gm")
    )


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("modules", [False, True], ids=["no modules", "all modules"])
def test_secrets_hold_in_any_game(seed, modules):
    play, seats = staged(seed, modules=modules)
    play.do("encounter.save", name="ZzNote", things=["zz-hidden", "boss"])
    chaos, labels = Chaos(play, seats, seed), {}
    for step in range(STEPS):
        by, op, args = chaos.next()
        seated = [seat for seat in seats if play.seat(seat)]
        if step % 5 == 0:
            labels[label := f"<{step}>"] = by
            op, args = secret_roll(chaos, by, label)
        elif step % 11 == 0:
            by, op, args = "gm", "undo", {}
        print(step, by, op, args)
        answers = [told(play.warnings, op, seat, args) for seat in seated if op in COMMANDS]
        answer = told(play.ask if op in QUERIES else play.do, op, by, args)
        for heard in (*answers, *[answer] * (by != "gm")):
            assert not [secret for secret in SECRETS if secret in heard and secret not in msgpack.packb(args)], heard

    gms, spectators = read_back(play, "gm"), read_back(play, "spectator")
    assert any(entry.get("label") in labels for entry in gms)
    for seat in filter(play.seat, seats):
        heard = msgpack.packb([play.welcome(seat), read_back(play, seat)])
        assert not [secret for secret in SECRETS if secret in heard]
        assert not [label for label, sender in labels.items() if sender != seat and label.encode() in heard]
    for seat in filter(play.seat, ("gm", *seats)):
        assert read_back(play, seat, public=True) == spectators
    # The GM's log marks exactly what spectators do not read in the same words.
    unmarked = [
        (each["seq"], each.get("seen_as", each["text"])) for each in gms if "seen_as" in each or "private" not in each
    ]
    assert unmarked == [(each["seq"], each["text"]) for each in spectators]
    assert all("private" in each for each in gms if "seen_as" in each)


@pytest.mark.parametrize("visibility", ["public", "gm", "blind"])
def test_a_label_goes_on_its_own_roll_and_not_on_the_attack_that_the_roll_settles(play, visibility):
    ana = play.join("Ana")
    play.do("module.set", module="harmony")
    play.character("hero", owners=[ana])
    play.character("thug", npc=True)
    play.set("hero", points_prompt="always")
    play.do("attack", by=ana, attacker="hero", target="thug", rolls="5 5 5")
    assert play.prompt.kind == "attack-points"

    play.do("roll", by=ana, character="hero", skill="stealth", visibility=visibility, label="mark")

    assert play.log(seat="spectator")[0]["text"].startswith("Thug is hit")
    (labelled,) = (entry for entry in play.log() if "label" in entry)
    assert labelled["text"].startswith("Hero rolls Stealth")
    assert ("mark" in str(play.log(seat="spectator"))) == (visibility == "public")


def test_the_label_of_an_answer_goes_on_what_the_answer_did(play):
    play.character("hero", owners=[ana := play.join("Ana")])
    play.do("roll.request", skill="search")
    play.answer("roll", by=ana, label="mark")
    assert play.log(seat="spectator")[0]["label"] == "mark"


@pytest.mark.parametrize(
    ("hidden", "seen"), [(None, ["Guard"]), (True, []), (False, ["Sniper", "Guard"])], ids=["as saved", "yes", "no"]
)
def test_deploy_hides_as_it_is_told_and_its_undo_names_nobody_to_the_players(play, hidden, seen):
    play.character("sniper", npc=True, hidden=True)
    play.character("guard", npc=True)
    play.do("encounter.save", id="ambush", name="Ambush", things=["sniper", "guard"], clear=True)
    warned = "Sniper" in str(play.warnings("encounter.deploy", encounter="ambush", hidden=hidden))

    play.do("encounter.deploy", encounter="ambush", hidden=hidden)

    assert [each["name"] for each in play.state("spectator")["characters"].values()] == seen
    assert warned == (hidden is False)
    play.do("undo")
    assert [entry["text"] for entry in play.log(seat="spectator")] == ["GM undoes a change."] * bool(seen)


def test_an_override_that_names_something_hidden_is_told_to_the_gm_alone(play):
    play.character("hero", owners=[ana := play.join("Ana")])
    play.do("landmate.create", id="suit", model="guges", name="Prototype", hidden=True)
    play.set("hero", used={"suit": 1})
    assert ("Prototype" in play.log()[0]["text"], play.log(seat=ana)) == (True, [])
