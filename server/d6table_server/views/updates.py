"""One change, encoded once for each group of seats that see it alike."""

from itertools import chain

from msgspec import Struct

from d6table_protocol.codec import encode
from d6table_protocol.messages import Map, Update
from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.engine.log_projection import entry_for, mark_if_private
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.log import Entry
from d6table_rules.model.records import GM
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.views.draws import add_draws, match_faces_to_source, seal_view
from d6table_server.views.patches import Patcher

Private = list[tuple[list[str], bytes]]
Reading = tuple[Entry, Map | None, bool]
"""An entry, what one viewer reads of it, and whether every seat reads it so."""


class RecordingViewer(Viewer):
    """Records each question and its answer, so that seats which would answer alike can share one encoded update."""

    asked: dict[tuple[str, ...], bool]
    questions: int = 0

    def among(self, seats: tuple[str, ...]) -> bool:
        self.asked[seats] = answer = Viewer.among(self, seats)
        self.questions += 1
        return answer

    def answers_like(self, seat: str) -> bool:
        other = Viewer(seat)
        for seats, answer in self.asked.items():  # noqa: SIM110 (a generator takes three times as long)
            if other.among(seats) != answer:
                return False
        return True


class Updates(Struct, gc=False):
    """Makes the updates of one change."""

    game: Game
    patcher: Patcher
    seq: int
    at: float
    by: str
    chance: Streams
    drawn: tuple[int, int]
    """Where the dice stood before the change."""
    seal_news: Map | None

    def for_all(self) -> tuple[bytes, Private]:
        """The update for anyone at all, and for each group that sees something else. Empty bytes stand for nothing."""
        anyone = RecordingViewer(None, {})
        readings: list[Reading] = []
        log = []
        for entry in self.game.entries:
            questions = anyone.questions
            if shown := entry_for(anyone, entry, self.game):
                self._finish(anyone, entry, shown, shown)
                log.append(shown)
            readings.append((entry, shown, anyone.questions == questions))
        public = self._encoded(anyone, log, readings)
        return public, self._for_groups(anyone, readings, public) if anyone.asked else []

    def _for_groups(self, anyone: RecordingViewer, readings: list[Reading], public: bytes) -> Private:
        private: Private = []
        groups: list[tuple[RecordingViewer, list[str]]] = []
        for seat in dict.fromkeys(chain((GM,), *anyone.asked)):
            for viewer, seats in groups:
                if viewer.answers_like(seat):
                    seats.append(seat)
                    break
            else:
                groups.append((viewer := RecordingViewer(seat, {}), seats := [seat]))
                if (update := self._for_seat(viewer, readings)) != public:
                    private.append((seats, update))
        return private

    def _for_seat(self, viewer: Viewer, public_readings: list[Reading]) -> bytes:
        readings: list[Reading] = []
        log = []
        for entry, public, is_alike in public_readings:
            shown = public
            if not is_alike and (shown := entry_for(viewer, entry, self.game)):
                mark_if_private(shown, public)
                self._finish(viewer, entry, shown, public)
            if shown:
                log.append(shown)
            readings.append((entry, shown, is_alike))
        return self._encoded(viewer, log, readings)

    def _finish(self, viewer: Viewer, entry: Entry, shown: Map, public: Map | None) -> None:
        if self.chance.seal:
            match_faces_to_source(viewer, entry, shown, is_public="faces" in (public or ()))
        shown["seq"], shown["at"], shown["by"] = self.seq, self.at, self.by

    def _encoded(self, viewer: Viewer, log: list[Map], readings: list[Reading]) -> bytes:
        update, news = Update(self.seq, self.patcher.patch_for(viewer), log), self.seal_news
        if self.chance.seal:
            read = [(entry, shown) for entry, shown, _ in readings if shown]
            add_draws(update, self.game, read, viewer, self.drawn, has_news=bool(news))
        if news:
            update.patch["dice"] = diff(seal_view(self.game.state), seal_view(self.game))
            update.seal = news.copy()
            if "secret_seed" in news and not viewer.is_gm():
                del update.seal["secret_seed"]
        return encode(update) if log or update.patch or update.draw or update.secret_draw else b""
