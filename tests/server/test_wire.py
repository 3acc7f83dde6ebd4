import asyncio

import msgpack
import pytest
from websockets.protocol import Protocol, Side

from d6table_server.net import connection, sockets
from d6table_server.net.serve import Settings, serving
from support.wire import Switchboard

COP = {"id": "cop", "name": "Cop", "template": "cop", "body_points": 1000, "armor_value": 0}


async def test_everyone_hears_a_command_and_the_sender_is_answered_after_its_update(live):
    player, spectator = await live.join(live.invite_key, name="Ana"), await live.join(live.spectator_key)
    await player.send(type="command", id="r", op="roll", args={"dice": "4D", "difficulty": 2, "label": "listen"})
    update, done = await player.receive(), await player.receive()

    assert (update["type"], done["type"], done["id"], done["seq"]) == ("update", "done", "r", update["seq"])
    assert done["result"]["effect"] == done["result"]["successes"] - 2
    entry = (await spectator.settle()).log[-1]
    assert (entry["label"], entry["faces"], entry["by"]) == ("listen", done["result"]["faces"], "Ana")


async def test_a_claim_returns_the_same_seat_and_its_key_works_alone(live):
    first = await live.join(live.invite_key, name="Ana", claim="abc")
    again = await live.join(live.invite_key, name="Ana", claim="abc")
    other = await live.join(live.invite_key, name="Ana", claim="xyz")
    by_key = await live.join(first.welcome["key"])

    assert first.welcome["seat"] == again.welcome["seat"] == by_key.welcome["seat"] != other.welcome["seat"]
    assert by_key.welcome["role"] == "player"
    assert len(by_key.state["seats"]) == 3


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        (lambda live: {"key": "nonsense"}, "forbidden", "link"),
        (lambda live: {"key": ""}, "forbidden", "link"),
        (lambda live: {"key": "é.\0.☃"}, "forbidden", "link"),
        (lambda live: {"key": live.gm_key[:-1]}, "forbidden", "link"),
        (lambda live: {"key": live.spectator_key.replace("spectator", "gm")}, "forbidden", "link"),
        (lambda live: {"version": 2, "novelty": 1}, "invalid", "Update the older"),
        (lambda live: {"key": live.invite_key}, "invalid", "name"),
        (lambda live: {"key": live.invite_key, "name": "  "}, "invalid", "name"),
        (lambda live: {"key": live.invite_key, "name": "x" * 201}, "invalid", "200"),
        (lambda live: {"seq": -1}, "invalid", "seq"),
        (lambda live: {"type": "ping"}, "invalid", "unknown field"),
    ],
)
async def test_a_bad_hello_is_refused_and_closed(live, change, code, cause):
    wire = await live.open()
    await wire.send(**{"type": "hello", "version": 1, "key": live.gm_key} | change(live))

    refused = await wire.receive()
    assert (refused["type"], refused["code"]) == ("refused", code)
    assert cause in refused["message"]
    assert await wire.closed() == 1008


async def test_a_command_before_the_hello_is_refused(live):
    wire = await live.open()
    assert "hello" in (await wire.attempt("roll", {"dice": "4D"}))["message"]
    assert await wire.closed() == 1008


async def test_silence_instead_of_a_hello_is_closed(live, monkeypatch):
    monkeypatch.setattr(connection, "HELLO_SECONDS", 0.2)
    wire = await live.open()
    assert "No hello" in (await wire.receive())["message"]
    assert await wire.closed() == 1008


async def test_commands_right_behind_the_hello_wait_for_the_welcome(live):
    wire = await live.open()
    await wire.send(type="hello", version=1, key=live.gm_key)
    for id in "abc":
        await wire.send(type="command", id=id, op="roll", args={"dice": 2})

    assert (await wire.receive())["type"] == "welcome"
    assert [(await wire.reply())["id"] for _ in "abc"] == list("abc")


def nested(depth):
    return b"\x91" * depth + b"\x01"


def with_args(args):
    return b"\x84" + b"".join(map(msgpack.packb, ["type", "command", "id", "x", "op", "override", "args"])) + args


def command(op, **args):
    return msgpack.packb({"type": "command", "id": "x", "op": op, "args": args})


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        pytest.param(b"", "msgpack", id="empty"),
        pytest.param(b"\xc1", "msgpack", id="reserved byte"),
        pytest.param(command("roll", dice="4D")[:-1], "msgpack", id="cut short"),
        pytest.param(command("roll", dice="4D") + b"\0", "msgpack", id="trailing bytes"),
        pytest.param(b"\xdd\xff\xff\xff\xff", "msgpack", id="a list that claims four billion items"),
        pytest.param(command("roll", dice="??").replace(b"??", b"\xff\xfe"), "msgpack", id="not UTF-8"),
        pytest.param('{"type": "ping"}', "binary", id="text"),
        pytest.param(msgpack.packb([1]), "object", id="not a map"),
        pytest.param(msgpack.packb({"type": "shout"}), "shout", id="unknown type"),
        pytest.param(msgpack.packb({"type": "command", "op": "roll"}), "id", id="no id"),
        pytest.param(msgpack.packb({"type": "hello", "version": 1, "key": ""}), "already", id="second hello"),
        pytest.param(nested(33), "32 levels", id="deep"),
        pytest.param(nested(60_000), "32 levels", id="very deep"),
        pytest.param(with_args(nested(40)), "32 levels", id="deep args"),
        pytest.param(with_args(nested(60_000)), "32 levels", id="very deep args"),
        pytest.param(command("rol", dice="4D"), "Did you mean 'roll'", id="unknown op"),
        pytest.param(command("sheet", character="cop"), "as a query", id="a query as a command"),
        pytest.param(command("roll", dice="4D", dificulty=3), "dificulty", id="unknown arg"),
        pytest.param(command("roll", dice="999999D"), "100", id="999999D"),
        pytest.param(command("roll", dice="4D8"), "8-sided", id="4D8"),
        pytest.param(command("roll", dice="4D+2"), "whole dice", id="4D+2"),
        pytest.param(command("roll", dice="4D", difficulty=float("nan")), "difficulty", id="NaN for a whole number"),
        pytest.param(command("attack", attacker="cop", target="cop", distance=float("nan")), "distance", id="NaN"),
        pytest.param(command("attack", attacker="cop", target="cop", distance=float("inf")), "distance", id="inf"),
        pytest.param(
            command("override", target="cop", field="body_points", value=float("nan")), "body points", id="NaN value"
        ),
        pytest.param(command("roll", dice=msgpack.ExtType(1, b"4")), "dice", id="ext type"),
        pytest.param(command("roll", dice="4D", label="x" * 201), "200", id="long label"),
        pytest.param(command("damage", target="cop", amount=1_000_001), "1,000,000", id="too much damage"),
        pytest.param(command("damage", target="cop", amount=True), "amount", id="a boolean amount"),
        pytest.param(command("character.create", id="Cop!", name="x"), "small letters", id="bad id"),
        pytest.param(command("character.create", name=" "), "not blank", id="blank name"),
    ],
)
async def test_bad_input_is_refused_with_its_cause_and_disturbs_nobody(live, data, cause):
    await live.gm.do("character.create", **COP)
    spectator = await live.join(live.spectator_key)

    await live.gm.socket.send(data)

    refused = await live.gm.receive()
    assert (refused["type"], refused["code"]) == ("refused", "invalid")
    assert cause.lower() in refused["message"].lower()
    assert (await spectator.settle()).seq == (await live.gm.settle()).seq == 1


async def test_a_refusal_tells_a_program_which_argument_is_at_fault(live):
    assert (await live.gm.attempt("character.create", {"name": "X", "skills": {"dodge": -1}}))[
        "field"
    ] == "skills.dodge"


async def test_only_the_connection_that_revokes_its_own_link_is_given_the_new_one(live):
    other = await live.join(live.gm_key)

    key = (await live.gm.attempt("seat.revoke", {"seat": "gm"}, id="once"))["result"]["key"]

    assert [(await each.reply())["code"] for each in (live.gm, other)] == ["forbidden"] * 2
    assert [await each.closed() for each in (live.gm, other)] == [1008] * 2
    gm = await live.join(key)
    assert (await gm.ask("links"))["keys"]["gm"] == key
    assert (await gm.attempt("seat.revoke", {"seat": "gm"}, id="once"))["result"] == {}
    assert await gm.do("seat.revoke", seat="spectator") == {}
    assert key.encode() not in other.heard + (await gm.ask("export"))["text"].encode()


async def test_a_fragmented_message_is_joined(live):
    data = command("roll", dice="4D")
    await live.gm.socket.send([data[:3], data[3:9], data[9:]])
    assert (await live.gm.reply())["type"] == "done"


@pytest.mark.parametrize("frames", [bytes(65_537), [bytes(40_000), bytes(40_000)]], ids=["whole", "in fragments"])
async def test_an_oversized_message_closes_with_1009(live, frames):
    wire = await live.join(live.gm_key)
    await asyncio.gather(wire.socket.send(frames), return_exceptions=True)
    assert await wire.closed() == 1009
    await live.gm.do("roll", dice=1)


async def test_players_act_only_for_their_own_and_spectators_not_at_all(live):
    ana, ben = await live.join(live.invite_key, name="Ana"), await live.join(live.invite_key, name="Ben")
    spectator = await live.join(live.spectator_key)
    await live.gm.do("character.create", **COP, owners=[ana.welcome["seat"]])

    for wire, op, args in [
        (ben, "damage", {"target": "cop", "amount": 5}),
        (ben, "roll", {"character": "cop", "skill": "dodge"}),
        (ana, "override", {"target": "cop", "field": "body_points", "value": 1}),
        (ana, "undo", {}),
        (ana, "roll", {"dice": "1D", "faces": [5]}),
        (spectator, "roll", {"dice": "4D"}),
    ]:
        assert (await wire.attempt(op, args))["code"] == "forbidden"
    await ana.do("damage", target="cop", amount=5)
    assert (await spectator.settle()).state["characters"]["cop"]["body_points"] == 995


async def test_an_id_applies_once_per_seat_and_a_refusal_is_not_remembered(live):
    hit = {"target": "cop", "amount": 7}
    assert (await live.gm.attempt("damage", hit, id="once"))["code"] == "not-found"
    await live.gm.do("character.create", **COP)
    other_tab, player = await live.join(live.gm_key), await live.join(live.invite_key, name="Ana")

    first, second = await asyncio.gather(*(wire.attempt("damage", hit, id="once") for wire in (live.gm, other_tab)))

    assert first == second == await live.gm.attempt("damage", hit, id="once")
    assert live.gm.state["characters"]["cop"]["body_points"] == 993
    assert (await player.attempt("roll", {"dice": 1}, id="once"))["seq"] > first["seq"]


@pytest.mark.parametrize(("gap", "resumes"), [(0, True), (1, True), (1000, True), (1001, False)])
async def test_a_resume_gets_the_whole_gap_or_a_fresh_state(live, gap, resumes):
    await live.gm.do("character.create", **COP | {"body_points": 5000})
    before = await live.join(live.spectator_key)
    await before.socket.close()
    for number in range(gap):
        await live.gm.send(type="command", id=f"g{number}", op="damage", args={"target": "cop", "amount": 1})
    for _ in range(gap):
        await live.gm.reply()

    after = await live.join(live.spectator_key, resuming=before)

    assert len(after.welcome["missed"]) == gap if resumes else "missed" not in after.welcome
    assert ("state" in after.welcome) != resumes
    assert after.state == (await live.join(live.spectator_key)).state


@pytest.mark.parametrize("hello", [{"epoch": "another"}, {"seq": 99}])
async def test_a_resume_from_another_history_gets_a_fresh_state(live, hello):
    assert "state" in (await live.join(live.gm_key, resuming=live.gm, **hello)).welcome


async def test_a_change_of_rights_in_the_gap_forces_a_fresh_state(live):
    await live.gm.do("character.create", **COP)
    before = await live.join(live.spectator_key)
    await live.gm.do("override", target="cop", field="hidden", value=True)

    assert (await live.join(live.spectator_key, resuming=before)).welcome["state"]["characters"] == {}


@pytest.mark.parametrize("op", ["seat.revoke", "seat.remove"])
async def test_a_revoked_seat_is_closed_and_neither_its_key_nor_its_claim_returns_it(live, op):
    ana = await live.join(live.invite_key, name="Ana", claim="abc")
    await live.gm.do(op, seat=ana.welcome["seat"])

    assert (await ana.reply())["code"] == "forbidden"
    assert await ana.closed() == 1008
    with pytest.raises(AssertionError, match="forbidden"):
        await live.join(ana.welcome["key"])
    assert (await live.join(live.invite_key, name="Ana", claim="abc")).welcome["seat"] != ana.welcome["seat"]


async def test_the_new_link_of_a_revoked_seat_works(live):
    await live.gm.do("seat.revoke", seat="spectator")
    key = (await live.gm.ask("links"))["keys"]["spectator"]
    assert key != live.spectator_key
    assert (await live.join(key)).welcome["role"] == "spectator"


async def test_presence_lists_seats_and_counts_spectators(live):
    ana = await live.join(live.invite_key, name="Ana")
    spectators = [await live.join(live.spectator_key) for _ in range(3)]
    await spectators[0].socket.close()

    expected = {"type": "presence", "seats": sorted(["gm", ana.welcome["seat"]]), "spectators": 2}
    while await ana.receive(presence=True) != expected:
        pass


@pytest.mark.parametrize("rate", [2])
async def test_a_seat_past_its_rate_is_refused_and_others_are_not(live):
    ana = await live.join(live.invite_key, name="Ana")
    for number in range(200):
        await ana.send(type="command", id=str(number), op="roll", args={"dice": 1})
    codes = [(await ana.reply()).get("code") for _ in range(200)]

    assert codes[:2] == [None, None]
    assert "rate-limited" in codes
    await live.gm.do("roll", dice=1)


async def test_a_client_that_stops_reading_is_dropped_and_the_others_go_on(live, monkeypatch):
    monkeypatch.setattr(sockets, "MAX_BEHIND", 10_000)
    await live.gm.do("character.create", **COP)
    stalled = await live.join(live.gm_key)
    stalled.socket.transport.pause_reading()

    for number in range(1500):
        await live.gm.do("override", target="cop", field="notes", value=f"{number:04}" * 1000)

    stalled.socket.transport.resume_reading()
    assert await stalled.closed() == 1006


async def test_a_link_that_answers_no_pings_is_dropped(store, monkeypatch):
    monkeypatch.setattr(sockets, "SWEEP_SECONDS", 0.05)
    async with serving(store, Settings()) as port, Switchboard(port) as board:
        wire = await board.open(ping_interval=None)
        wire.socket.protocol.recv_frame = lambda frame: None
        assert await wire.closed() == 1006


async def test_a_welcome_larger_than_a_client_may_fall_behind_is_still_delivered(live, monkeypatch):
    for _ in range(40):
        await live.gm.do("squad.create", name="Thug", notes="x" * 4000, count=50)
    monkeypatch.setattr(sockets, "MAX_BEHIND", 10_000)
    slow = await live.open()
    slow.socket.transport.pause_reading()
    await slow.send(type="hello", version=1, key=live.gm_key)
    await live.join(live.spectator_key)
    while (await live.gm.receive(presence=True)).get("spectators") != 1:
        pass

    slow.socket.transport.resume_reading()
    assert len((await slow.receive())["state"]["characters"]) == 2000
    await slow.do("roll", dice=1)


@pytest.mark.parametrize("rate", [50])
async def test_a_flood_is_read_slowly_while_others_are_served(live):
    flooder = await live.join(live.spectator_key)
    (client := Protocol(Side.CLIENT)).send_binary(msgpack.packb({"type": "ping"}))
    frame = b"".join(client.data_to_send())
    flooder.socket.transport.write(frame * 1_000_000)
    for _ in range(1500):
        await flooder.receive()

    await live.gm.do("roll", dice=1)
    answered = 0
    while (await flooder.receive())["type"] == "pong":
        answered += 1
    assert answered < 100_000


async def test_a_pong_is_ignored(live):
    await live.gm.send(type="pong")
    await live.gm.settle()
