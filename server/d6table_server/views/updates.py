"""One change, encoded once for each group of seats that see it alike."""

from itertools import chain

from d6table_protocol.codec import encode
from d6table_protocol.messages import Draw, Map, Update
from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.engine.log_projection import entry_for, mark_if_private
from d6table_rules.engine.viewer import Viewer
from d6table_rules.model.records import GM
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.views.draws import public_draw, seal_view, secret_draw
from d6table_server.views.patches import Patcher

Private = list[tuple[list[str], bytes]]


class RecordingViewer(Viewer):
    """Records each question and its answer, so that seats which would answer alike can share one encoded update."""

    __slots__ = ("asked",)

    def __init__(self, seat: str | None) -> None:
        self.seat = seat
        self.asked: dict[tuple[str, ...], bool] = {}

    def among(self, seats: tuple[str, ...]) -> bool:
        self.asked[seats] = answer = Viewer.among(self, seats)
        return answer

    def answers_like(self, seat: str) -> bool:
        other = Viewer(seat)
        return all(other.among(seats) == answer for seats, answer in self.asked.items())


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
    public_entries = [entry_for(anyone, entry, game) for entry in game.entries]

    def log_and_draw(viewer: Viewer) -> tuple[list[Map], Draw | None]:
        log, rolled = [], False
        for entry, public_entry in zip(game.entries, public_entries, strict=True):
            if shown := public_entry if viewer is anyone else entry_for(viewer, entry, game):
                mark_if_private(shown, public_entry)
                shown["seq"], shown["at"], shown["by"] = seq, at, game.seat.name
                log.append(shown)
                rolled = rolled or "faces" in shown
        # With news of the seal goes the dice's position, so that a client notices if the roll before it was dropped.
        if chance.seal and (rolled or seal_news or chance.public.drawn != drawn[0]):
            return log, public_draw(log, chance, drawn)
        return log, None

    def update_for(viewer: Viewer, log: list[Map], draw: Draw | None) -> bytes:
        update = Update(seq, patcher.patch_for(viewer), log, draw)
        if chance.seal and (seal_news or chance.secret.drawn != drawn[1]) and viewer.is_gm():
            update.secret_draw = secret_draw(log, chance, drawn, *to_anyone)
        if seal_news:
            update.patch["dice"] = diff(seal_view(game.state), seal_view(game))
            update.seal = {key: value for key, value in seal_news.items() if key != "secret_seed" or viewer.is_gm()}
        return encode(update) if log or update.patch or draw or update.secret_draw else b""

    to_anyone = log_and_draw(anyone)
    # Often only the patch differs from seat to seat.
    same_log_for_all = not anyone.asked
    public = update_for(anyone, *to_anyone)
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
            if (update := update_for(viewer, *(to_anyone if same_log_for_all else log_and_draw(viewer)))) != public:
                private.append((seats, update))
    return public, private
