"""Pointing at the map reaches everyone, and leaves no trace."""

import pytest

from support.programs import RedisServer
from support.server import Server
from support.wire import Switchboard


async def points_heard(wire):
    """Every spot that it has been shown, up to the answer to a ping."""
    await wire.send(type="ping")
    heard = []
    while (message := await wire.receive())["type"] != "pong":
        if message["type"] == "pointed":
            heard.append(message["at"])
    return heard


async def test_everyone_sees_who_pointed_where_and_nothing_is_stored(live):
    await live.gm.do("map.set", width=20, height=10)
    player, spectator = await live.join(live.invite_key, name="Mina"), await live.join(live.spectator_key)
    seq = (await live.gm.settle()).seq

    await player.send(type="point", at=[3.5, 4])

    for wire in (live.gm, player, spectator):
        assert await wire.reply() == {"type": "pointed", "by": "Mina", "at": [3.5, 4]}
    assert (await live.join(live.gm_key)).seq == seq


async def test_a_spot_that_is_not_on_the_map_is_shown_to_nobody(live):
    await live.gm.send(type="point", at=[1, 1])
    assert await points_heard(live.gm) == []
    await live.gm.do("map.set", width=20, height=10)
    for at in ([21, 1], [1, -1], [float("nan"), 1], [20, 10]):
        await live.gm.send(type="point", at=at)
    assert await points_heard(live.gm) == [[20, 10]]


@pytest.mark.parametrize("rate", [100])
async def test_a_seat_that_points_too_fast_is_cut_short_and_others_are_not(live):
    await live.gm.do("map.set", width=50, height=10)
    spectator = await live.join(live.spectator_key)
    for x in range(40):
        await spectator.send(type="point", at=[x, 0])
    assert 5 <= len(await points_heard(spectator)) < 10

    await live.gm.send(type="point", at=[1, 1])
    assert (await points_heard(live.gm))[-1] == [1, 1]


async def test_it_reaches_another_node_once(tmp_path):
    with (
        RedisServer(tmp_path / "redis") as redis,
        Server(tmp_path / "a", store=redis.url) as a,
        Server(tmp_path / "b", store=redis.url) as b,
    ):
        keys = a.create("shared")
        async with Switchboard(a.port) as here, Switchboard(b.port) as there:
            gm, spectator = await here.join(keys["gm_key"]), await there.join(keys["spectator_key"])
            # A node reports its own clients only once it is listening for the table's news.
            while not (await gm.receive(presence=True)).get("spectators"):
                pass
            await gm.do("map.set", width=20, height=10)
            await spectator.receive()

            await gm.send(type="point", at=[2, 3])

            for wire in (gm, spectator):
                assert (await wire.reply())["at"] == [2, 3]
                assert await points_heard(wire) == []
