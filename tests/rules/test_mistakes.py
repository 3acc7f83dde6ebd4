"""Mistakes planted in a scratch rule. The type checker, the declaration or the dispatcher must refuse each one."""

import re
from pathlib import Path

import pytest
from mypy import api

from d6table_rules.engine import rule_set
from d6table_rules.engine.game import Game
from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.rule import COMMANDS, Args, OwnCharacter, rule
from d6table_rules.engine.rule_set import DeclarationError
from d6table_rules.model.records import Character
from d6table_rules.values.bounded import Ref, Value
from d6table_rules.values.refusal import Forbidden, Invalid, NotFound

ROOT = Path(__file__).parents[2]
SCRATCH = """
from d6table_rules.checks.pending_checks import attempt
from d6table_rules.combat.damage import SOAK
from d6table_rules.combat.exchange import REACTION
from d6table_rules.combat.manoeuvres import GettingUp
from d6table_rules.engine.game import Game
from d6table_rules.engine.prompts import Answer
from d6table_rules.engine.rule import ForCharacter, rule
from d6table_rules.engine.timers import MONTH_ENDS
from d6table_rules.model.pending import Blow, Pool
from d6table_rules.model.records import Character, Tally
from d6table_rules.values.copies import replace


def sound(game: Game, kim: Character, args: ForCharacter, blow: Blow, pool: Pool) -> None:
    kim.body_points = 3
    kim.gear = {**kim.gear, "grenade": 1}
    kim.tally = replace(Tally(), declared=2)
    SOAK.ask(game, kim, "Soak it?", [], blow)
    attempt(game, kim, pool, GettingUp(difficulty=2))


def unsound(game: Game, kim: Character, args: ForCharacter, blow: Blow, pool: Pool) -> None:
    kim.body_pionts = 3  # attr-defined
    kim.body_points = "lots"  # assignment
    kim.wound_state = "hurt"  # assignment
    kim.gear["grenade"] = 1  # index
    blow.amount = 0  # misc
    replace(Tally(), declard=2)  # call-arg
    replace(Tally(), declared="two")  # arg-type
    print(args.charcter)  # attr-defined
    game.log("damage", kim, "is hit", amuont=3)  # call-arg
    game.latest(kim)  # attr-defined
    REACTION.ask(game, kim, "Dodge?", [], blow)  # arg-type
    attempt(game, kim, pool, GettingUp(stake=100))  # call-arg


@REACTION.on_answer  # arg-type
def wrong_continuation(game: Game, kim: Character, blow: Blow, answer: Answer | None) -> None: ...


@MONTH_ENDS.add  # arg-type
def wrong_handler(game: Game, kim: Character) -> None: ...


@rule("scratch", "owner")  # type-var
def untyped_result(game: Game, args: ForCharacter) -> dict[str, int]:
    return {}
"""


def test_the_type_checker_refuses_each_planted_mistake_and_nothing_else(tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch.py").write_text(SCRATCH)
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("MYPYPATH", "rules")

    report, _, _ = api.run([str(scratch), "--no-pretty"])

    found = {(int(line), code) for line, code in re.findall(r"scratch.py:(\d+): error: .*\[([\w-]+)\]$", report, re.M)}
    lines = enumerate(SCRATCH.split("\n"), 1)
    assert found == {(number, line.partition("  # ")[2]) for number, line in lines if "  # " in line}, report


class Hurt(Args, kw_only=True):
    character: OwnCharacter


class HurtAnyone(Args, kw_only=True):
    character: Ref


@pytest.fixture
def declare(monkeypatch):
    """Declares a rule for the length of a test."""
    monkeypatch.setattr(rule_set, "_declared", {})

    def declare(handler, who="owner"):
        rule("scratch", who)(handler)

    yield declare
    COMMANDS.pop("scratch", None)


def test_the_dispatcher_checks_ownership_for_a_handler_that_does_not(play, declare):
    def hurt(game: Game, args: Hurt) -> None:
        game.find(Character, args.character).body_points = 1

    declare(hurt)
    ana = play.join()
    play.character("kim", owners=[ana])
    play.character("thug", npc=True)
    play.character("spy", npc=True, hidden=True)

    with pytest.raises(Forbidden, match="not yours"):
        play.do("scratch", by=ana, character="thug")
    with pytest.raises(NotFound):
        play.do("scratch", by=ana, character="spy")
    play.do("scratch", by=ana, character="kim")

    assert [play[id].body_points == 1 for id in ("kim", "thug", "spy")] == [True, False, False]


def test_an_owners_rule_must_say_what_is_owned(declare):
    def hurt(game: Game, args: HurtAnyone) -> None: ...

    with pytest.raises(DeclarationError, match="OwnCharacter"):
        declare(hurt)


def test_a_result_must_be_a_struct(declare):
    def hurt(game: Game, args: Hurt) -> dict[str, int]:
        return {}

    with pytest.raises(DeclarationError, match="Value"):
        declare(hurt)


def test_a_result_cannot_hold_a_record_since_that_would_bypass_the_projection(declare):
    class Leak(Value):
        victims: list[Character]

    def hurt(game: Game, args: Hurt) -> Leak:
        return Leak([game.find(Character, args.character)])

    with pytest.raises(DeclarationError, match="Character"):
        declare(hurt)


def test_a_record_that_is_found_twice_is_never_stale(play, declare):
    def pay_twice(game: Game, args: Hurt) -> None:
        early, late = game.find(Character, args.character), game.find(Character, args.character)
        late.money += 5
        early.money += 5

    declare(pay_twice)
    before = play[play.character("kim")].money
    play.do("scratch", character="kim")

    assert play["kim"].money == before + 10


def test_a_value_out_of_bounds_is_refused_and_changes_nothing(play, declare):
    def overspend(game: Game, args: Hurt) -> None:
        character = game.find(Character, args.character)
        character.name, character.chi = "Changed", -1

    declare(overspend)
    play.character("kim")

    with pytest.raises(Invalid, match="past a limit"):
        play.do("scratch", character="kim")
    assert play["kim"].name == "Kim"


def test_a_handler_in_a_file_that_the_rule_set_does_not_list_is_refused(declare):
    def handler(game): ...

    handler.__module__ = "d6table_rules.combat.forgotten"

    with pytest.raises(DeclarationError, match="not in the rule set"):
        Hook().add(handler)


def test_only_the_projection_decides_from_what_is_hidden():
    """Other files may set these fields, or copy them to a new thing."""
    reads = re.compile(r"(?<!args)(?<!saved)(?<!hidden=character)\.(hidden|mask|concealed)\b(?! =|,.* = )")
    rules = ROOT / "rules/d6table_rules"

    readers = {file.name for file in rules.rglob("*.py") if reads.search(file.read_text(encoding="utf-8"))}

    assert readers <= {"viewer.py", "projection.py", "names.py"}
    assert "viewer.py" in readers
