"""One change, encoded once for each group of seats that see it alike."""

from d6table_protocol.codec import encode
from d6table_protocol.messages import Update
from d6table_rules.game import Game
from d6table_rules.records import GM
from d6table_server.views.log import entry_for
from d6table_server.views.records import Patcher
from d6table_server.views.viewer import Viewer

Private = list[tuple[list[str], bytes]]


def updates(game: Game, patcher: Patcher, seq: int, at: float, label: str | None) -> tuple[bytes, Private]:
    """The update for anyone at all, and for each group that sees something else. Empty bytes stand for nothing."""

    def knows_all(viewer: Viewer) -> bool:
        return all(viewer.knows_of(thing, game) for thing in game.named_in_secret)

    def update_for(viewer: Viewer) -> bytes:
        log = []
        for entry in game.entries:
            if shown := entry_for(viewer, entry, game):
                shown["seq"], shown["at"], shown["by"] = seq, at, game.seat.name
                # A label describes the command, so it is for those who see its first entry and all that it names.
                if label is not None and entry is game.entries[0] and (not game.named_in_secret or knows_all(viewer)):
                    shown["label"] = label
                log.append(shown)
        patch = patcher.patch_for(viewer)
        return encode(Update(seq, patch, log)) if patch or log else b""

    anyone = Viewer(None)
    public = update_for(anyone)
    if not anyone.asked:
        return public, []
    groups: list[tuple[Viewer, list[str], bytes]] = []
    for seat in dict.fromkeys((GM, *(seat for seats in anyone.asked for seat in seats))):
        for viewer, seats, _ in groups:
            if viewer.speaks_for(seat):
                seats.append(seat)
                break
        else:
            groups.append((viewer := Viewer(seat), [seat], update_for(viewer)))
    return public, [(seats, update) for _, seats, update in groups if update != public]
