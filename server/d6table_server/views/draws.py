"""What a change took from the sealed dice, and where among those faces each log entry's are.

It finds them by looking, so that no rule has to keep accounts.
"""

from collections.abc import Container

from d6table_protocol.messages import Draw, Map, Place
from d6table_rules.engine.state import Records
from d6table_server.fair_dice.dice_streams import IN_HAND, Seal, Streams


def seal_view(records: Records) -> Map | None:
    """The state's `dice`, which is the same for everyone."""
    seal = records.get(Seal, "dice")
    return {"session": seal.session, "hash": seal.hash, "contributors": list(seal.contributors)} if seal else None


def public_draw(log: list[Map], chance: Streams, start: tuple[int, int]) -> Draw:
    position, stream = start[0], chance.public
    faces = stream.between(position, stream.drawn)
    if len(log) == 1 and faces and bytes(log[0].get("faces", ())) == faces and not log[0].get("typed"):
        return position, len(faces), [position]
    draw = _draw(log, position, faces)
    if "other" in draw[2]:
        _look_back(log, draw, chance, chance.secret.between(start[1], chance.secret.drawn))
    return draw


def secret_draw(
    log: list[Map], chance: Streams, start: tuple[int, int], open_log: list[Map], open_draw: Draw | None
) -> Draw:
    """A short roll made in the open can turn up among the secret faces by chance, and is not one of them."""
    rolls = (entry["faces"] for entry in open_log if entry.get("faces"))
    places = zip(rolls, open_draw[2] if open_draw else (), strict=True)
    in_the_open = {id(faces) for faces, place in places if place != "other"}
    return _draw(log, start[1], chance.secret.between(start[1], chance.secret.drawn), in_the_open)


def _draw(log: list[Map], position: int, drawn: bytes, besides: Container[int] = ()) -> Draw:
    places: list[Place] = []
    onward = 0
    for entry in log:
        if faces := entry.get("faces"):
            if entry.get("typed"):
                places.append("typed")
            elif besides and id(faces) in besides:
                places.append("other")
            # Entries mostly come in the order of their dice, but a soak is told before the blow that it soaks.
            elif (found := drawn.find(run := bytes(faces), onward)) >= 0 or (found := drawn.find(run)) >= 0:
                places.append(position + found)
                onward = found + len(run)
            else:
                places.append("other")
    return position, len(drawn), places


def _look_back(log: list[Map], draw: Draw, chance: Streams, secret: bytes) -> None:
    """Damage that waited on a prompt is told later than it was drawn. A check never is."""
    assert chance.seal
    position, _, places = draw
    for index, entry in enumerate(each for each in log if each.get("faces")):
        if places[index] == "other" and "scores" not in entry and (run := bytes(entry["faces"])) not in secret:
            first = max(position - IN_HAND, chance.seal.mixed_at)
            if (found := chance.public.between(first, position).rfind(run)) >= 0:
                places[index] = first + found
