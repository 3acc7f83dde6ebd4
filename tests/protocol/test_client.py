import asyncio
from dataclasses import make_dataclass
from enum import Enum

import msgpack
import pytest

from d6table_protocol.client import Client, Refusal
from d6table_protocol.client_codec import from_server, to_server
from d6table_protocol.codec import encode
from d6table_protocol.messages import Done, Hello
from support.server import Server


@pytest.fixture
def server(tmp_path):
    with Server(tmp_path) as running:
        yield running


async def test_it_rides_out_a_restart_and_each_command_lands_once(server):
    keys = server.keys()
    async with Client(server.link(keys["gm_key"])) as gm, Client(server.link(keys["invite_key"]), "Ana") as ana:
        await gm.command("character.create", id="dummy", name="Dummy", body_points=1000)
        seat = ana.seat
        hits = asyncio.gather(*(gm.command("damage", target="dummy", amount=1) for _ in range(120)))
        await ana.until(lambda: ana.state["characters"].get("dummy", {}).get("body_points", 1000) < 1000)
        server.stop()
        await ana.until(lambda: not ana.online)
        await asyncio.to_thread(server.start)

        await asyncio.wait_for(hits, 60)
        await asyncio.wait_for(ana.until(lambda: ana.seq == gm.seq), 60)
        assert (ana.seat, ana.state["characters"]["dummy"]["body_points"]) == (seat, 880)
        assert sum(entry["kind"] == "damage" for entry in ana.log) == 120


async def test_updates_queries_and_refusals(server):
    async with Client(server.link(server.keys()["gm_key"])) as gm:
        listening = gm.updates()
        await gm.command("roll", dice="4D", label="hello")
        assert (await anext(listening)).log[0]["label"] == "hello"
        assert (await gm.query("odds.check", dice="1D", difficulty=1))["chance"] == pytest.approx(4 / 6)
        for args, cause in (({"dice": "4D8"}, "8-sided"), ({"label": "x" * 70_000}, "64 KiB")):
            with pytest.raises(Refusal, match=cause) as refused:
                await gm.command("roll", **args)
            assert refused.value.code == "invalid"


async def test_commands_land_in_order_past_the_rate_limit(server):
    async with Client(server.link(server.keys()["gm_key"])) as gm:
        await asyncio.gather(*(gm.command("chat", text=str(number)) for number in range(90)))
        assert [entry["said"] for entry in gm.log] == [str(number) for number in range(90)]


async def test_a_wrong_or_revoked_key_ends_it(server):
    keys = server.keys()
    with pytest.raises(Refusal, match="does not open"):
        await Client(server.link("wrong")).__aenter__()
    async with Client(server.link(keys["gm_key"])) as gm, Client(server.link(keys["invite_key"]), "Ana") as ana:
        await gm.command("seat.revoke", seat=ana.seat)
        with pytest.raises(Refusal, match="revoked"):
            await ana.command("roll", dice=1)


def test_unknown_types_and_fields_are_ignored():
    assert from_server(msgpack.packb({"type": "fanfare", "id": 3})) is None
    assert from_server(msgpack.packb({"type": "done", "id": "a", "seq": 1, "result": {}, "mood": 1})) == Done(
        "a", 1, {}
    )


@pytest.mark.parametrize(
    "value",
    [
        pytest.param(Hello(1, "key", seq=0), id="a struct"),
        pytest.param({"ana"}, id="a set"),
        pytest.param(("ana", 1.5, None, 2**53, b"\0"), id="a tuple of plain values"),
        pytest.param(Enum("Mode", {"BURST": "burst"}).BURST, id="an enum"),
        pytest.param(make_dataclass("Bonus", ["dice"])(2), id="a dataclass"),
    ],
)
def test_the_client_encodes_an_argument_as_the_server_would(value):
    assert to_server({"args": value}) == encode({"args": value})


async def test_a_first_hello_that_is_told_to_wait_is_said_again(server):
    link = server.link(server.keys()["invite_key"])

    async def seat(number):
        async with Client(link, f"Player {number}") as client:
            return client.seat

    assert len(set(await asyncio.gather(*map(seat, range(31))))) == 31
