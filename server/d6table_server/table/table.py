"""Turns a seat's commands into changes, and answers its queries and hellos. It has no sockets and never waits."""

from contextlib import suppress
from typing import Any, Self

from msgspec import msgpack

from d6table_protocol.codec import UNREADABLE, encode, unreadable
from d6table_protocol.messages import Answer, Command, Done, Door, Hello, Map, Query, Role, Welcome
from d6table_rules.dice.sources import Chance
from d6table_rules.engine.projection import state_for
from d6table_rules.engine.rule import Args, Rule
from d6table_rules.engine.state import State
from d6table_rules.engine.step import Outcome, Request, answer, outcome_of, step
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.records import GM, Seat
from d6table_rules.values.refusal import Forbidden, Invalid
from d6table_rules.values.validation import wrong_value
from d6table_server.fair_dice.closing import chained, closing_hash, with_closing_hash
from d6table_server.fair_dice.dice_streams import VERSION, Seal, Streams
from d6table_server.stores import Store, StoreError
from d6table_server.table.commands.returning import knock
from d6table_server.table.commands.seals import seal_again
from d6table_server.table.commands.seats import granted_seat, take_seat
from d6table_server.table.context import BackgroundQuery, TableContext
from d6table_server.table.history import Change
from d6table_server.table.keys import GRANTED, WRONG_KEY, parts_of
from d6table_server.table.registry import COMMANDS, QUERIES
from d6table_server.table.replica import Replica
from d6table_server.table.shared_updates import packed
from d6table_server.table.shelf import StoredShelf, shelve_old_encounters
from d6table_server.table.staleness import refuse_if_stale
from d6table_server.views.draws import seal_view
from d6table_server.views.patches import Patcher
from d6table_server.views.updates import Private, Updates

READ_ARGS = {rule.args: msgpack.Decoder(rule.args).decode for rule in (*COMMANDS.values(), *QUERIES.values())}


class _Sent(Request, kw_only=True):
    """A request as a client sent it, with its arguments still encoded."""

    command: Command
    seat: str
    table: Replica

    def read_args(self, rule: Rule) -> Args:
        """It also refuses a command whose turn has passed."""
        command, table = self.command, self.table
        try:
            args = READ_ARGS[rule.args](command.args)
        except UNREADABLE:
            if cause := unreadable(command.args):
                raise Invalid(f"That cannot be read: {cause}.") from None
            raise wrong_value(msgpack.decode(command.args), rule.args) from None
        seen = command.seen
        if seen is not None and seen != table.seq and type(command) is not Query and rule.can_go_stale(args):
            refuse_if_stale(table.history.last(table.seq - seen), self.seat, args)
        return args


class Table(Replica):
    __slots__ = ()

    @classmethod
    def load(cls, store: Store, id: str) -> Self | None:
        if table := super().load(store, id):
            table.state.shelf = StoredShelf(store, id)
        return table

    def command(self, seat: Seat, command: Command, at: float) -> bytes:
        """Apply it once and return its `done`, or raise a refusal and change nothing."""
        if done := self.answered[seat.id].get(command.id):
            return done
        chance = self.chance
        if self.state.maps[Seal].get("dice") is not chance.seal:
            self._follow_seal(at)
        request = _Sent(command.op, agreed=command.agreed, command=command, seat=seat.id, table=self)
        drawn = chance.public.drawn, chance.secret.drawn
        try:
            outcome = step(self.state, seat, request, chance, self._game)
            result: Any = outcome.result or {}
            done = encode(Done(command.id, self.seq + 1, result))
            self._record(outcome, at, command.op, drawn, command.id, done)
        except BaseException as error:
            if isinstance(error, Invalid) and chance.seal and drawn != (chance.public.drawn, chance.secret.drawn):
                self._discard_faces(seat, at, drawn)
            else:
                chance.public.drawn, chance.secret.drawn = drawn
            raise
        return done

    def query(self, seat: Seat, query: Command) -> bytes | BackgroundQuery:
        # A query gets dice of its own, so that it can neither use up nor reveal the table's next faces.
        game = self._game(self.state, seat, Streams(random_bytes=self.chance.random_bytes))
        result: Any = answer(game, _Sent(query.op, command=query, seat=seat.id, table=self)) or {}
        return game.background_query or encode(Answer(query.id, result))

    def admit(self, hello: Hello, at: float) -> tuple[Seat, str | None] | Door:
        """The seat a key opens. The players' link makes a new one, and returns its key too.

        One who asks for their old seat gets a `Door` until the GM lets them in.
        """
        # A store that cannot be written to keeps nobody out.
        with suppress(StoreError):
            if shelve_old_encounters(self.state):
                self.snapshot_debt = 1
        if self.state.get(Seal, "dice") is not self.chance.seal:
            self._follow_seal(at)
        if parts_of(hello.key)[1] == GRANTED:
            granted = granted_seat(self.state, hello.claim)
            return granted, self.keys.of(granted)
        if not (seat := self.keys.opens(hello.key, self.state)):
            raise Forbidden(WRONG_KEY)
        if seat.role != "invite":
            return seat, None
        game = self._game(self.state, seat, self.chance)
        rejoin, claim = hello.rejoin, hello.claim
        taken = take_seat(game, hello.name, claim) if rejoin is None else knock(game, rejoin, claim)
        if (outcome := outcome_of(game)).differences:
            self._record(outcome, at, "join", (self.chance.public.drawn, self.chance.secret.drawn))
        return taken if isinstance(taken, Door) else (taken, self.keys.of(taken))

    def welcome(self, seat: Seat, hello: Hello, key: str | None = None) -> bytes:
        role: Role = "player" if seat.role == "invite" else seat.role
        welcome = Welcome(role, seat.id, self.listing.epoch, self.seq, self.listing.name, key)
        if hello.epoch == welcome.epoch and hello.seq is not None:
            missed: Any = self.history.missed(seat.id, self.seq - hello.seq)
            welcome.missed = missed
        if welcome.missed is None:
            welcome.state, welcome.log = state_for(Viewer(seat.id), self.state), self.history.recent_log(seat.id)
            if dice := seal_view(self.state):
                welcome.state["dice"] = dice
        return encode(welcome)

    def _game(self, state: State, seat: Seat, chance: Chance) -> TableContext:
        game = TableContext(state, seat, chance)
        game.table, game.undoes, game.background_query, game.seal_news = self, 0, None, None
        return game

    def _discard_faces(self, seat: Seat, at: float, drawn: tuple[int, int]) -> None:
        """Use up the faces of a command that was refused after rolling, since the refusal may reveal them."""
        game = self._game(self.state, seat, self.chance)
        for stream, start in zip((self.chance.public, self.chance.secret), drawn, strict=True):
            faces = tuple(stream.between(start, stream.drawn))
            game.record("discarded", stream, faces, sum(faces))
        audience = None if self.chance.public.drawn != drawn[0] else ()
        game.log(
            "dice", None, "sends a command that is refused after rolling, so its faces are discarded", audience=audience
        )
        self._record(outcome_of(game), at, "dice.discard", drawn)

    def _follow_seal(self, at: float) -> None:
        """In a new epoch the dice are sealed afresh, in a change of its own so that the hash comes before any roll."""
        seal, chance = self.state.get(Seal, "dice"), self.chance
        chance.follow(seal, self.listing.secret)
        if seal and (seal.epoch, seal.version) != (self.listing.epoch, VERSION):
            seal_again(game := self._game(self.state, self.state.maps[Seat][GM], chance))
            self._record(outcome_of(game), at, "dice.seal", (chance.public.drawn, chance.secret.drawn))
            chance.follow(self.state.get(Seal, "dice"), self.listing.secret)

    def _record(
        self,
        outcome: Outcome,
        at: float,
        op: str,
        drawn_before: tuple[int, int],
        id: str | None = None,
        done: bytes = b"",
    ) -> None:
        """Make the outcome a change, with each seat's update, and apply it."""
        seq, game = self.seq + 1, outcome.game
        assert isinstance(game, TableContext)
        patcher = Patcher(game, outcome.differences)
        chance, news = self.chance, game.seal_news
        seat = game.peek(Seat, game.sender.id) or game.sender
        public, private = Updates(game, patcher, seq, at, seat.name, chance, drawn_before, news).for_all()
        chain = self.chain
        if chain or news:
            chain, public, private = self._sealed(news or {}, public, private)
        drawn = chance.public.drawn, chance.secret.drawn
        groups, shared = packed(public, private) if private else ((), b"")
        change = Change(
            seq,
            at,
            seat.id,
            id,
            op,
            done,
            outcome.edits,
            public,
            groups,
            patcher.rights_changed,
            outcome.undo,
            game.undoes,
            drawn,
            chain,
            shared,
        )
        # The encoder leaves up to a third of its result spare, and the history keeps a thousand of these.
        data = bytes(memoryview(encode(change)))
        self.state.apply(outcome.differences)
        self.remember(change, data)

    def _sealed(self, news: Map, public: bytes, private: Private) -> tuple[bytes, bytes, Private]:
        """The game session's chain of hashes after these updates, and the updates, with its closing hash if it ends."""
        chain, begins = self.chain, "hash" in news
        if "closing" in news:
            closing, chain = closing_hash(chain, public), b""
            public = with_closing_hash(public, closing)
            private = [(seats, with_closing_hash(update, closing)) for seats, update in private]
        if begins:
            self.chance.public.drawn = self.chance.secret.drawn = 0
        return chained(chain, public) if public and (chain or begins) else chain, public, private
