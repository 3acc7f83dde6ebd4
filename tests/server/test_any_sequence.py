"""Whatever is sent, in whatever order, these hold after every step."""

import os

import msgpack
import pytest

from d6table_protocol.patches import apply
from d6table_rules.characters.wounds import wound_state
from d6table_rules.records import Character, Combat, Landmate, LastCheck, Prompt, Seat, Timer
from d6table_rules.refusal import Refusal
from d6table_server.book import COMMANDS, QUERIES
from d6table_server.starter import SCENE
from d6table_server.stores import Stored
from d6table_server.table import Table
from support.chaos import Chaos
from support.play import Play

SEEDS, STEPS = int(os.environ.get("D6TABLE_TEST_SEEDS", "12")), 400
SECRETS = b"zz-hidden", b"ZzMasked", b"ZzNote"


def staged(seed):
    play = Play(seed)
    seats = ["spectator", play.join("Ana"), play.join("Ben")]
    for op, args in SCENE:
        play.do(op, **args)
    play.character(
        "agent",
        template="government-agent",
        owners=[seats[2]],
        money=10**7,
        reactions="ask",
        traits={"addiction": 2, "lucky": 1},
    )
    play.character("zz-hidden", template="soldier", npc=True, hidden=True, reactions="auto")
    play.character("boss", name="ZzMasked", mask="Stranger", template="cyborg-mercenary", npc=True, reactions="auto")
    play.set("kestrel", owners=[seats[1]], gm_notes="ZzNote", money=10**7)
    play.set("wren", owners=seats[1:])
    play.do("cover.create", model="metal-door")
    return play, seats


def would_reveal(play, op, args):
    """The GM may give a secret away on purpose, which would spoil the search for leaks."""
    target = args.get("target")
    on_purpose = (
        op == "override" and target in ("zz-hidden", "boss") and args["field"] in ("hidden", "mask", "owners", "npc")
    )
    return on_purpose or (op == "encounter.deploy" and args.get("hidden") is False) or args.get("seat") == "spectator"


def records(table):
    """Open checks lie outside undo."""
    return {kind: dict(each) for kind, each in table.state.maps.items() if kind is not LastCheck}


def assert_valid(state):
    combat = state.get(Combat, "combat")
    fighting = [each.id for each in state.all(Character) if each.tally]
    assert sorted(combat.order if combat else []) == sorted(fighting)
    assert not combat or (combat.turn in combat.order and combat.interrupted in (None, *combat.order))
    for each in state.all(Character):
        assert each.body_points <= each.max_body_points
        assert each.wound_state in ("dead", wound_state(each.body_points, each.max_body_points))
        assert each.body_armor <= each.armor_value
        assert not each.landmate or state.get(Landmate, each.landmate).pilot == each.id
        deadlines = [*each.due.values(), *(held.until for held in each.conditions.values() if held.until is not None)]
        assert not deadlines or state.get(Timer, each.id).at <= min(deadlines)
    for each in state.all(Landmate):
        assert each.hit_points <= each.max_hit_points
        assert (each.status == "operational") == (each.hit_points > 0)
        assert (each.status == "exploding") == (each.explodes_at is not None)
        assert not each.pilot or state.get(Character, each.pilot).landmate == each.id
    assert all(state.get(Character, each.character) for each in state.all(Prompt))


@pytest.mark.parametrize("seed", range(SEEDS))
def test_state_stays_valid_views_stay_true_secrets_hold_and_undo_is_exact(seed):
    play, seats = staged(seed)
    table, chaos, empty = play.table, Chaos(play, seats, seed), Table(play.table.listing).snapshot()
    views = {seat: play.state(seat) for seat in ("gm", *seats)}
    applied = 0

    def follow():
        for seat in views.keys() & table.state.maps[Seat].keys():
            if update := play.update(seat):
                views[seat] = apply(views[seat], update["patch"])
                assert seat == "gm" or not any(secret in msgpack.packb(update) for secret in SECRETS)
        seat = chaos.random.choice([each for each in views if play.seat(each)])
        assert views[seat] == play.state(seat)

    for step in range(STEPS):
        by, op, args = chaos.next()
        if would_reveal(play, op, args) or op == "undo":
            continue
        before, seq = records(table), table.seq
        print(step, by, op, args)
        try:
            told = msgpack.packb((play.ask if op in QUERIES else play.do)(op, by=by, **args))
        except Refusal as refusal:
            told = str(refusal).encode()
        assert by == "gm" or not any(secret in told and secret not in msgpack.packb(args) for secret in SECRETS)
        if table.seq == seq:
            assert records(table) == before
            continue
        applied += 1
        follow()
        assert_valid(table.state)
        if COMMANDS[op].undo == "reverts" and records(table) != before and chaos.random.random() < 0.15:
            play.do("undo")
            assert records(table) == before
            follow()

    assert applied > STEPS // 8
    for stored in (
        Stored(table.listing, empty, [data for _, data in table.unstored]),
        Stored(table.listing, table.snapshot(), []),
    ):
        assert Table.restored(stored).state.maps == table.state.maps
