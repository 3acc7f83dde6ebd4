"""Games for tests, with dice that fall as a test says: on the rules alone, or on a server's table without sockets."""

import itertools
import random
from collections import defaultdict
from contextlib import contextmanager
from copy import copy
from types import SimpleNamespace

import msgpack
import msgspec
from msgspec import Raw

from d6table_protocol.messages import Command, Hello
from d6table_rules.engine.game import Game
from d6table_rules.engine.log_projection import log_for
from d6table_rules.engine.previews import warnings_of
from d6table_rules.engine.projection import state_for
from d6table_rules.engine.state import State
from d6table_rules.engine.step import Request, answer, outcome_of, step
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.records import Character, Landmate, Prompt, Seat
from d6table_server.stores import Listing
from d6table_server.table.commands.seats import take_seat
from d6table_server.table.table import Table


class ScriptedDice:
    """Gives the scripted faces first. Then a seeded random face, unless the script was meant to cover everything."""

    typed = False

    def __init__(self, seed):
        self.script, self.strict, self.drawn = [], False, 0
        self.random = random.Random(seed)

    def roll(self, count):
        assert not self.strict or count <= len(self.script), f"{count} more dice wanted, and {self.script} are left"
        self.drawn += count
        return [self.script.pop(0) if self.script else self.random.randint(1, 6) for _ in range(count)]


class ScriptedChance:
    """It takes no notice of a seal."""

    seal = None

    def __init__(self, seed):
        self.public = self.secret = ScriptedDice(seed)
        self.ids = itertools.count(1)
        self.random_bytes = random.Random(f"bytes {seed}").randbytes

    def follow(self, seal, table_secret):
        pass

    def new_id(self):
        return f"id{next(self.ids)}"


def as_sent(value):
    """As the other end of a connection would read it: lists for tuples, and dicts for structs."""
    return msgpack.unpackb(msgspec.msgpack.encode(value))


class RulesPlay:
    """`play.do(op, ...)` acts as the GM, and `by=seat` as someone else. A refusal is raised.

    It calls `step` itself. For undo, chat, seats, stale commands or patches, mark the test `table` to get a `Play`.
    """

    def __init__(self, seed=0):
        self.table = SimpleNamespace(state=State(), chance=ScriptedChance(seed))
        self._latest = None

    def seat(self, id):
        return self.table.state.get(Seat, id)

    def join(self, name="Player"):
        game = Game(self.table.state, self.seat("invite"), self.table.chance)
        seat = take_seat(game, name, None)
        self._apply(outcome_of(game))
        return seat.id

    def do(self, op, /, *, by="gm", rolls=None, agreed=None, **args):
        """`rolls` are exactly the faces the server will draw, as in "2 5 3, 6 6 1". Commas are only for the eye."""
        with self._rolling(rolls):
            outcome = step(self.table.state, self.seat(by), Request(op, as_sent(args), agreed), self.table.chance)
            self._apply(outcome)
        return as_sent(outcome.result or {})

    @contextmanager
    def _rolling(self, rolls):
        dice = self.table.chance.public
        dice.script, dice.strict = [int(face) for face in (rolls or "") if face.isdigit()], rolls is not None
        yield
        assert not dice.script, f"{dice.script} were never rolled"

    def _apply(self, outcome):
        """The outcome keeps a copy of the state that it started from, so that its log can be read later."""
        state, self._latest = self.table.state, outcome.game
        outcome.game.state = before = copy(state)
        before.maps = defaultdict(dict, {kind: dict(records) for kind, records in state.maps.items()})
        state.apply(outcome.differences)

    def _game_to_ask(self, seat):
        chance = ScriptedChance(0)
        chance.ids = itertools.count(10**6)
        return Game(self.table.state, self.seat(seat), chance)

    def ask(self, op, /, *, by="gm", **args):
        return as_sent(answer(self._game_to_ask(by), Request(op, as_sent(args))) or {})

    def warnings(self, op, /, *, by="gm", **args):
        """What a form would show before the command is sent."""
        return warnings_of(self._game_to_ask(by), Request(op, as_sent(args)))

    def state(self, seat="gm"):
        return as_sent(state_for(Viewer(seat), self.table.state))

    def log(self, kind=None, seat="gm"):
        """The latest change's entries."""
        entries = as_sent(log_for(Viewer(seat), self._latest))
        return [entry | {"by": self._latest.seat.name} for entry in entries if kind in (None, entry["kind"])]

    def modifiers(self, kind=None, of="dice"):
        """Those of the latest change's first entry of a kind, by source."""
        return {each["source"]: each[of] for each in self.log(kind)[0].get("modifiers", []) if of in each}

    def character(self, id, /, **args):
        """A plain one: 3D in everything and 40 Body Points, never reacting unless told to."""
        reactions = args.pop("reactions", "never")
        self.do("character.create", **{"id": id, "name": id.title(), "body_points": 40} | args)
        self.do("character.update", character=id, reactions=reactions)
        return id

    def set(self, target, /, **fields):
        """Overrides. `attributes__strength` stands for `attributes.strength`."""
        for field, value in fields.items():
            self.do("override", target=target, field=field.replace("__", "."), value=value)

    def __getitem__(self, id):
        return self.table.state.get(Character, id) or self.table.state.get(Landmate, id) or self.table.state.thing(id)

    @property
    def prompt(self):
        """The one open prompt, or None."""
        prompts = self.table.state.all(Prompt)
        assert len(prompts) <= 1
        return prompts[0] if prompts else None

    def answer(self, choice, **args):
        return self.do("prompt.answer", prompt=self.prompt.id, choice=choice, **args)


class Play(RulesPlay):
    """The same through the server's `Table`, which adds its own ops, a history and each seat's updates."""

    def __init__(self, seed=0):
        self.table = Table(Listing.new("test"))
        self.table.chance = ScriptedChance(seed)
        self.ids = itertools.count()

    def _request(self, op, args, seen=None, agreed=None):
        return Command(str(next(self.ids)), op, Raw(msgpack.packb(args)), seen, agreed)

    def join(self, name="Player"):
        return self.table.admit(Hello(1, self.table.keys.of(self.seat("invite")), name), 0)[0].id

    def do(self, op, /, *, by="gm", rolls=None, seen=None, agreed=None, **args):
        with self._rolling(rolls):
            done = self.table.command(self.seat(by), self._request(op, args, seen, agreed), 0)
        return msgpack.unpackb(done)["result"]

    def ask(self, op, /, *, by="gm", **args):
        """None for a query that needs a store."""
        answer = self.table.query(self.seat(by), self._request(op, args))
        return None if callable(answer) else msgpack.unpackb(answer)["result"]

    def warnings(self, op, /, *, by="gm", **args):
        return self.ask("preview", by=by, op=op, args=args)["warnings"]

    def welcome(self, seat="gm"):
        return msgpack.unpackb(self.table.welcome(self.seat(seat), Hello(1, "")))

    def state(self, seat="gm"):
        return self.welcome(seat)["state"]

    def update(self, seat="gm"):
        """What the latest change sent this seat, if anything."""
        data = self.table.unstored[-1].update_for(seat)
        return msgpack.unpackb(data) if data else None

    def log(self, kind=None, seat="gm"):
        return [entry for entry in (self.update(seat) or {"log": []})["log"] if kind in (None, entry["kind"])]
