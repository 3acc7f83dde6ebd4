"""Whatever is sent, in whatever order, these hold after every step."""

import os
from types import SimpleNamespace

import msgpack
import pytest

from d6table_protocol.patches import apply
from d6table_rules.characters.wounds import wound_state
from d6table_rules.engine.edits import edit_as_plain
from d6table_rules.engine.game import Game
from d6table_rules.engine.pages import page_kinds
from d6table_rules.engine.projection import state_for
from d6table_rules.engine.prompts import close, holding_up
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.records import Character, Combat, Landmate, LastCheck, Prompt, Seat, Timer
from d6table_rules.values.refusal import Refusal
from d6table_server.stores import Head, Stored
from d6table_server.table.commands.exporting import PAGE, all_records, opening, page
from d6table_server.table.importing import Importer
from d6table_server.table.registry import COMMANDS, QUERIES
from d6table_server.table.table import Table
from support.chaos import SECRETS, Chaos, staged
from support.play import as_sent

SEEDS, STEPS = 200 if os.environ.get("D6TABLE_TEST_LONG") else 12, 400


def records(table, but=(LastCheck,)):
    """Open checks lie outside undo."""
    return {kind: dict(each) for kind, each in table.state.maps.items() if each and kind not in but}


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
    assert all(state.get(Character, each.id) for kind in page_kinds().values() for each in state.all(kind))


def assert_its_export_restores(table):
    """Whole, but for the seats' claims."""
    stored, history = table.unstored_bytes(), range(0, table.seq, PAGE)
    store = SimpleNamespace(changes=lambda _, first, last, *limits: stored[first - 1 : last])
    pieces = (piece for after in history for piece in page(store, "", after, table.seq))
    export = Importer((opening("test", table.seq, all_records(table.state)) + "".join(pieces)).split("\n"))
    assert records(export, but=(Seat,)) == records(table, but=(Seat,))
    for imported, change in zip(export.changes(), table.unstored, strict=True):
        for ours, theirs in zip(change.edits, imported.edits, strict=True):
            assert ours.collection == Seat.collection or edit_as_plain(ours) == edit_as_plain(theirs)
        assert all(imported.update_for(seat) == change.update_for(seat) for seat in table.state.maps[Seat])


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("modules", [False, True], ids=["no modules", "all modules"])
def test_state_stays_valid_views_stay_true_secrets_hold_and_undo_is_exact(seed, modules):
    play, seats = staged(seed, modules=modules)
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
        if op == "undo":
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
        if op == "content.load":
            Importer(opening("test", 0, all_records(table.state)).splitlines())
        if COMMANDS[op].undo == "reverts" and records(table) != before and chaos.random.random() < 0.15:
            play.do("undo")
            assert records(table) == before
            follow()

    assert applied > STEPS // 8
    game = Game(table.state, play.seat("gm"), table.chance)
    while waiting := holding_up(game):  # No prompt is stuck.
        close(game, waiting[0], None)
    assert_its_export_restores(table)
    for stored in (
        Stored(table.listing, Head(table.seq), empty, table.unstored_bytes()),
        Stored(table.listing, Head(table.seq), table.snapshot(), []),
    ):
        restored = Table.restored(stored)
        assert records(restored, but=()) == records(table, but=())
        assert as_sent(state_for(Viewer("gm"), restored.state)) == as_sent(state_for(Viewer("gm"), table.state))
