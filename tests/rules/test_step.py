"""What `step` promises its callers, whatever the rule."""

from contextlib import suppress
from functools import partial

import pytest
from msgspec import msgpack
from msgspec.structs import replace

from d6table_rules.engine.game import Game
from d6table_rules.engine.previews import refusal_of, warnings_of
from d6table_rules.engine.rule import COMMANDS, QUERIES, Args
from d6table_rules.engine.step import Request, answer, step
from d6table_rules.model.records import Character
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, Refusal, Unconfirmed
from support.chaos import BOOK, Chaos, staged
from support.play import ScriptedChance, as_sent


def encoded(state):
    """To any depth, so that a change inside a field shows too."""
    return {(kind, id): msgpack.encode(each) for kind, some in state.maps.items() for id, each in some.items()}


@pytest.mark.parametrize("seed", range(4))
def test_no_command_query_or_preview_changes_the_state_it_is_given(seed):
    play, seats = staged(seed, modules=seed % 2 == 1)
    chaos, state, dice, done, refused = Chaos(play, seats, seed), play.table.state, play.table.chance, 0, 0
    dice.public.strict = False
    for _ in range(600):
        by, op, args = chaos.next()
        if not BOOK[op].handler.__module__.startswith("d6table_rules"):
            continue
        seat, request, before, differences = play.seat(by), Request(op, as_sent(args)), encoded(state), []
        try:
            if op in QUERIES:
                answer(Game(state, seat, ScriptedChance(seed)), request)
            else:
                with suppress(Refusal):
                    warnings_of(Game(state, seat, dice), request)
                differences = step(state, seat, request, dice).differences
                done += 1
        except Refusal:
            refused += 1
        assert encoded(state) == before, (by, op, args)
        state.apply(differences)
        assert state.size == sum(map(len, state.maps.values()))
    assert min(done, refused) > 50


@pytest.fixture
def send(play, monkeypatch):
    """Sends a command, as a player, to a handler of the test's own."""
    seat = play.seat(play.join())
    play.character("kim")

    def send(handler, *, agreed=None, form=None):
        scratch = replace(COMMANDS["roll"], op="scratch", who="player", args=Form, handler=handler, owned=(), owns=None)
        monkeypatch.setitem(COMMANDS, "scratch", scratch)
        if form:
            return refusal_of(Game(play.table.state, seat, play.table.chance), "scratch", {}, form)
        return step(play.table.state, seat, Request("scratch", {}, agreed), play.table.chance)

    return send


class Form(Args, kw_only=True):
    amount: int = 0


def test_an_outcome_says_what_would_happen(play, send):
    def pay(game, args):
        kim = game.find(Character, "kim")
        kim.money += 5
        kim.money += 5
        game.log("money", kim, "is paid")

    money, outcome = play["kim"].money, send(pay)

    assert [changed for _, _, changed in outcome.differences] == [{"money": money + 10}]
    assert [entry.verb for entry in outcome.entries] == ["is paid"]
    assert play["kim"].money == money


def test_reading_an_outcome_copies_nothing(play, send):
    game = send(lambda game, args: None).game

    assert game.get(Character, "kim") is game.all(Character)[0] is play["kim"]


def test_a_value_past_its_bounds_is_refused(send):
    def overdraw(game, args):
        game.find(Character, "kim").chi = -1

    with pytest.raises(Invalid, match="past a limit"):
        send(overdraw)


def test_the_sender_is_authorised_before_the_arguments_are_read(play):
    with pytest.raises(Forbidden):
        play.do("clock.advance", by=play.join(), days="many")


def test_a_rule_that_catches_refusals_cannot_swallow_the_question(play, send):
    def careless(game, args):
        game.warn("That costs a lot.")
        with suppress(Refusal):
            game.dice().roll(1)

    with pytest.raises(Unconfirmed, match="costs a lot"):
        send(careless, agreed=[])
    assert play.table.chance.public.drawn == 0
    send(careless, agreed=["That costs a lot."])


def test_a_dry_run_is_taken_back_even_by_an_exception(send):
    def try_it(game, args):
        kim = game.find(Character, "kim")
        with suppress(AgainstRules), game.dry_run():
            kim.money += 1
            game.warn("Careful.")
            game.log("money", kim, "is paid")
            raise AgainstRules("No.")

    outcome = send(try_it, agreed=[])

    assert (outcome.differences, outcome.entries) == ([], [])


@pytest.mark.parametrize("read", [lambda args: args.amount, as_sent, lambda args: args.label])
def test_a_form_is_tried_only_until_it_needs_what_is_still_to_be_asked(send, read):
    def refuse(game, args):
        read(args)
        raise AgainstRules("No.")

    assert send(refuse, form={"amount"}) == ("No." if read(Form()) is None else None)


@pytest.mark.parametrize("bug", [partial(len, 1), lambda: None.amount])
def test_trying_a_form_hides_no_bug(send, bug):
    with pytest.raises((TypeError, AttributeError)):
        send(lambda game, args: bug(), form={"amount"})
