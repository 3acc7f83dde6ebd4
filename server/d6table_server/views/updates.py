"""One change, encoded once for each group of seats that see it alike."""

from d6table_protocol.codec import encode
from d6table_protocol.messages import Map, Update
from d6table_protocol.patches import diff
from d6table_rules.game import Game
from d6table_rules.records import GM
from d6table_server.chance import Streams
from d6table_server.views.draws import public_draw, seal_view, secret_draw
from d6table_server.views.log import entry_for
from d6table_server.views.records import Patcher
from d6table_server.views.viewer import Viewer

Private = list[tuple[list[str], bytes]]


def _packed(update: Update) -> bytes:
    return encode(update) if update.log or update.patch or update.draw or update.secret_draw else b""


def updates(
    game: Game,
    patcher: Patcher,
    seq: int,
    at: float,
    label: str | None,
    chance: Streams,
    drawn: tuple[int, int],
    seal_news: Map | None,
) -> tuple[bytes, Private]:
    """The update for anyone at all, and for each group that sees something else. Empty bytes stand for nothing.

    `drawn` is where the dice stood before the change.
    """

    def knows_all(viewer: Viewer) -> bool:
        return all(viewer.knows_of(thing, game) for thing in game.named_in_secret)

    def update_for(viewer: Viewer, public: Update | None = None) -> Update:
        log = []
        for entry in game.entries:
            if shown := entry_for(viewer, entry, game):
                shown["seq"], shown["at"], shown["by"] = seq, at, game.seat.name
                # A label describes the command, so it is for those who see its first entry and all that it names.
                if label is not None and entry is game.entries[0] and (not game.named_in_secret or knows_all(viewer)):
                    shown["label"] = label
                log.append(shown)
        update = Update(seq, patcher.patch_for(viewer), log)
        if chance.seal:
            # News of the seal says how far the dice have got, or the roll before it could be dropped unnoticed.
            draw = public_draw(log, chance, drawn)
            if draw[1] or draw[2] or seal_news:
                update.draw = draw
            if (chance.secret.drawn != drawn[1] or seal_news) and viewer.among(()) and public:
                update.secret_draw = secret_draw(log, chance, drawn, public)
        if seal_news:
            update.patch["dice"] = diff(seal_view(game.state), seal_view(game))
            update.seal = {key: value for key, value in seal_news.items() if key != "secret_seed" or viewer.among(())}
        return update

    anyone = Viewer(None)
    public = _packed(for_anyone := update_for(anyone))
    if not anyone.asked:
        return public, []
    groups: list[tuple[Viewer, list[str], bytes]] = []
    for seat in dict.fromkeys((GM, *(seat for seats in anyone.asked for seat in seats))):
        for viewer, seats, _ in groups:
            if viewer.speaks_for(seat):
                seats.append(seat)
                break
        else:
            groups.append((viewer := Viewer(seat), [seat], _packed(update_for(viewer, for_anyone))))
    return public, [(seats, update) for _, seats, update in groups if update != public]
