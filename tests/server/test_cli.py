import json
import os
import pty
import re
import signal
import socket
import subprocess
import time
from ipaddress import ip_address
from pathlib import Path
from unittest.mock import patch

import pytest

from support.server import D6TABLE, Server, cli
from support.wire import Switchboard


def as_json(*args):
    return json.loads(cli(*args, "--json").stdout)


def fails(*args):
    done = cli(*args, check=False)
    assert (done.returncode, done.stdout.strip()) == (2, "")
    return done.stderr


@pytest.mark.parametrize("dice", ["4D", "4d6", " 4 d ", "4"])
def test_roll_reads_a_pool_however_it_is_typed(dice):
    result = as_json("roll", dice, "--faces", "2, 5 3,6,6,1", "--difficulty", 3)
    assert (result["successes"], result["effect"], result["complication"]) == (4, 1, False)


def test_roll_speaks_plainly_and_rolls_by_itself():
    assert cli("roll", "3D", "--faces", "2,3,1,6", "--difficulty", 2).stdout == (
        "3D: 2 3, Wild Die 1 6\n1 success against 2, a failure, with a Complication (Effect Value -1)\n"
    )
    result = as_json("roll", "100D")
    assert len(result["faces"]) >= 100
    assert "effect" not in result


def test_odds_are_exact():
    odds = as_json("odds", "1D", "--boosts", 1)
    assert list(odds["at_least"]) == [str(count) for count in range(1, 11)]
    assert (odds["at_least"]["1"], odds["at_least"]["2"], odds["complication"]) == pytest.approx(
        (4 / 6, 2 / 6 * 4 / 6, 1 / 36)
    )
    assert "Moderate" in cli("odds", "4D").stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["roll", "999999D"], "at most 100"),
        (["roll", "4D8"], "8-sided"),
        (["host", "--url", "192.168.1.20:8766"], "--url takes"),
        (["table", "links", "--url", "https://example.org/#key"], "--url takes"),
        (["odds", "4D+2"], "whole dice"),
        (["roll", "2D", "--faces", "3"], "Too few"),
        (["roll", "2D", "--faces", "3,3,3"], "Too many"),
        (["roll", "2D", "--faces", "3,7"], "'7' is not a face"),
        (["table", "list", "--store", "~nobody-at-all/s.db"], "no store"),
        (["table", "list", "--store", "/no/such/store.db"], "no store"),
        (["serve", "--store", "postgres://user:hunter2@db"], "SQLite file"),
    ],
)
def test_an_error_is_one_line_with_its_cause(args, cause):
    error = fails(*args)
    assert cause in error
    assert error.count("\n") == 1
    assert "hunter2" not in error


def test_tables_are_made_together_or_not_at_all(tmp_path):
    store = "--store", tmp_path / "s.db"
    made = [json.loads(line) for line in cli("table", "create", "One", "Two", "--json", *store).stdout.splitlines()]
    assert [list(each) for each in made] == [["table", "gm_key", "invite_key", "spectator_key"]] * 2
    assert "already" in fails("table", "create", "Three", "one", *store)
    assert "printable" in fails("table", "create", "a\nb", *store)
    assert cli("table", "list", *store).stdout == "One\nTwo\n"
    assert as_json("table", "links", "two", *store) == made[1]
    assert (
        f"https://example.org/d6/#{made[0]['gm_key']}"
        in cli("table", "links", "One", "--url", "https://example.org/d6/", *store).stdout
    )

    assert "Nothing was deleted" in fails("table", "delete", "One", *store)
    cli("table", "delete", "One", *store, input="y\n")
    assert "no table named" in fails("table", "links", "One", *store)


def test_a_file_that_is_no_store_is_refused_and_kept(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("Some notes for the next game. " * 50)
    assert "not a database" in fails("serve", "--store", notes)
    assert notes.read_text().startswith("Some notes")


async def test_the_first_start_sets_a_scene_and_later_ones_print_the_same_links(tmp_path):
    with Server(tmp_path, whole_raid=True) as server:
        printed, keys = server.out, server.keys()
        assert re.findall(r"http\S+", printed)[:3] == [
            server.link(keys[each]) for each in ("gm_key", "invite_key", "spectator_key")
        ]
        async with Switchboard(server.port) as board:
            gm, spectator = await board.join(keys["gm_key"]), await board.join(keys["spectator_key"])
            assert (await gm.attempt("undo"))["code"] == "against-rules"
        assert {each["model"] for each in gm.state["landmates"].values()} == {"guges-d", "combat-landmate"}
        assert {"lookout"} < gm.state["characters"].keys() - spectator.state["characters"].keys()
        assert (bool(spectator.state["map"]["walls"]), list(gm.state["encounters"])) == (True, ["dock"])

        assert server.stop(signal.SIGINT) == 0
        assert [json.loads(line)["event"] for line in server.err.splitlines()] == ["listening", "stopped"]
        assert server.start().out == printed
        assert keys["gm_key"] not in server.err


def test_links_for_other_machines_have_an_address_that_needs_no_name_server(tmp_path):
    if "\t00000000\t" not in Path("/proc/net/route").read_text():
        pytest.skip("This machine is on no network.")
    server = Server(tmp_path, "--host", "0.0.0.0").start()
    server.stop()
    (host,) = set(re.findall(r"http://([^:]+):", server.out))
    assert not ip_address(host).is_loopback
    assert not ip_address(host).is_unspecified
    socket.create_server((host, 0)).close()


def test_every_server_option_is_also_a_variable_and_links_can_be_kept_out_of_the_output(tmp_path):
    options = set(re.findall(r"^  --([a-z-]+)", cli("serve", "--help").stdout, re.MULTILINE)) - {"help"}
    for option in options - {"host", "metrics-host", "store", "url"}:
        with patch.dict(os.environ, {f"D6TABLE_{option.upper().replace('-', '_')}": "nonsense"}):
            assert f"--{option}" in fails("serve")
    server = Server(tmp_path).start(env=os.environ | {"D6TABLE_LINKS": "0"})
    server.stop()
    assert server.out == ""


def test_logs_on_a_terminal_are_for_reading(tmp_path):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [D6TABLE, "serve", "--port", "0", "--store", tmp_path / "s.db"], stdout=subprocess.DEVNULL, stderr=theirs
    ) as process:
        line = os.read(ours, 1000)
        process.kill()
    assert b"listening" in line
    assert not line.startswith(b"{")


def test_a_port_in_use_or_a_store_in_use_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        error = fails("serve", "--port", taken.getsockname()[1], "--store", tmp_path / "other.db")
    assert re.fullmatch(r"d6table: Cannot listen .* already in use.*\n", error)
    with Server(tmp_path) as server:
        assert re.fullmatch(
            r"d6table: Another d6table server has .*\n", fails("serve", "--port", 0, "--store", server.store)
        )


async def test_table_commands_work_with_and_without_a_running_server(tmp_path, address):
    (content := tmp_path / "house.toml").write_text('[weapons.handgun]\ndamage = "9D"\n')
    with Server(tmp_path, store=address) as server:
        async with Switchboard(server.port) as board:
            gm = await board.join(server.create("Late")["gm_key"])
            assert gm.state["characters"] == {}
            cli("table", "content", "Late", content, "--store", server.store)
            assert (await gm.settle()).state["house"]["catalog"]["weapons"]["handgun"]["damage"] == "9D"

            server.stop()
            content.write_text('[weapons.handgun]\ndamage = "2D"\n')
            cli("table", "content", "Late", content, "--store", server.store)
            gm = await board.join(server.start().keys("Late")["gm_key"])
            assert gm.state["house"]["catalog"]["weapons"]["handgun"]["damage"] == "2D"


def test_output_is_utf_8_and_a_failure_to_write_it_is_an_error(tmp_path):
    store = "--store", tmp_path / "s.db"
    assert "東京" in cli("table", "create", "東京", *store, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).stdout
    assert "not a host name" in fails("serve", "--host", "a..b", *store)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [D6TABLE, "table", "export", "東京", *store], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_being_told_to_stop_again_and_again_still_stops_cleanly(tmp_path, how):
    with Server(tmp_path) as server:
        while server.process.poll() is None:
            server.process.send_signal(how)
            time.sleep(0.002)
        assert (server.process.returncode, "Traceback" in server.err) == (0, False)


def test_roll_and_odds_take_a_target_number():
    result = as_json("roll", "4D", "--tn", 5, "--faces", "1,4,5,6,3")
    assert (result["totals"], result["successes"], result["botch"]) == ([1, 4, 5, 9], 2, False)
    assert cli("roll", "2D", "--tn", 2, "--faces", "1,1").stdout == "2D at TN 2: 1 1\n0 successes, a botch\n"
    odds = as_json("odds", "2D", "--tn", 8)
    assert (odds["at_least"]["2"], odds["at_least"]["3"], odds["botch"]) == pytest.approx(((5 / 36) ** 2, 0, 1 / 36))
    assert "no --boosts" in fails("roll", "4D", "--tn", 4, "--boosts", 1)
    assert "Too few faces" in fails("roll", "2D", "--tn", 4, "--faces", "3,6")
