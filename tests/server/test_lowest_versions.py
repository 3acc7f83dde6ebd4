"""d6table runs on the lowest version of each dependency that it asks for."""

import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from support.programs import free_port
from support.server import LOOPBACK, Server, cli
from support.wire import Switchboard

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
MAIN = "from d6table_server.cli import main; main()"
ROLL = """
import asyncio
from d6table_protocol.client import Client

async def roll():
    async with Client(sys.argv[1]) as table:
        print(await table.command("roll", dice="4D"))

asyncio.run(roll())
"""


def at_its_lowest(dependency):
    requirement = Requirement(dependency)
    (lowest,) = (each.version for each in requirement.specifier if each.operator == ">=")
    requirement.specifier = SpecifierSet(f"=={lowest}")
    return str(requirement)


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    """`d6table` from this source tree, in an environment that has nothing else."""
    python = (folder := tmp_path_factory.mktemp("lowest")) / "bin/python"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    pins = map(at_its_lowest, PROJECT["project"]["dependencies"])
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", "--no-compile", *pins], check=True
    )
    sources = [str((ROOT / each).parent) for each in PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]]
    return python, "-I", "-c", f"import sys; sys.path += {sources}\n{MAIN}"


def test_the_command_line(program, tmp_path):
    def run(*args):
        return cli(*args, program=program).stdout

    store = "--store", tmp_path / "store.db"
    assert "[env var" in run("serve", "--help").replace("\\[", "")
    assert "success" in run("roll", "4D")
    assert "%" in run("odds", "4D")
    assert ".gm." in run("table", "create", "First", *store)
    (export := tmp_path / "first.jsonl").write_text(run("table", "export", "First", *store))
    assert ".gm." in run("table", "import", export, "--name", "Second", *store)
    refused = cli("table", "links", "Third", *store, program=program, check=False)
    assert (refused.returncode, "no table named" in refused.stderr) == (2, True)


async def test_a_served_table(program, tmp_path, address):
    metrics = free_port()
    with Server(tmp_path, "--metrics-port", str(metrics), store=address, program=program) as server:
        keys = server.keys()
        async with Switchboard(server.port) as board:
            gm, ana = await board.join(keys["gm_key"]), await board.join(keys["invite_key"], name="Ana")
            await gm.do("session.start")
            await ana.do("character.take", character="kestrel")
            await gm.do("attack", attacker="gunman-1", target="kestrel", weapon="automatic-rifle")
            await gm.do("undo")
            assert "from 1 to 100" in (await ana.attempt("roll", {"dice": "4D", "difficulty": 0}))["message"]
            assert (await ana.ask("history", before=99))["log"] == ana.log
        rolled = cli(server.link(keys["gm_key"]), program=(*program[:-1], program[-1].replace(MAIN, ROLL)))
        assert "successes" in rolled.stdout
        assert b"combat.next" in LOOPBACK.open(f"{server.url}schema.json").read()
        assert b"d6table_changes_total" in LOOPBACK.open(f"http://127.0.0.1:{metrics}/metrics").read()
        assert "Warning" not in server.err
