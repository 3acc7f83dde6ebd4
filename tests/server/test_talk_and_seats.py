import asyncio
import time
from hashlib import sha256

import pytest

from d6table_rules.combat import damage
from d6table_rules.values.limits import MAX_SEATS
from d6table_rules.values.refusal import Forbidden
from d6table_server.runtime import hub
from support.programs import wait_for


async def test_a_whisper_reaches_its_seats_and_the_gm_and_history_keeps_to_that(live):
    ana, ben, cat = [await live.join(live.invite_key, name=name) for name in ("Ana", "Ben", "Cat")]
    await ana.do("chat", text="psst", to=[ben.welcome["seat"]])
    for number in range(450):
        await ana.do("chat", text=str(number))

    for wire, hears in ((live.gm, True), (ben, True), (cat, False), (await live.join(live.spectator_key), False)):
        fresh = await live.join(wire.welcome.get("key") or (live.gm_key if hears else live.spectator_key))
        log, before = fresh.log, fresh.log[0]["seq"]
        while before:
            page = await fresh.ask("history", before=before)
            log, before = page["log"] + log, page["before"]
        assert [entry["said"] for entry in log if "said" in entry] == ["psst"] * hears + [str(n) for n in range(450)]
    assert (await ben.settle()).log[3]["text"] == "Ana whispers to Ben: psst"


async def test_a_granted_seat_opens_only_to_the_claim_of_the_user_it_was_granted_to(live):
    claim, key = "u1:secret", f"{live.id}.granted"
    digest = sha256(claim.encode()).hexdigest()
    await live.gm.do("seat.grant", user="eavesdropper", name="Eve", digest=digest)
    for attempt in (claim, digest, None):
        with pytest.raises(AssertionError, match="granted no seat"):
            await live.join(key, claim=attempt)

    seat = (await live.gm.do("seat.grant", user="u1", name="Ana", digest=digest))["seat"]
    ana = await live.join(key, claim=claim)
    assert (await live.join(ana.welcome["key"])).welcome["seat"] == ana.welcome["seat"] == seat
    assert (await live.gm.do("seat.grant", user="u1", name="Ana", digest="0" * 64))["seat"] == seat
    assert digest.encode() not in (await ana.settle()).heard


async def test_one_holder_has_the_lease_at_a_time(live):
    steps = [("a", 60), ("b", 60), ("a", 60), ("b", 0), ("b", 60), ("a", 0), ("b", 1)]
    held = [(await live.gm.ask("lease", holder=holder, seconds=seconds))["held"] for holder, seconds in steps]
    assert held == [True, False, True, False, False, False, True]
    while not (await live.gm.ask("lease", holder="a", seconds=60))["held"]:
        pass


@pytest.mark.parametrize("rate", [50])
async def test_failed_hellos_and_new_seats_are_slowed_while_good_keys_still_open(live):
    async def refusals(key, **hello):
        codes = []
        for _ in range(90):
            await (wire := await live.open()).send(type="hello", version=1, key=key, **hello)
            codes.append((await wire.receive()).get("code"))
        return codes

    wrong, joins = await refusals(live.gm_key + "x"), await refusals(live.invite_key, name="Ana")
    assert (wrong[0], joins[0]) == ("forbidden", None)
    assert "rate-limited" in set(wrong) & set(joins)
    await live.join(live.gm_key)


async def test_a_bug_in_a_rule_refuses_that_command_and_harms_nothing(live, monkeypatch):
    await live.gm.do("character.create", id="cop", name="Cop", template="cop")
    monkeypatch.setattr(damage, "hurt", lambda *_, **__: 1 / 0)
    assert "nothing was changed" in (await live.gm.attempt("damage", {"target": "cop", "amount": 30}))["message"]
    assert (await live.join(live.gm_key)).state == live.gm.state
    await live.gm.do("roll", dice=1)


@pytest.fixture
def _impatient(monkeypatch):
    monkeypatch.setattr(hub, "CHECK_SECONDS", 0.01)
    monkeypatch.setattr(hub, "IDLE_SECONDS", 0)


@pytest.mark.usefixtures("_impatient")
async def test_an_empty_table_is_unloaded_and_comes_back_as_it_was(live, store, monkeypatch):
    watched = []
    monkeypatch.setattr(store, "watch", watched.append)
    await live.gm.do("character.create", name="Cop", template="cop")
    await live.gm.socket.close()
    await asyncio.to_thread(wait_for, lambda: frozenset() in watched, "the table to be unloaded")
    assert (await live.join(live.gm_key)).state == live.gm.state


@pytest.mark.usefixtures("_impatient")
async def test_a_table_is_not_unloaded_under_someone_who_is_arriving(live, store, monkeypatch):
    append = store.append
    monkeypatch.setattr(store, "append", lambda appends: time.sleep(0.1) or append(appends))
    await live.gm.socket.close()
    for _ in range(3):
        await (wire := await live.join(live.gm_key)).do("roll", dice=1)
        await wire.socket.close()


@pytest.mark.parametrize("replace", [False, True])
def test_removing_a_player_can_replace_the_players_link_and_leave_the_others_seated(play, replace):
    table, stays, goes = play.table, play.join("Stays"), play.join("Goes")
    invitation, own = (table.keys.of(play.seat(seat)) for seat in ("invite", stays))
    assert ("join again" in str(play.warnings("seat.remove", seat=goes, replace_players_link=replace))) != replace

    play.do("seat.remove", seat=goes, replace_players_link=replace)

    assert [bool(table.keys.opens(key, table.state)) for key in (invitation, own)] == [not replace, True]


def test_the_players_link_cannot_use_up_the_seats_that_the_gm_grants(play):
    for _ in range(MAX_SEATS):
        play.join()
    with pytest.raises(Forbidden, match="full"):
        play.join()
    assert play.seat(play.do("seat.grant", user="u", name="Ana", digest="0" * 64)["seat"]).name == "Ana"
