"""The seed: how faces follow from it, who gets it and when, and what becomes of it when a table moves."""

import asyncio
import hashlib
import hmac
import itertools
import json
import re
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest

from d6table_protocol.client import Client
from d6table_rules.dice import odds
from d6table_rules.dice.hindsight import expected_successes
from d6table_rules.values.limits import MAX_SECONDS
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound, Refusal
from d6table_server.fair_dice.dice_streams import Seal, Stream, seeds
from d6table_server.stores import Head
from d6table_server.table.registry import QUERIES
from support.chaos import Chaos, staged
from support.play import Play
from support.programs import RedisServer
from support.sealed import audited, contribute, do, export, with_real_dice
from support.server import Server, cli

DOC = Path(__file__).parents[2] / "docs/dice.md"


def by_the_doc(seed, hash, entropy, position, count):
    mix = hash
    for each in entropy:
        mix = hashlib.sha256(f"{mix}:{each}".encode()).hexdigest()

    def face(position):
        texts = (f"{mix}:{position // 50}:{number}".encode() for number in itertools.count())
        stream = (byte for text in texts for byte in hmac.new(seed, text, hashlib.sha512).digest() if byte < 252)
        return next(itertools.islice(stream, position % 50, None)) % 6 + 1

    return [face(position + index) for index in range(count)]


@pytest.fixture
def play():
    play = Play()
    play.character("ann", owners=[play.join("Ana")], body_points=9000)
    do(with_real_dice(play), "session.start")
    return play


def faces(play):
    return play.log()[0]["faces"]


def test_the_docs_example_is_right():
    shown = re.search(r"positions 45 to 54 are `([1-6 ]+)`", DOC.read_text())[1]
    assert by_the_doc(bytes(32), hashlib.sha256(bytes(32)).hexdigest(), ["0123456789abcdef"], 45, 10) == [
        int(face) for face in shown.split()
    ]


def test_a_stranger_can_derive_every_face_from_the_doc(play):
    sealed, entropy, rolls = play.update()["seal"], [], []
    for number, by in enumerate(["gm", play["ann"].owners[0], None]):
        for visibility in ("public", "gm") * 6:
            do(play, "roll", dice=f"{30 * number + 7}D", visibility=visibility)
            draw = play.update()["draw" if visibility == "public" else "secret_draw"]
            rolls.append((visibility, list(entropy), draw[0], faces(play)))
        if by:
            entropy.append(f"{number}" * 32)
            contribute(play, by, entropy[-1])
    do(play, "session.end")

    revealed = {"public": play.update("spectator")["seal"]["seed"], "gm": play.update()["seal"]["secret_seed"]}
    hashes = [hashlib.sha256(bytes.fromhex(seed)).hexdigest() for seed in revealed.values()]
    assert hashes == [sealed["hash"], sealed["secret_hash"]]
    assert play.update(play["ann"].owners[0])["seal"].keys() == {"seed", "closing"}
    for visibility, given, position, shown in rolls:
        assert by_the_doc(bytes.fromhex(revealed[visibility]), sealed["hash"], given, position, len(shown)) == shown


def test_a_seed_gives_each_face_as_often():
    stream = Stream(0)
    stream.use(bytes(32), "mix")
    counts = Counter(stream.roll(1_200_000))
    # A byte taken modulo 6 with none discarded would score about 150.
    assert sum((counts[face] - 200_000) ** 2 / 200_000 for face in range(1, 7)) < 20


def test_an_undo_never_brings_the_same_faces_back_and_passes_over_entropy(play):
    do(play, "damage", target="ann", dice="30D")
    first = faces(play)
    contribute(play, "gm", "0" * 16)
    assert play.log() == []
    do(play, "undo")
    assert (play["ann"].body_points, play.state()["dice"]["contributors"]) == (9000, ["gm"])

    do(play, "damage", target="ann", dice="30D")
    assert (play.update()["draw"], faces(play) == first) == ([30, 30, [30]], False)


def test_entropy_comes_after_the_hash_and_once_from_each_seat(play):
    with pytest.raises(AgainstRules, match="not sealed with that hash"):
        do(play, "dice.contribute", hash="0" * 64, entropy="0" * 16)
    with pytest.raises(Forbidden):
        contribute(play, "spectator", "0" * 16)
    with pytest.raises(Invalid):
        contribute(play, "gm", "not hex, but long enough")
    contribute(play, "gm", "0" * 16)
    assert play.update("spectator")["seal"] == {"entropy": "0" * 16, "by": "GM"}
    with pytest.raises(AgainstRules, match="already"):
        contribute(play, "gm", "1" * 16)
    with pytest.raises(NotFound):
        do(play, "override", target="dice", field="mix", value="0" * 64)


def test_a_refusal_a_query_and_a_failed_commit_draw_nothing(play):
    do(play, "character.create", id="bob", name="Bob", body_points=40)
    play.table.confirm(Head(play.table.seq))
    do(play, "roll", dice="30D")
    lost = faces(play)
    play.table.rewind()
    with pytest.raises(Forbidden, match="type in"):
        do(
            play,
            "roll.opposed",
            by=play["ann"].owners[0],
            character="ann",
            skill="search",
            rival="bob",
            rival_faces=[3],
        )
    play.ask("odds.check", dice="30D")

    do(play, "roll", dice="30D")
    assert (play.update()["draw"][0], faces(play)) == (0, lost)


@pytest.mark.parametrize("hidden", [False, True])
def test_a_limit_cannot_be_used_to_look_at_the_next_faces(play, hidden):
    do(play, "landmate.create", id="suit", model="guges", hidden=hidden)
    do(play, "override", target="clock", field="now", value=MAX_SECONDS)
    before = play.state()
    with pytest.raises(Invalid, match="past a limit"):
        do(play, "override", target="suit", field="status", value="exploding")
    assert (play.state(), "discarded" in play.log()[0]["text"]) == (before, True)
    assert bool(play.update("spectator")) != hidden

    do(play, "roll", dice="4D", visibility="gm" if hidden else "public")
    assert play.update()["secret_draw" if hidden else "draw"][0] == 5
    do(play, "session.end")
    assert audited(export(play.table, public=False)).faults == []


@pytest.mark.parametrize("seed", range(6))
def test_nothing_gives_away_a_seed_or_the_next_faces(seed):
    play, seats = staged(seed, modules=seed > 3)
    do(with_real_dice(play, seed), "session.start")
    table, chaos, told = play.table, Chaos(play, seats, seed), []
    both = seeds(table.listing.secret, table.state.get(Seal, "dice").nonce)
    for _ in range(400):
        (by, op, args), seq = chaos.next(), table.seq
        try:
            if not op.startswith("session"):
                told.append(play.ask(op, by=by, **args) if op in QUERIES else do(play, op, by=by, **args))
        except Refusal as refusal:
            told.append(str(refusal))
            if op not in QUERIES and table.seq == seq:
                # With other faces to come, it is refused in the same words.
                for stream in (table.chance.public, table.chance.secret):
                    stream.use(b"another", stream.mix)
                with pytest.raises(Refusal) as again:
                    do(play, op, by=by, **args)
                assert str(again.value) == told[-1]
                table.chance.seal = None

    everything = repr([told, play.welcome(), export(table, public=False)]).encode()
    everything += table.snapshot() + b"".join(table.unstored_bytes())
    assert not any(form in everything for each in both for form in (each, each.hex().encode()))


def test_the_expected_successes_are_the_mean_of_the_exact_odds():
    for pool, boosts, lucky in itertools.product((1, 2, 3, 7), (0, 1, 3), (False, True)):
        chances = odds.successes(pool, boosts, lucky, False)
        mean = sum(odds.at_least(chances, count) for count in range(1, 40))
        assert expected_successes(pool - 1, boosts, lucky=lucky) == pytest.approx(mean, abs=1e-6)


async def test_luck_goes_to_whoever_plays_the_character_and_keeps_secrets(live):
    ana = await live.join(live.invite_key, name="Ana")
    await live.gm.do("character.create", id="ann", name="Ann", owners=[ana.welcome["seat"]])
    await live.gm.do("session.start")
    hers = await live.gm.do("roll", character="ann", dice="9D")
    await ana.do("roll", dice="4D", visibility="gm")
    await live.gm.do("roll", dice="2D", faces=[3, 3])

    record = await ana.ask("dice.record", before=100)

    expected = pytest.approx(8 * 2 / 3 + 0.8 - 5 / 36, abs=1e-3)
    assert record["luck"] == [{"seq": 4, "player": "Ana", "successes": hers["successes"], "expected": expected}]
    assert ([each["seq"] for each in record["public"]], record["secret"]) == ([1, 2, 3, 4, 6], [])
    assert record["starts"] == (await ana.ask("history", before=100))["starts"] == [3]


def verified(tmp_path, store, name="ESWAT raid"):
    """Each public seed's status and rolls."""
    (file := tmp_path / "public.jsonl").write_text(cli("table", "export", name, "--public", "--store", store).stdout)
    return [(seed["status"], seed["rolls"]) for seed in json.loads(cli("verify", file, "--json").stdout)["seeds"]]


async def as_gm(server, *ops, name="ESWAT raid"):
    """The faces of the last roll, and the seal afterwards."""
    async with Client(server.link(server.keys(name)["gm_key"])) as gm:
        rolled = None
        for op in ops:
            if op == "roll":
                rolled = (await gm.command("roll", dice="30D"))["faces"]
            else:
                await (gm.contribute() if op == "contribute" else gm.command(op))
        return rolled, gm.state.get("dice")


async def test_a_seal_outlives_a_crash_but_not_a_restored_backup(tmp_path):
    with Server(tmp_path) as server:
        _, seal = await as_gm(server, "session.start", "contribute", "contribute", "roll")
        assert seal["contributors"] == ["gm"]
        server.stop()
        assert (await as_gm(server.start(), "roll"))[1] == seal
        server.stop(signal.SIGTERM)
        shutil.copy(server.store, tmp_path / "backup")
        seen, _ = await as_gm(server.start(), "roll", "session.end")
        assert verified(tmp_path, server.store) == [("revealed", 3)]
        server.stop(signal.SIGTERM)

        shutil.copy(tmp_path / "backup", server.store)
        assert (await as_gm(server.start()))[1]["hash"] != seal["hash"]
        assert (await as_gm(server, "roll", "session.end"))[0] != seen
        assert verified(tmp_path, server.store) == [("revealed", 2), ("revealed", 1)]


async def test_a_copy_imported_in_mid_session_learns_nothing_of_the_original(tmp_path):
    with Server(tmp_path) as server:
        await as_gm(server, "session.start", "roll")
        assert verified(tmp_path, server.store) == [("sealed", 1)]
        assert (
            "spectators"
            in cli("table", "import", tmp_path / "public.jsonl", "--store", server.store, check=False).stderr
        )
        (file := tmp_path / "whole").write_text(cli("table", "export", "ESWAT raid", "--store", server.store).stdout)
        cli("table", "import", file, "--name", "Copy", "--store", server.store)

        foreseen, _ = await as_gm(server, "roll", "session.end", name="Copy")

        assert (await as_gm(server, "roll", "session.end"))[0] != foreseen
        assert verified(tmp_path, server.store, "Copy") == [("lost", 1), ("revealed", 1)]
        assert verified(tmp_path, server.store) == [("revealed", 2)]


async def test_two_nodes_roll_from_one_seed(tmp_path):
    with (
        RedisServer(tmp_path) as redis,
        Server(tmp_path / "a", store=redis.url) as first,
        Server(tmp_path / "b", store=redis.url) as second,
    ):
        await as_gm(first, "session.start", "roll")
        key = first.keys()["gm_key"]
        async with Client(first.link(key)) as here, Client(second.link(key)) as there:
            await there.contribute()
            await asyncio.gather(*(each.command("roll", dice="7D") for each in (here, there) * 20))
        await as_gm(second, "session.end")
        assert verified(tmp_path, redis.url) == [("revealed", 41)]


async def test_a_restart_of_redis_reveals_the_seed_and_seals_another(tmp_path):
    with RedisServer(tmp_path) as redis, Server(tmp_path / "a", store=redis.url) as server:
        _, seal = await as_gm(server, "session.start", "roll")
        async with Client(server.link(server.keys()["gm_key"])) as gm:
            redis.stop()
            redis.start()
            await gm.command("roll", dice="4D")
            assert "a new seed" in gm.log[-2]["text"]
            assert gm.state["dice"]["hash"] != seal["hash"]
        assert verified(tmp_path, redis.url) == [("revealed", 1), ("sealed", 1)]


def test_a_session_that_began_without_a_seal_plays_on_and_ends():
    play = with_real_dice(Play())
    do(play, "override", target="clock", field="in_session", value=True)
    do(play, "roll", dice="4D")
    assert play.update().keys() == {"type", "seq", "patch", "log"}
    do(play, "session.end")
    assert "seal" not in play.update()


def test_a_removed_seats_answers_are_forgotten_once_its_removal_is_stored(play):
    ana = play["ann"].owners[0]
    do(play, "chat", by=ana, text="Bye")
    do(play, "seat.remove", seat=ana)
    play.table.snapshot()
    assert ana in play.table.answered

    play.table.confirm(Head(play.table.seq))
    do(play, "chat", text="Gone")
    play.table.snapshot()
    assert ana not in play.table.answered
