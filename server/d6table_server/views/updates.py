"""One change, encoded once for each group of seats that see it alike."""

from itertools import chain

from d6table_protocol.codec import encode
from d6table_protocol.messages import Map, Update
from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.engine.log_projection import entry_for, mark_if_private
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.records import GM
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.views.draws import Read, add_draws, match_faces_to_source, seal_view
from d6table_server.views.patches import Patcher

Private = list[tuple[list[str], bytes]]


class RecordingViewer(Viewer):
    """Records each question and its answer, so that seats which would answer alike can share one encoded update."""

    __slots__ = ("asked", "questions")

    def __init__(self, seat: str | None) -> None:
        self.seat = seat
        self.asked: dict[tuple[str, ...], bool] = {}
        self.questions = 0

    def among(self, seats: tuple[str, ...]) -> bool:
        self.asked[seats] = answer = Viewer.among(self, seats)
        self.questions += 1
        return answer

    def answers_like(self, seat: str) -> bool:
        other = Viewer(seat)
        return list(map(other.among, self.asked)) == list(self.asked.values())


def updates(
    game: Game,
    patcher: Patcher,
    seq: int,
    at: float,
    chance: Streams,
    drawn: tuple[int, int],
    seal_news: Map | None,
) -> tuple[bytes, Private]:
    """The update for anyone at all, and for each group that sees something else. Empty bytes stand for nothing.

    `drawn` is where the dice stood before the change.
    """
    anyone = RecordingViewer(None)
    first_readings: list[tuple[Map | None, bool]] = []
    """Each entry as anyone reads it, and whether every seat reads it so."""

    def update_for(viewer: RecordingViewer) -> bytes:
        read: Read = []
        log = []
        for index, entry in enumerate(game.entries):
            public, is_alike = (None, False) if viewer is anyone else first_readings[index]
            shown, questions = public, viewer.questions
            if not is_alike and (shown := entry_for(viewer, entry, game)):
                if viewer is anyone:
                    public = shown
                else:
                    mark_if_private(shown, public)
                if chance.seal:
                    match_faces_to_source(viewer, entry, shown, is_public="faces" in (public or ()))
                shown["seq"], shown["at"], shown["by"] = seq, at, game.seat.name
            if viewer is anyone:
                first_readings.append((shown, viewer.questions == questions))
            if shown:
                read.append((entry, shown))
                log.append(shown)
        update = Update(seq, patcher.patch_for(viewer), log)
        if chance.seal:
            add_draws(update, game, read, viewer, drawn, has_news=bool(seal_news))
        if seal_news:
            update.patch["dice"] = diff(seal_view(game.state), seal_view(game))
            update.seal = {key: value for key, value in seal_news.items() if key != "secret_seed" or viewer.is_gm()}
        return encode(update) if log or update.patch or update.draw or update.secret_draw else b""

    public = update_for(anyone)
    private: Private = []
    if not anyone.asked:
        return public, private
    groups: list[tuple[RecordingViewer, list[str]]] = []
    for seat in dict.fromkeys(chain((GM,), *anyone.asked)):
        for viewer, seats in groups:
            if viewer.answers_like(seat):
                seats.append(seat)
                break
        else:
            groups.append((viewer := RecordingViewer(seat), seats := [seat]))
            if (update := update_for(viewer)) != public:
                private.append((seats, update))
    return public, private
