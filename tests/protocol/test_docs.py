"""The commands and Python examples in the README and the manual, as they stand there."""

import asyncio
import os
import re
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from typer.main import get_command

from d6table_protocol.client import Client
from d6table_server.cli import app
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.starter import create_starter
from support.server import D6TABLE, Server, cli

ROOT = Path(__file__).parents[2]
PAGES = {str(path.relative_to(ROOT)): path.read_text() for path in (ROOT / "README.md", *ROOT.glob("docs/*.md"))}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)
# These install something, need Docker or never end, so only their options are checked.
NOT_RUN = re.compile(r"make |python3 -m venv |pip |uv tool install |docker |d6table serve")
PLACEHOLDER = re.compile(r"\b(TABLE|FILE|NAME|HASH)\b")


def blocks(page, *languages):
    return [code for language, code in FENCE.findall(PAGES[page]) if language in languages]


def mentions(page, program):
    """Each use of a program, in a block or in the text, as its arguments."""
    lines = "".join(blocks(page, "sh", "text", "")).splitlines()
    for line in (*lines, *re.findall(r"`([^`]+)`", FENCE.sub("", PAGES[page]))):
        for command in re.sub(r"docker exec \S+ ", "", line).split("&&"):
            if command.strip().startswith(f"{program} "):
                yield shlex.split(command.partition(">")[0], comments=True)[1:]


def script(page):
    lines = "".join(blocks(page, "sh")).splitlines()
    lines += re.findall(r"`(d6table (?:roll|odds) [^`]+)`", PAGES[page])
    return "\n".join(line for line in lines if not NOT_RUN.match(line) and not PLACEHOLDER.search(line))


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as running:
        yield running


@pytest.mark.parametrize("page", sorted(filter(script, PAGES)))
def test_a_pages_commands_run(page, tmp_path):
    commands, store = script(page), tmp_path / "store.db"
    if "Friday game" in commands and "table create" not in commands:
        cli("table", "create", "Friday game", "--store", store)
    if "ESWAT raid" in commands:
        with closing(SqliteStore(store)) as opened:
            create_starter(opened)
    # Thousands of fights would show no more than two do. Of two values for an option, the last counts.
    commands = re.sub(r"d6table rehearse [^#\n]*", r"\g<0> --fights 2 ", commands)
    path = f"{Path(D6TABLE).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "D6TABLE_STORE": str(store)}
    done = subprocess.run(["sh", "-ec", commands], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout


def options_of(arguments):
    command, arguments = get_command(app), list(arguments)
    while arguments and hasattr(command, "commands"):
        command = command.commands[arguments.pop(0)]
    return {name for each in command.params for name in (*each.opts, *each.secondary_opts)}


def test_every_subcommand_and_option_that_is_named_exists():
    uses = [(page, arguments) for page in PAGES for arguments in mentions(page, "d6table")]
    assert len(uses) > 15
    for page, arguments in uses:
        assert {each for each in arguments if each.startswith("--")} <= options_of(arguments), page


def test_the_table_of_options_has_each_of_the_servers():
    rows = [line.split("|")[1] for line in PAGES["docs/operations.md"].splitlines() if line.startswith("| `--")]
    listed = re.findall(r"--[\w-]+", "".join(rows))
    assert {each.replace("--no-", "--") for each in listed} == {
        each.replace("--no-", "--") for each in options_of(["serve"])
    }


def test_every_make_target_that_is_named_exists():
    named = {arguments[0] for page in PAGES for arguments in mentions(page, "make")}
    assert {"run", "test"} <= named <= set(re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE))


def test_no_python_example_is_without_its_test():
    assert {page: len(found) for page in PAGES if (found := blocks(page, "python"))} == {
        "docs/architecture.md": 1,
        "docs/protocol.md": 1,
    }


def python(code, *arguments):
    command = [sys.executable, "-c", code, *arguments]
    done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_client_example_rolls(server):
    (code,) = blocks("docs/protocol.md", "python")
    assert python(code, server.link(server.keys()["invite_key"])).startswith("Dice bot rolls 4D")


A_TAUNT = """
from support.play import Play
play = Play()
play.do("combat.taunt", character=play.character("ann"), target=play.character("bob"))
print(play.log()[-1]["text"], *play["bob"].conditions)
"""


def test_the_example_rule_plays():
    (code,) = blocks("docs/architecture.md", "python")
    assert python(code + A_TAUNT) == "Ann taunts Bob. afraid\n"


async def test_the_bot_gives_odds_and_calls_turns(server):
    path, keys = ROOT / "docs/bot.py", server.keys()
    assert len(path.read_text().splitlines()) <= 30
    link = server.link(keys["invite_key"])
    bot = await asyncio.create_subprocess_exec(sys.executable, path, link, stdout=subprocess.PIPE)
    try:
        async with asyncio.timeout(60), Client(server.link(keys["gm_key"])) as gm:
            own_link = (await bot.stdout.readline()).split()[-1].decode()
            async with Client(own_link) as again:
                assert again.state["seats"][again.seat]["name"] == "Odds bot"

            async def reply(op, **args):
                await gm.command(op, **args)
                await gm.until(lambda: gm.log[-1]["by"] == "Odds bot")
                return gm.log[-1]["said"], "private" in gm.log[-1]

            assert await reply("chat", text="!odds 1D 1") == ("1D against 1 succeeds 67% of the time.", False)
            assert (await reply("chat", text="!odds 1D 1", to=[again.seat]))[1]
            for slip in ("!odds", "!odds 4D hard", "!odds 4D8 3", f"!odds 4D {10**30}"):
                assert (await reply("chat", text=slip))[0].startswith("Give me a pool")
            assert await reply("combat.start", combatants=["kestrel"]) == ("Kestrel, you're up.", False)
    finally:
        bot.kill()
        await bot.wait()


@pytest.mark.parametrize("page", ["docs/first-evening.md", "docs/gm.md"])
def test_every_button_that_the_gm_is_told_to_press_exists(page):
    sources = [*ROOT.glob("plugins/*/src/**/*.ts"), *ROOT.glob("rules/**/*.py")]
    labels = "".join(path.read_text() for path in sources if "generated" not in path.parts)
    named = re.findall(r"\*\*([A-Z].*?)\*\*", PAGES[page])
    assert named
    assert [name for name in named if not re.search(rf'"{name}[" ]', labels)] == []
