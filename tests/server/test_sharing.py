"""`serve --share`, against a stand-in for cloudflared."""

import asyncio
import json
import os
import signal
from contextlib import suppress

import msgpack
import pytest
from structlog.testing import capture_logs
from websockets.asyncio.client import connect

from d6table_server.net import tunnel
from support import cloudflared
from support.programs import until
from support.server import LOOPBACK, Server, cli


def is_running(run):
    with suppress(ProcessLookupError):
        os.kill(run["pid"], 0)
        return True
    return False


@pytest.fixture
def programs(tmp_path, monkeypatch):
    (folder := tmp_path / "programs").mkdir()
    monkeypatch.setenv("PATH", str(folder))
    return folder


async def hello(url, key, client):
    address = f"{url.rstrip('/').replace('http', 'ws')}/ws"
    async with connect(address, additional_headers={"CF-Connecting-IP": client}, proxy=None) as socket:
        await socket.send(msgpack.packb({"type": "hello", "version": 1, "key": key}))
        answer = msgpack.unpackb(await socket.recv())
    return answer.get("code", answer["type"])


def test_without_the_program_one_line_says_how_to_get_it_and_nothing_is_made(programs, tmp_path):
    refused = cli("serve", "--share", "--store", tmp_path / "store.db", check=False)

    assert (refused.returncode, refused.stderr.count("\n"), "install cloudflared" in refused.stderr) == (2, 1, True)
    assert not (tmp_path / "store.db").exists()


async def test_links_come_when_it_is_ready_again_after_it_dies_and_it_ends_with_the_server(
    programs, tmp_path, monkeypatch
):
    cloudflared.install(programs, "works")
    monkeypatch.setenv("TUNNEL_TOKEN", "of the user's own tunnel")
    with Server(tmp_path, "--share") as server:
        keys = server.keys()
        await until(lambda: "█" in server.out)
        assert f"Players     https://run-0.tunnel.test/#{keys['invite_key']}" in server.out
        assert [line.split()[0] for line in server.out.splitlines() if "127.0.0.1" in line] == ["Host"]
        assert json.load(LOOPBACK.open(f"{server.url}address.json")) == {"url": "https://run-0.tunnel.test"}
        (first,) = cloudflared.runs(programs)
        assert ("TUNNEL_TOKEN" in first["environment"], "ingress" in first["config"]) == (False, False)
        assert await hello(first["url"], keys["gm_key"], "192.0.2.1") == "welcome"

        os.kill(first["pid"], signal.SIGKILL)
        await until(lambda: f"https://run-1.tunnel.test/#{keys['gm_key']}" in server.out)
        assert "run-1.tunnel.test" in cli("table", "links", "--store", server.store).stdout

        assert server.stop(signal.SIGTERM) == 0
        assert not any(map(is_running, cloudflared.runs(programs)))


@pytest.mark.parametrize(("tables", "printed"), [(2, 2), (4, 0)])
async def test_a_few_tables_links_are_printed_whatever_their_names(programs, tmp_path, tables, printed):
    cloudflared.install(programs, "works")
    cli("table", "create", *(f"Campaign {number}" for number in range(tables)), "--store", tmp_path / "store.db")
    with Server(tmp_path, "--share") as server:
        await until(lambda: server.out.count("scan this") == tables or "d6table table links" in server.out)
        server.stop(signal.SIGTERM)

    assert server.out.count("Players     https://run-0.tunnel.test/#") == printed


async def test_wrong_links_count_against_the_real_client_and_only_the_tunnel_is_believed(programs, tmp_path):
    cloudflared.install(programs, "works")
    with Server(tmp_path, "--share") as server:
        await until(lambda: "Shared at" in server.out)
        shared, wrong = cloudflared.runs(programs)[0]["url"], "0123456789.gm.wrong"

        for url, client in [(shared, "2001:db8::{:x}"), (server.url, "198.51.100.{}")]:
            assert "rate-limited" in [await hello(url, wrong, client.format(number)) for number in range(60)]
        assert await hello(shared, wrong, "2001:db8:0:1::1") == "forbidden"
        assert await hello(shared, wrong, "not an address") == "forbidden"
        server.stop(signal.SIGTERM)


async def test_it_is_tried_again_when_it_refuses_hangs_or_babbles_and_killed_if_it_will_not_stop(programs, monkeypatch):
    for name, seconds in {"READY_SECONDS": 1.5, "STOP_SECONDS": 0.2, "FIRST_RETRY_SECONDS": 0.01}.items():
        monkeypatch.setattr(tunnel, name, seconds)
    program, addresses = cloudflared.install(programs, "refuses", "hangs", "babbles", "deaf"), []

    with capture_logs() as logs:
        task = asyncio.create_task(tunnel.keep_open(str(program), 1, addresses.append))
        await until(lambda: addresses)
        task.cancel()
        await asyncio.wait([task])

    refused, hung, *_ = (each["cause"] for each in logs if each["log_level"] == "warning")
    assert ("429 Too Many Requests" in refused, "no tunnel after 1.5 seconds" in hung) == (True, True)
    assert addresses == [f"https://run-{len(cloudflared.runs(programs)) - 1}.tunnel.test"]
    assert not any(map(is_running, cloudflared.runs(programs)))


def test_the_version():
    assert cli("--version").stdout.startswith("d6table 0.")
