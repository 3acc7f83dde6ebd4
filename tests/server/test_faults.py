"""Real processes in bad weather. `make faults` runs the long form."""

import asyncio
import json
import os
import random
import re
import resource
import signal
import ssl
import urllib.request
from contextlib import closing
from pathlib import Path

import pytest
import trustme
from websockets.frames import Opcode

from d6table_protocol.client import Client
from d6table_server.hosting import keys_of
from d6table_server.net import sockets
from d6table_server.net.serve import Settings, serving
from d6table_server.stores import Listing
from d6table_server.stores.sqlite import SqliteStore
from d6table_server.table.table import Table
from support.programs import free_port, nginx
from support.server import LOOPBACK, Server, cli
from support.wire import Switchboard

LONG = bool(os.environ.get("D6TABLE_TEST_LONG"))
DUMMY = {"id": "dummy", "name": "Dummy", "body_points": 1_000_000}
HIT = {"target": "dummy", "amount": 1}


def lost(client):
    return 1_000_000 - client.state["characters"]["dummy"]["body_points"]


async def test_kills_under_load_lose_and_double_nothing(tmp_path, address):
    chance, answered, going = random.Random(0), 0, True
    ready = asyncio.Barrier(9)

    async def hammer():
        nonlocal answered
        # A seat each, since a busy one could otherwise push a slow one's id out of the thousand that are remembered.
        async with Client(server.link(keys["invite_key"]), "Player") as client:
            await ready.wait()
            await client.until(lambda: "armor_value" in client.state["characters"].get("dummy", {}))
            while going:
                await client.command("damage", **HIT)
                answered += 1

    with Server(tmp_path, "--rate-limit", "0", store=address) as server:
        keys = server.create("load")
        async with Client(server.link(keys["gm_key"])) as gm, Client(server.link(keys["spectator_key"])) as watcher:
            hammers = asyncio.gather(*(hammer() for _ in range(8)))
            await ready.wait()
            await gm.until(lambda: len(gm.state["seats"]) == 9)
            await gm.command("character.create", **DUMMY, owners=list(gm.state["seats"]))
            for _ in range(200 if LONG else 4):
                goal = lost(gm) + chance.randrange(10, 400)
                await asyncio.wait_for(gm.until(lambda goal=goal: lost(gm) >= goal), 60)
                server.stop()
                await asyncio.to_thread(server.start)
            going = False
            await asyncio.wait_for(hammers, 60)
            async with Client(server.link(keys["spectator_key"])) as fresh:
                for each in (gm, watcher):
                    await asyncio.wait_for(each.until(lambda each=each: each.seq == fresh.seq), 60)
                assert watcher.state == fresh.state
                assert lost(gm) == lost(fresh) == answered


async def test_a_crowd_that_reconnects_at_once_all_catches_up(tmp_path):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 10_000), most))
    with Server(tmp_path) as server:
        keys = server.keys()
        async with Switchboard(server.port) as board:
            before = await board.join(keys["spectator_key"])
            await (await board.join(keys["gm_key"])).do("character.create", **DUMMY)
            server.stop()
            server.start()
            crowd = await asyncio.gather(*(board.join(keys["spectator_key"], resuming=before) for _ in range(2000)))
            await (await board.join(keys["gm_key"])).do("damage", **HIT)
            assert {lost(await each.settle()) for each in crowd} == {1}


def documented_location(port, timeout):
    manual = (Path(__file__).parents[2] / "docs/operations.md").read_text()
    (location,) = re.findall(r"```nginx\n(.*?)```", manual, re.DOTALL)
    return location.replace("8766", str(port)).replace("}", f"proxy_read_timeout {timeout}; }}")


async def test_behind_nginx_under_a_sub_path_with_a_short_idle_timeout(tmp_path):
    with Server(tmp_path) as server, nginx(tmp_path, documented_location(server.port, "300ms")) as port:
        base, keys = f"http://127.0.0.1:{port}/d6/", server.keys()
        assert LOOPBACK.open(f"{base}healthz").status == 200
        async with Client(f"{base}#{keys['spectator_key']}") as watcher, Client(server.link(keys["gm_key"])) as gm:
            await asyncio.wait_for(watcher.until(lambda: not watcher.online), 60)
            await gm.command("character.create", **DUMMY)
            await asyncio.wait_for(watcher.until(lambda: "dummy" in watcher.state["characters"]), 60)


async def test_nginx_does_not_cut_off_a_client_that_sends_no_pings(tmp_path, monkeypatch):
    """Time runs 15 times as fast for both, and nginx waits 50 seconds where its default is 60."""
    monkeypatch.setattr(sockets, "SWEEP_SECONDS", sockets.SWEEP_SECONDS / 15)
    table, pings = Table(Listing.new("test")), asyncio.Queue()
    with closing(SqliteStore(tmp_path / "store.db")) as store:
        store.create([(table.listing, 0, table.snapshot())])
        async with serving(store, Settings()) as port:
            location = documented_location(port, f"{50_000 // 15}ms").replace("/d6/", "/")
            with nginx(tmp_path, location) as proxied:
                async with Switchboard(proxied) as board:
                    wire = await board.open(ping_interval=None)
                    wire.socket.process_event = lambda frame, process=wire.socket.process_event: (
                        pings.put_nowait(True) if frame.opcode is Opcode.PING else process(frame)
                    )
                    wire.socket.connection_lost_waiter.add_done_callback(lambda _: pings.put_nowait(False))
                    await wire.send(type="hello", version=1, key=keys_of(table)["spectator_key"])
                    await wire.receive()
                    for _ in range(2):
                        assert await asyncio.wait_for(pings.get(), 30), "nginx hung up first"
                    await wire.settle()


async def test_direct_tls(tmp_path):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem := tmp_path / "server.pem")
    authority.configure_trust(trusting)
    with Server(tmp_path, "--tls-cert", pem) as server:
        assert f"https://127.0.0.1:{server.port}/#" in server.out
        secure = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trusting)
        )
        assert b"guges" in secure.open(f"https://127.0.0.1:{server.port}/catalog.json").read()
        manifest = json.load(secure.open(f"https://127.0.0.1:{server.port}/foundry/module.json"))
        assert manifest["download"].startswith(f"https://127.0.0.1:{server.port}/")
        async with Switchboard(server.port, trusting) as board:
            await (await board.join(server.keys()["gm_key"])).do("roll", dice=1)
    assert "PEM" in cli("serve", "--tls-cert", __file__, "--store", server.store, check=False).stderr


async def test_metrics_have_a_port_of_their_own(tmp_path):
    with Server(tmp_path, "--metrics-port", str(port := free_port())) as server:
        async with Client(server.link(server.keys()["gm_key"])) as gm:
            await gm.command("roll", dice=1)
            figures = LOOPBACK.open(f"http://127.0.0.1:{port}/metrics").read().decode().splitlines()
        assert {"d6table_changes_total 1.0", "d6table_tables 1.0", "d6table_connections 1.0"} <= set(figures)
        with pytest.raises(OSError, match="404"):
            LOOPBACK.open(f"{server.url}metrics")


@pytest.mark.parametrize("keep", [0, 0.01, 0.5, 0.9, 0.9999])
def test_a_truncated_store_is_refused_and_never_taken_for_an_empty_one(tmp_path, keep):
    with Server(tmp_path) as server:
        server.stop(signal.SIGTERM)
    os.truncate(server.store, int(server.store.stat().st_size * keep))
    refused = cli("serve", "--port", 0, "--store", server.store, check=False)
    assert (refused.returncode, refused.stdout, refused.stderr.count("\n")) == (2, "", 1)


async def test_a_table_at_every_limit_fits_in_256_megabytes(tmp_path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (256 << 20, 256 << 20))

    server = Server(tmp_path, "--rate-limit", "0").start(preexec_fn=cap)
    try:
        keys = server.create("full")
        async with Switchboard(server.port) as board:
            gm = await board.join(keys["gm_key"])
            full = {"name": "n" * 200, "notes": "x" * 4000, "template": "cyborg-mercenary", "body_points": 1_000_000}
            for _ in range(40):
                ids = (await gm.do("squad.create", **full, count=50))["members"]
            assert "2,000" in (await gm.attempt("character.create", full))["message"]
            for number in range(100):
                await (await board.join(keys["invite_key"], name=f"{number:200}")).socket.close()
            with pytest.raises(AssertionError, match="100 seats"):
                await board.join(keys["invite_key"], name="One more")

            await gm.do("combat.start", combatants=list(gm.state["characters"]))
            await gm.do("roll", dice="100D", label="x" * 200)
            await gm.do("damage", target=ids[0], amount=1_000_000)
            await gm.do("clock.advance", days=366)
            await gm.do("undo")
            assert (await board.join(keys["gm_key"])).state == gm.state
    finally:
        server.stop()
