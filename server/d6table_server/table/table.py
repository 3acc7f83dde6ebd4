"""A table: commands in, changes out. It has no sockets and never waits."""

from collections import defaultdict
from functools import partial
from itertools import islice
from typing import Any

from msgspec import DecodeError, Raw, Struct, msgpack

from d6table_protocol.codec import UNREADABLE, encode, unreadable
from d6table_protocol.messages import Answer, Command, Done, Hello, Role, Welcome
from d6table_rules.catalog.rulebook import suggestion
from d6table_rules.engine.clock import go_on
from d6table_rules.engine.rule import Args, Rule, Undo
from d6table_rules.engine.state import Draft, State
from d6table_rules.model.records import GM, INVITE, KINDS, Seat
from d6table_rules.values.refusal import Forbidden, Invalid
from d6table_rules.values.validation import wrong_value
from d6table_server.fair_dice.dice_streams import Seal, Streams
from d6table_server.stores import Head, Listing, Store, Stored, StoreError
from d6table_server.table import edits
from d6table_server.table.commands.seals import seal_again
from d6table_server.table.commands.seats import granted_seat, take_seat
from d6table_server.table.context import BackgroundQuery, TableContext
from d6table_server.table.guards import refuse_if_stale, require_agreement
from d6table_server.table.history import KEPT, Change, History, read_change
from d6table_server.table.keys import GRANTED, WRONG_KEY, Keys, parts_of
from d6table_server.table.labels import attach_label
from d6table_server.table.registry import COMMANDS, QUERIES
from d6table_server.views.draws import seal_view
from d6table_server.views.records import Patcher, state_for
from d6table_server.views.updates import updates
from d6table_server.views.viewer import Viewer

READ_ARGS = {rule.args: msgpack.Decoder(rule.args).decode for rule in (*COMMANDS.values(), *QUERIES.values())}
SNAPSHOT_AFTER_BYTES = 1 << 19


class Snapshot(Struct):
    seq: int
    records: dict[str, list[Raw]]
    answered: dict[str, dict[str, bytes]]
    drawn: tuple[int, int]


class Table:
    """Its state runs ahead of the store by the changes in `unstored`. What it returns must wait for those."""

    __slots__ = (
        "answered",
        "chance",
        "drawn",
        "head",
        "history",
        "keys",
        "listing",
        "seq",
        "snapshot_debt",
        "state",
        "unstored",
    )

    def __init__(self, listing: Listing, state: State | None = None) -> None:
        self.listing = listing
        self.keys = Keys(listing.id, listing.secret)
        self.state = state or State()
        self.seq = 0
        self.chance = Streams()
        self.history = History()
        self.answered: defaultdict[str, dict[str, bytes]] = defaultdict(dict)
        self.head, self.drawn = Head(0), (0, 0)
        """Where the log and the dice stand in the store."""
        self.unstored: list[Change] = []
        self.snapshot_debt = -SNAPSHOT_AFTER_BYTES
        """Above zero, replaying the log has come to cost more than a snapshot would."""

    @classmethod
    def load(cls, store: Store, id: str) -> "Table | None":
        stored = store.load(id, KEPT)
        try:
            return cls.restored(stored) if stored else None
        except (DecodeError, KeyError, TypeError) as error:
            raise StoreError(f"The stored table {id} is damaged: {error}.") from error

    @classmethod
    def restored(cls, stored: Stored) -> "Table":
        snapshot = msgpack.decode(stored.snapshot, type=Snapshot)
        records = (msgpack.decode(each, type=KINDS[kind]) for kind, some in snapshot.records.items() for each in some)
        table = cls(stored.listing, State(records))
        table.seq, table.drawn = snapshot.seq, snapshot.drawn
        table.answered |= snapshot.answered
        older = len(stored.changes) - (stored.head.seq - snapshot.seq)
        if not 0 <= older <= len(stored.changes):
            raise StoreError(f"The stored table {stored.listing.id} is damaged: its log does not meet its snapshot.")
        table.history.changes += stored.changes[:older][-KEPT:]
        table.catch_up(stored.head, stored.changes[older:])
        return table

    def catch_up(self, head: Head, stored: list[bytes]) -> list[Change]:
        """Take in changes that are in the store already. Nothing may be unstored."""
        changes, draft = [read_change(data) for data in stored], Draft(self.state)
        for change, data in zip(changes, stored, strict=True):
            for edit in change.edits:
                edits.put(draft, edit, edit.after)
            self.remember(change, data)
        self.state.apply(draft.differences())
        self.confirm(head)
        if self.snapshot_debt > SNAPSHOT_AFTER_BYTES:
            # A node that only follows another makes no snapshots of its own.
            self.snapshot_debt = 0
            self._forget_old_answers()
        self.chance.public.drawn, self.chance.secret.drawn = self.drawn
        return changes

    def confirm(self, head: Head) -> None:
        """The store has everything up to here. Only now is the oldest forgotten, so that a rewind loses nothing."""
        count, self.head = head.seq - self.seq + len(self.unstored), head
        if count:
            self.drawn = self.unstored[count - 1].drawn
            del self.unstored[:count]
        room, history = KEPT + len(self.unstored), self.history.changes
        while len(history) > room:
            history.popleft()

    def unstored_bytes(self) -> list[bytes]:
        return list(islice(reversed(self.history.changes), len(self.unstored)))[::-1]

    def rewind(self) -> None:
        """Take back every unstored change."""
        draft = Draft(self.state)
        while self.unstored:
            change = self.unstored.pop()
            for edit in change.edits:
                edits.put(draft, edit, edit.before)
            self.history.changes.pop()
            self.answered[change.seat].pop(change.id or "", None)
        self.state.apply(draft.differences())
        self.seq = self.head.seq
        self.chance.public.drawn, self.chance.secret.drawn = self.drawn

    def snapshot(self) -> bytes:
        records: dict[str, Any] = {
            kind.collection: list(some.values()) for kind, some in self.state.maps.items() if some
        }
        self._forget_old_answers()
        data = encode(Snapshot(self.seq, records, self.answered, (self.chance.public.drawn, self.chance.secret.drawn)))
        self.snapshot_debt = -max(2 * len(data), SNAPSHOT_AFTER_BYTES)
        return data

    def _forget_old_answers(self) -> None:
        """In bulk, which is much cheaper than one at a time."""
        # A seat whose removal is not stored yet may come back with a rewind.
        unsettled = {edit.id for each in self.unstored for edit in each.edits if edit.collection == Seat.collection}
        for seat, answers in list(self.answered.items()):
            if not self.state.get(Seat, seat) and seat not in unsettled:
                del self.answered[seat]
            elif (surplus := len(answers) - KEPT - len(self.unstored)) > 0:
                self.answered[seat] = dict(islice(answers.items(), surplus, None))

    def command(self, seat: Seat, command: Command, at: float) -> bytes:
        """Apply it once and return its `done`, or raise a refusal and change nothing."""
        if done := self.answered[seat.id].get(command.id):
            return done
        chance = self.chance
        if self.state.maps[Seal].get("dice") is not chance.seal:
            self._follow_seal(at)
        game = self._game(seat)
        rule, args = _read(COMMANDS, game, command)
        if command.seen is not None and command.seen != self.seq and not rule.timeless:
            refuse_if_stale(self.history.last(self.seq - command.seen), seat.id, args)
        if command.agreed is not None and not (game.is_gm and rule.undo == "reverts"):
            game.confirm = partial(require_agreement, command.agreed)
        drawn = chance.public.drawn, chance.secret.drawn
        try:
            done = encode(Done(command.id, self.seq + 1, rule.handler(game, args) or {}))
            game.confirm_warnings()
            go_on(game)
            attach_label(game, args)
            self._record(game, at, rule.op, rule.undo, drawn, command.id, done)
        except BaseException as error:
            if isinstance(error, Invalid) and chance.seal and drawn != (chance.public.drawn, chance.secret.drawn):
                self._discard_faces(seat, at, drawn)
            else:
                chance.public.drawn, chance.secret.drawn = drawn
            raise
        return done

    def _discard_faces(self, seat: Seat, at: float, drawn: tuple[int, int]) -> None:
        """A limit, or the number of typed faces wanted, can depend on a roll. The refusal would foretell the next."""
        game, audience = self._game(seat), None if self.chance.public.drawn != drawn[0] else ()
        game.log(
            "dice", None, "sends a command that is refused after rolling, so its faces are discarded", audience=audience
        )
        self._record(game, at, "dice.discard", "passes", drawn)

    def _follow_seal(self, at: float) -> None:
        """In a new epoch the dice are sealed afresh, in a change of its own so that the hash comes before any roll."""
        seal, chance = self.state.get(Seal, "dice"), self.chance
        chance.follow(seal, self.listing.secret)
        if seal and seal.epoch != self.listing.epoch:
            seal_again(game := self._game(self.state.maps[Seat][GM]))
            self._record(game, at, "dice.seal", "passes", (chance.public.drawn, chance.secret.drawn))
            chance.follow(self.state.get(Seal, "dice"), self.listing.secret)

    def query(self, seat: Seat, query: Command) -> bytes | BackgroundQuery:
        game = self._game(seat)
        game.chance = Streams()
        rule, args = _read(QUERIES, game, query)
        result = rule.handler(game, args)
        return game.background_query or encode(Answer(query.id, result or {}))

    def admit(self, hello: Hello, at: float) -> tuple[Seat, str | None]:
        """The seat a key opens. The players' link makes a new one, and returns its key too."""
        if self.state.get(Seal, "dice") is not self.chance.seal:
            self._follow_seal(at)
        if parts_of(hello.key)[1] == GRANTED:
            granted = granted_seat(self._game(self.state.maps[Seat][INVITE]), hello.claim)
            return granted, self.keys.of(granted)
        if not (seat := self.keys.opens(hello.key, self.state)):
            raise Forbidden(WRONG_KEY)
        if seat.role != "invite":
            return seat, None
        game = self._game(seat)
        seat = take_seat(game, hello.name, hello.claim)
        if game.differences():
            self._record(game, at, "join", "passes", (self.chance.public.drawn, self.chance.secret.drawn))
        return seat, self.keys.of(seat)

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

    def _game(self, seat: Seat) -> TableContext:
        game = TableContext(self.state, seat, self.chance)
        game.table, game.undoes, game.background_query, game.seal_news = self, 0, None, None
        return game

    def _record(
        self,
        game: TableContext,
        at: float,
        op: str,
        undo: Undo,
        drawn_before: tuple[int, int],
        id: str | None = None,
        done: bytes = b"",
    ) -> None:
        seq, differences = self.seq + 1, game.differences()
        patcher = Patcher(game, differences)
        stored = list(map(edits.edit, differences))
        chance, news = self.chance, game.seal_news
        public, private = updates(game, patcher, seq, at, chance, drawn_before, news)
        if news and "hash" in news:
            chance.public.drawn = chance.secret.drawn = 0
        drawn = chance.public.drawn, chance.secret.drawn
        change = Change(
            seq,
            at,
            game.seat.id,
            id,
            op,
            done,
            stored,
            public,
            private,
            patcher.rights_changed,
            undo,
            game.undoes,
            drawn,
        )
        data = encode(change)
        self.state.apply(differences)
        self.remember(change, data)

    def remember(self, change: Change, data: bytes) -> None:
        self.seq = change.seq
        self.unstored.append(change)
        self.history.changes.append(data)
        self.snapshot_debt += len(data)
        if change.id:
            self.answered[change.seat][change.id] = change.done


def _read(book: dict[str, Rule], game: TableContext, request: Command) -> tuple[Rule, Args]:
    rule = book.get(request.op)
    if not rule:
        kind, other = ("command", "query") if book is COMMANDS else ("query", "command")
        hint = f" Send it as a {other}." if request.op in COMMANDS | QUERIES else suggestion(request.op, book)
        raise Invalid(f"There is no {kind} with the op {request.op!r}.{hint}")
    rule.authorise(game)
    try:
        return rule, READ_ARGS[rule.args](request.args)
    except UNREADABLE:
        if cause := unreadable(request.args):
            raise Invalid(f"That cannot be read: {cause}.") from None
        raise wrong_value(msgpack.decode(request.args), rule.args) from None
