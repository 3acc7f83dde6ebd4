"""One change, encoded once for each group of seats that see it alike."""

from itertools import chain

from d6table_protocol.codec import encode
from d6table_protocol.messages import Draw, Map, Update
from d6table_protocol.patches import diff
from d6table_rules.engine.game import Game
from d6table_rules.model.records import GM
from d6table_server.fair_dice.dice_streams import Streams
from d6table_server.views.draws import public_draw, seal_view, secret_draw
from d6table_server.views.log import entry_for, mark_if_private
from d6table_server.views.records import Patcher
from d6table_server.views.viewer import Viewer

Private = list[tuple[list[str], bytes]]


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

    anyone = Viewer(None)
    public_entries = [entry_for(anyone, entry, game) for entry in game.entries]

    def told(viewer: Viewer) -> tuple[list[Map], Draw | None]:
        log, rolled = [], False
        for entry, public_entry in zip(game.entries, public_entries, strict=True):
            if shown := public_entry if viewer is anyone else entry_for(viewer, entry, game):
                mark_if_private(shown, public_entry)
                shown["seq"], shown["at"], shown["by"] = seq, at, game.seat.name
                log.append(shown)
                rolled = rolled or "faces" in shown
        # News of the seal says how far the dice have got, or the roll before it could be dropped unnoticed.
        if chance.seal and (rolled or seal_news or chance.public.drawn != drawn[0]):
            return log, public_draw(log, chance, drawn)
        return log, None

    def update_for(viewer: Viewer, log: list[Map], draw: Draw | None) -> bytes:
        update = Update(seq, patcher.patch_for(viewer), log, draw)
        if chance.seal and (seal_news or chance.secret.drawn != drawn[1]) and viewer.among(()):
            update.secret_draw = secret_draw(log, chance, drawn, *to_anyone)
        if seal_news:
            update.patch["dice"] = diff(seal_view(game.state), seal_view(game))
            update.seal = {key: value for key, value in seal_news.items() if key != "secret_seed" or viewer.among(())}
        return encode(update) if log or update.patch or draw or update.secret_draw else b""

    to_anyone = told(anyone)
    # Often only the patch differs from seat to seat.
    told_alike = not anyone.asked
    public = update_for(anyone, *to_anyone)
    private: Private = []
    if not anyone.asked:
        return public, private
    groups: list[tuple[Viewer, list[str]]] = []
    for seat in dict.fromkeys(chain((GM,), *anyone.asked)):
        for viewer, seats in groups:
            if viewer.speaks_for(seat):
                seats.append(seat)
                break
        else:
            groups.append((viewer := Viewer(seat), seats := [seat]))
            if (update := update_for(viewer, *(to_anyone if told_alike else told(viewer)))) != public:
                private.append((seats, update))
    return public, private
