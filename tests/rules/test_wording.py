"""The rules speak to people at a table, who press buttons and know no ops, types or field names."""

import ast
import re
from pathlib import Path

import pytest

import d6table_rules
import d6table_server
from d6table_rules.values.refusal import Refusal
from d6table_server.table.registry import QUERIES
from d6table_server.table.schema import schema
from support.chaos import Chaos, staged
from support.wording import jargon_in

SPEAKERS = {"Invalid", "Forbidden", "NotFound", "AgainstRules", "Stale", "warn", "log", "log_privately", "announce"}
FOR_PROGRAMS = ("seat.grant", "seat.admit", "dice.contribute")


def spoken(path):
    """The words handed to a refusal, a warning or the log, with a stand-in for whatever is filled in."""
    for call in ast.walk(ast.parse(path.read_text())):
        if isinstance(call, ast.Call) and getattr(call.func, "id", getattr(call.func, "attr", "")) in SPEAKERS:
            for node in (each for argument in (*call.args, *call.keywords) for each in ast.walk(argument)):
                if isinstance(node, ast.Constant) and " " in str(node.value):
                    yield node.value


def sources():
    return [path for package in (d6table_rules, d6table_server) for path in Path(package.__file__).parent.rglob("*.py")]


def test_no_refusal_warning_or_log_entry_is_written_for_programmers():
    said = [(path.name, text) for path in sources() for text in spoken(path)]

    assert any("There is no fight going on" in text for _, text in said)
    # Only a program can name an op that does not exist, or choose an id.
    found = [
        (name, text) for name, text in said if jargon_in(text) and not re.search(r"\bop\b|choose an id|^The id", text)
    ]
    assert found == []


def test_sums_of_money_are_written_in_one_place():
    """`dollars` puts a minus sign before the dollar sign."""
    assert [path.name for path in sources() if re.search(r"\$\{", path.read_text())] == ["bounded.py"]


def help_shown(description):
    """As `prose` in the forms has it: a sentence with code in it is left out, and so is a later paragraph."""
    first, *rest = re.sub(r"`(\d+D[+\d]*)`", r"\1", description).split("\n\n")
    sentences = re.split(r"(?<=\.)\s", " ".join([first, *(each for each in rest if "`" not in each)]))
    return " ".join(each for each in sentences if "`" not in each)


def test_every_form_explains_itself_in_the_games_words():
    whole, found = schema(), []
    for op, command in whole["commands"].items():
        fields = whole["$defs"][command["args"]["$ref"].rpartition("/")[2]]["properties"]
        texts = [help_shown(each.get("description", "")) for each in (command, *fields.values())]
        if op not in FOR_PROGRAMS:
            found += [(op, text) for text in texts if jargon_in(text)] + [(op, "no help")] * (not texts[0])
    assert found == []


@pytest.mark.parametrize("seed", range(4))
def test_nothing_said_in_a_random_game_is_for_programmers(seed):
    play, seats = staged(seed, modules=seed > 0)
    chaos, said = Chaos(play, seats, seed), set()
    for _ in range(1200):
        by, op, args = chaos.next()
        if op in FOR_PROGRAMS or "id" in args:
            continue
        try:
            if op in QUERIES:
                play.ask(op, by=by, **args)
            else:
                said.update((op, text) for text in play.warnings(op, by=by, **args))
                play.do(op, by=by, **args)
                said.update((op, entry["text"]) for entry in play.log())
        except Refusal as refusal:
            said.add((op, str(refusal)))

    assert len(said) > 300
    assert sorted((op, text) for op, text in said if jargon_in(text)) == []
