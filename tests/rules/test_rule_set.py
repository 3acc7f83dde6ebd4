"""The list in `registry.py` alone decides the order of hook handlers and of the reference."""

import json
import subprocess
import sys
from itertools import groupby
from types import SimpleNamespace

import pytest

from d6table_rules.engine.hooks import Registry
from d6table_rules.engine.modules import MODULES, SWITCHED
from d6table_rules.engine.rule_set import CHAPTER_OF, DeclarationError, import_unlisted_files
from d6table_rules.engine.timers import MONTH_ENDS
from d6table_server.table.schema import schema

IMPORT_SHUFFLED = """
import json, random, sys
from importlib import import_module
from types import SimpleNamespace

files = sys.argv[2:]
random.Random(sys.argv[1]).shuffle(files)
for file in files:
    import_module(file)

from d6table_rules.engine.hooks import Hook
from d6table_rules.engine.modules import MODULES
from d6table_server.table.schema import schema

hooks = {f"the panel of {id}": module.panels for id, module in MODULES.items()}
for file, module in list(sys.modules.items()):
    if file.startswith("d6table_"):
        hooks |= {f"{file}.{name}": each for name, each in vars(module).items() if isinstance(each, Hook)}
table = SimpleNamespace(modules=tuple(MODULES))
order = {name: [[each.__module__, each.__name__] for each in hook.live(table)] for name, hook in hooks.items()}
print(json.dumps({"hooks": order, "commands": list(schema()["commands"]), "queries": list(schema()["queries"])}))
"""


def test_the_order_of_imports_changes_nothing():
    programs = [
        subprocess.Popen([sys.executable, "-c", IMPORT_SHUFFLED, seed, *CHAPTER_OF], stdout=subprocess.PIPE)
        for seed in "12"
    ]
    first, second = (json.loads(each.communicate(timeout=60)[0]) for each in programs)

    assert first == second
    assert first["commands"] == list(schema()["commands"])
    assert len(first["hooks"]) > 60
    for name, handlers in first["hooks"].items():
        files = [file for file, _ in handlers]
        assert files == sorted(files, key=list(CHAPTER_OF).index), name


@pytest.mark.parametrize(
    ("hook", "files"),
    [
        pytest.param(MONTH_ENDS, ["gear", "campaign"], id="pay comes before a module's bills"),
        pytest.param(SWITCHED, ["campaign", "lifecycle"], id="healing resumes after the modules have reacted"),
    ],
)
def test_where_the_core_stands_among_the_modules(hook, files):
    handlers = hook.live(SimpleNamespace(modules=tuple(MODULES)))

    assert [folder for folder, _ in groupby(each.__module__.split(".")[1] for each in handlers)] == files


def test_every_file_that_declares_something_is_listed():
    import_unlisted_files()


def test_each_chapter_of_the_reference_is_in_one_piece():
    chapters = [chapter for chapter, _ in groupby(rule["chapter"] for rule in schema()["commands"].values())]

    assert chapters == list(dict.fromkeys(CHAPTER_OF.values()))


def test_a_second_handler_cannot_take_a_name():
    handlers = Registry()
    handlers.under("rest")(print)

    with pytest.raises(DeclarationError, match="'rest' already"):
        handlers.under("rest")(len)
