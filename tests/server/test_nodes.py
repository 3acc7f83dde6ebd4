"""Several real servers on one real Redis."""

import asyncio
import re
import shutil
import signal
import urllib.request
from contextlib import ExitStack, asynccontextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest
import trustme

from d6table_protocol.client import Client
from support.programs import RedisServer, free_port, redis_cluster
from support.server import Server, cli
from support.wire import Switchboard

DUMMY = {"id": "dummy", "name": "Dummy", "body_points": 100_000}
HIT = {"target": "dummy", "amount": 1}


def lost(wire):
    return 100_000 - wire.state["characters"]["dummy"]["body_points"]


@asynccontextmanager
async def two_nodes(folder, redis):
    with ExitStack() as stack:
        nodes = [stack.enter_context(Server(folder / name, "--rate-limit", "0", store=redis.url)) for name in "ab"]
        keys = nodes[0].create("shared")
        async with Switchboard(nodes[0].port) as a, Switchboard(nodes[1].port) as b:
            gm = await a.join(keys["gm_key"])
            await gm.do("character.create", **DUMMY)
            yield SimpleNamespace(**keys, nodes=nodes, a=a, b=b, gm=gm, redis=redis)


@pytest.fixture
async def pair(tmp_path):
    with RedisServer(tmp_path / "redis") as redis:
        async with two_nodes(tmp_path, redis) as running:
            yield running


async def assert_both_nodes_write_one_history(pair):
    other, watcher = await pair.b.join(pair.gm_key), await pair.b.join(pair.spectator_key)
    await pair.gm.do("damage", **HIT)
    assert (await watcher.receive())["type"] == "update"

    async def hit(wire, ids):
        return [await wire.attempt("damage", HIT, id=id) for id in ids]

    same_on_both = [f"both{number}" for number in range(50)]
    first, second = await asyncio.gather(
        *(
            hit(wire, [*same_on_both, *(f"{name}{n}" for n in range(100))])
            for name, wire in (("a", pair.gm), ("b", other))
        )
    )
    assert first[:50] == second[:50]
    assert len({each["seq"] for each in first + second}) == 250
    assert [lost(await wire.settle()) for wire in (pair.gm, other, watcher)] == [251] * 3
    assert pair.gm.log[-100:] == other.log[-100:]


async def test_two_nodes_write_one_history(pair):
    await assert_both_nodes_write_one_history(pair)
    assert cli("table", "list", "--store", pair.redis.url).stdout == "ESWAT raid\nshared\n"


async def test_so_they_do_on_a_cluster(tmp_path):
    with redis_cluster(tmp_path) as redis:
        async with two_nodes(tmp_path, redis) as pair:
            await assert_both_nodes_write_one_history(pair)
            for name in "cdefgh":
                await (await pair.b.join(pair.nodes[0].create(name)["gm_key"])).do("roll", dice=1)
            cli("table", "delete", "c", "--yes", "--store", redis.url)


async def test_seats_presence_the_lease_and_revocation_span_nodes(pair):
    await pair.b.join(pair.spectator_key)
    ana = await pair.a.join(pair.invite_key, name="Ana")
    far_ana, far_gm = await pair.b.join(ana.welcome["key"]), await pair.b.join(pair.gm_key)
    await pair.a.join(pair.spectator_key)
    expected = {"type": "presence", "seats": sorted(["gm", ana.welcome["seat"]]), "spectators": 2}
    for wire in (ana, far_ana):
        while await wire.receive(presence=True) != expected:
            pass

    assert await pair.gm.ask("lease", holder="one", seconds=60) == {"held": True}
    assert await far_gm.ask("lease", holder="two", seconds=60) == {"held": False}

    await pair.gm.do("seat.revoke", seat=ana.welcome["seat"])
    assert [await wire.closed() for wire in (ana, far_ana)] == [1008, 1008]


async def test_an_exchange_begun_on_a_node_that_dies_is_finished_on_another(pair):
    ana = await pair.a.join(pair.invite_key, name="Ana")
    await pair.gm.do("character.create", id="hero", name="Hero", template="cop", owners=[ana.welcome["seat"]])
    assert (await pair.gm.do("attack", attacker="dummy", target="hero"))["waiting"]
    pair.nodes[0].stop()

    back = await pair.b.join(ana.welcome["key"], resuming=ana)
    (prompt,) = back.state["prompts"]
    await back.do("prompt.answer", prompt=prompt, choice="none")
    assert "missed" in back.welcome
    assert "a hit" in str(back.log) or "a miss" in str(back.log)


async def test_a_restart_of_redis_loses_nothing_and_starts_a_new_epoch(pair):
    async with Client(pair.nodes[1].link(pair.gm_key)) as client:
        hits = asyncio.gather(*(client.command("damage", **HIT) for _ in range(200)))
        await client.until(lambda: lost(client) > 0)
        pair.redis.stop()
        late = asyncio.ensure_future(client.command("damage", **HIT))
        assert (await pair.gm.attempt("roll", {"dice": 1}))["code"] == "unavailable"
        await asyncio.to_thread(pair.redis.start)
        await asyncio.wait_for(asyncio.gather(hits, late), 60)
        assert lost(client) == 201

    back = await pair.b.join(pair.gm_key, resuming=pair.gm)
    assert back.welcome["epoch"] != pair.gm.welcome["epoch"]
    assert ("state" in back.welcome, lost(back)) == (True, 201)
    assert await pair.gm.closed() == 1013


async def test_a_command_that_times_out_on_a_paused_redis_applies_once(pair):
    await pair.gm.settle()
    pair.redis.process.send_signal(signal.SIGSTOP)
    assert (await pair.gm.attempt("damage", HIT, id="x"))["code"] == "unavailable"
    pair.redis.process.send_signal(signal.SIGCONT)

    while (await pair.gm.attempt("damage", HIT, id="x"))["type"] != "done":
        pass
    assert lost(pair.gm) == lost(await pair.b.join(pair.gm_key)) == 1


async def test_when_history_goes_back_clients_get_the_table_as_it_is(pair, tmp_path):
    shutil.copytree(pair.redis.folder, tmp_path / "earlier")
    await pair.gm.do("damage", target="dummy", amount=7)
    pair.redis.stop()
    pair.redis.folder = tmp_path / "earlier"
    await asyncio.to_thread(pair.redis.start)

    async with Client(pair.nodes[1].link(pair.gm_key)) as client:
        await client.command("damage", **HIT)
        assert client.seq == pair.gm.seq
    assert await pair.gm.closed() == 1013
    assert lost(await pair.a.join(pair.gm_key, resuming=pair.gm)) == 1


async def test_a_redis_out_of_memory_refuses_and_recovers(pair):
    pair.redis.client.config_set("maxmemory", 1)
    assert (await pair.gm.attempt("damage", HIT, id="x"))["code"] == "unavailable"
    pair.redis.client.config_set("maxmemory", 0)
    assert (await pair.gm.attempt("damage", HIT, id="x"))["type"] == "done"


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        (["--appendonly", "no"], "appendonly yes"),
        (["--appendfsync", "everysec"], "appendfsync always"),
        (["--no-appendfsync-on-rewrite", "yes"], "no-appendfsync-on-rewrite no"),
        (["--maxmemory-policy", "allkeys-lru"], "maxmemory-policy noeviction"),
        (["--rename-command", "CONFIG", ""], "hides its settings"),
    ],
)
def test_a_redis_that_could_lose_commands_is_refused_unless_that_is_accepted(tmp_path, settings, named):
    with RedisServer(tmp_path / "redis", *settings) as redis:
        refused = cli("serve", "--port", 0, "--store", redis.url, check=False)
        assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
        assert named in refused.stderr
        with Server(tmp_path, "--accept-data-loss", store=redis.url) as server:
            assert "ESWAT raid" in server.out


def test_redis_over_tls_with_a_password_that_is_never_printed(tmp_path):
    authority, port, pem, ca = trustme.CA(), free_port(), tmp_path / "redis.pem", tmp_path / "ca.pem"
    authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(pem)
    authority.cert_pem.write_to_path(ca)
    tls = f"--tls-port {port} --tls-cert-file {pem} --tls-key-file {pem} --tls-auth-clients no --requirepass hunter2"
    with RedisServer(tmp_path / "redis", *tls.split()):
        with Server(tmp_path, store=f"rediss://:hunter2@127.0.0.1:{port}?ssl_ca_certs={ca}") as server:
            assert "ESWAT raid" in server.out
            assert "hunter2" not in server.err + server.out
        for wrong in (
            f"rediss://:hunter3@127.0.0.1:{port}?ssl_ca_certs={ca}",
            f"rediss://:hunter2@127.0.0.1:{port}",
            "redis://:hunter2@127.0.0.1:x",
        ):
            refused = cli("table", "list", "--store", wrong, check=False)
            assert (refused.returncode, refused.stderr.count("\n"), "hunter" in refused.stderr) == (2, 1, False)


async def test_a_primary_that_is_demoted_and_promoted_again_starts_a_new_epoch(pair):
    pair.redis.client.replicaof("127.0.0.1", free_port())
    assert (await pair.gm.attempt("damage", HIT))["code"] == "unavailable"
    with pytest.raises(OSError, match="503"):
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{pair.nodes[0].url}healthz")
    pair.redis.client.replicaof("NO", "ONE")

    assert await pair.gm.closed() == 1013
    assert (await pair.a.join(pair.gm_key)).welcome["epoch"] != pair.gm.welcome["epoch"]


@pytest.mark.parametrize(
    ("option", "cause"),
    [("colour=red", "redis-py"), ("ssl_cert_reqs=none", "redis-py"), ("decode_responses=yes", "decode_responses")],
)
def test_an_option_that_does_not_belong_in_the_address_is_refused(shared_redis, option, cause):
    refused = cli("table", "list", "--store", f"{shared_redis.url}?{option}", check=False)
    assert (refused.returncode, cause in refused.stderr) == (2, True)


async def test_a_redis_user_needs_channels_and_no_more_than_the_manual_gives(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/operations.md").read_text()
    rules = re.search(r"`ACL SETUSER d6table ([^`]+)`", manual)[1].split()
    with RedisServer(tmp_path) as redis:
        url = redis.url.replace("//", "//d6table:PASSWORD@")
        redis.client.execute_command("ACL SETUSER d6table", *(each for each in rules if each[0] != "&"))
        refused = cli("serve", "--port", "0", "--store", url, check=False)
        assert (refused.returncode, "&d6table:*" in refused.stderr) == (2, True)

        redis.client.execute_command("ACL SETUSER d6table", *rules)
        redis.client.execute_command("ACL LOG RESET")
        async with two_nodes(tmp_path, SimpleNamespace(url=url)) as pair:
            await assert_both_nodes_write_one_history(pair)
        assert [each for each in redis.client.acl_log() if each["username"] == "d6table"] == []
