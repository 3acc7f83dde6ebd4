"""Every op in the book over the wire, among 50 bystanders and among 500. `--all` prints a row for each.

Random play finds a moment at which each op is accepted, so a new op needs nothing added here. That moment becomes a
stored table, where the op is sent, undone and sent again.
"""

import itertools
import json
import statistics
import sys

from lines import hang_up, join
from measuring import figure, milliseconds, print_table
from staging import SETUPS, extras, key, resuming, serving, stored

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.engine.state import State
from d6table_rules.gear.part_ratings import LADDERS
from d6table_rules.values.refusal import Refusal
from d6table_server.table.registry import QUERIES
from support.chaos import BOOK, SHAPES, Chaos, staged

SIZES = 50, 500
GAMES, STEPS, REPEATS, SHOWN = 40, 1000, 5, 5


def moments():
    """For each op: the records, the shelf's blobs, a seat and arguments."""
    found = {}
    for seed in range(GAMES):
        play, seats = staged(seed, modules=seed > 0)
        for by, op, args in draws(Chaos(play, seats, seed), found):
            records = op not in found and [each for some in play.table.state.maps.values() for each in some.values()]
            if attempt(play, by, op, args) and records:
                found[op] = records, list(play.table.state.shelf.blobs.values()), by, args
        if len(found) == len(BOOK):
            break
    return found


def draws(chaos, found):
    """Between the usual draws, the GM tries an op that has yet to be accepted."""
    if not found:
        yield from (("gm", op, args) for op, args in itertools.chain(with_a_map(), unlikely(chaos.play)))
    elif chaos.play.table.state.modules and "wish.lend" not in found:
        yield from (("gm", op, args) for op, args in unlikely_with_modules(chaos.play))
    for _ in range(STEPS):
        yield chaos.next()
        if missing := sorted(BOOK.keys() - found.keys()):
            yield "gm", (op := chaos.random.choice(missing)), chaos.struct(SHAPES[op])


def unlikely(play):
    """What chance would take too long to set up."""
    kim, suit = {"character": "kim"}, {"landmate": "suit"}
    play.character("kim", skills={"martial-arts": 4, "cybernetics": 4}, money=10**7)
    play.set("kim", character_points=20, gear={"flight-rig": 1})
    play.do(
        "landmate.create", id="suit", model=next(id for id, each in rulebook().landmates.items() if each.flight_rig)
    )
    ladders = {rating: rulebook().ladders[ladder] for rating, ladder in LADDERS["cyber-arm"].items()}
    ratings = {rating: ladder.steps[-1].value for rating, ladder in ladders.items()}
    yield from (("clock.advance", {"seconds": 1}), ("undo.next", {}), ("undo", {}))
    yield "character.import", {"json": play.ask("character.export", character="kestrel")["json"]}
    yield "character.learn", kim | {"move": "flip"}
    yield "part.install", kim | {"part": "cyber-arm", "ratings": ratings}
    limb = next(iter(play["kim"].parts))
    play.set("kim", **{f"parts__{limb}__damage": 1})
    yield "implant.repair", kim | {"patient": "kim", "implant": limb}
    yield "landmate.rig", kim | suit
    yield "landmate.board", kim | suit
    yield "landmate.fly", suit | {"minutes": 1}
    play.character("lee", armor="gasium-armor")
    yield "armor.recharge", {"character": "lee"}
    yield "character.treat", {"character": play.character("sam", type="bioroid")}
    yield "preview", {"op": "shop.buy", "args": kim | {"item": "sword"}}
    yield "preview.options", {"op": "shop.buy", "args": kim, "options": {"item": list(rulebook().weapons)}}
    yield "clinic.offers", kim
    play.set("kim", **{f"parts__{limb}__damage": 1})
    yield "clinic.repair", kim | {"implant": limb}
    yield "body.upgrade", {"character": play.character("max", type="full-cyborg", money=10**7), "attribute": "strength"}
    restricted = next(id for id, each in rulebook().landmates.items() if each.restricted)
    for op in ("shop.decline", "shop.approve"):
        play.do("shop.buy", by=play["kestrel"].owners[0], character="kestrel", item=restricted)
        yield op, {"character": "kestrel", "purchase": next(iter(play["kestrel"].purchases))}
    yield "encounter.save", {"id": "saved", "name": "Saved", "things": ["lee", "sam"]}
    yield "encounter.import", {"file": json.loads(play.ask("encounter.export", encounter="saved")["json"])}
    yield "combat.start", {"combatants": ["lee", "sam"]}
    yield "combat.hold", (holder := {"character": play.state()["combat"]["turn"]})
    yield "combat.step_in", holder
    play.set("sam", held_by="lee")
    yield "combat.let_go", {"character": "lee", "target": "sam"}
    yield "session.start", {}
    yield "dice.contribute", {"hash": play.state()["dice"]["hash"], "entropy": "0" * 16}


def unlikely_with_modules(play):
    adept, unit = {"character": "adept"}, {"character": "unit"}
    play.set("mutants", **{"adept__powers__telepathic-receiver": 1})
    yield "mutation.use", adept | {"power": "telepathy", "target": "unit", "text": "Now.", "distance": 3}
    yield "telepathy.reply", unit | {"target": "adept", "text": "Moving."}
    yield "power.use", adept | {"power": "moon-granted-wish"}
    yield "wish.lend", unit | {"saint": "adept", "karma": 1}
    yield "trivia.roll", adept | {"difficulty": 2}
    union = adept | {"faction": play.do("faction.create", name="Lenders", members=["adept"])["id"], "item": "sword"}
    yield "faction.ask", union | {"advantage": "requisition", "faces": [5]}
    yield "faction.return", union


def with_a_map():
    room, walk = [[1, 1], [9, 1], [9, 9], [1, 9]], {"thing": "kestrel", "to": [6, 3]}
    yield "map.set", {"width": 500, "height": 500}
    yield "wall.add", {"id": "front", "kind": "door", "points": [[8, 2], [8, 4]]}
    yield "walls.edit", {"add": [{"kind": "wall", "points": [[8, 4], [8, 9]]}]}
    yield "override", {"target": "kestrel", "field": "at", "value": [3, 3]}
    yield from (("move.path", walk), ("move", walk), ("door.set", {"door": "front", "open": True}))
    yield from (("fog.reveal", {"points": room}), ("fog.cover", {"points": room}), ("fog.reset", {}))
    yield "zone.add", {"id": "smoke", "points": room, "situation": next(iter(rulebook().situations))}
    yield from (("zone.remove", {"zone": "smoke"}), ("wall.set", {"wall": "front", "kind": "window"}))
    yield from (("wall.remove", {"wall": "front"}), ("map.scale", {"factor": 2}), ("map.clear", {}))


def attempt(play, by, op, args):
    try:
        (play.ask if op in QUERIES else play.do)(op, by=by, **args)
    except Refusal:
        return False
    return True


def timed(site, name, op, records, blobs, by, args):
    """The median of the tries that were accepted. With two nodes, they go to each in turn."""
    table, kind = stored(site.store, name, State(records)), "query" if op in QUERIES else "command"
    site.store.put_blobs(table.listing.id, blobs)
    gm, *senders = (
        join(port, key(table, seat), **resuming(table, 0))
        for port, seat in [(site.ports[0], "gm"), *((port, by) for port in site.ports)]
    )
    times = []
    for sender in itertools.islice(itertools.cycle(senders), REPEATS):
        if op.startswith("undo"):
            gm.do("cover.create", model="metal-door")
        took = milliseconds(sender.attempt, op, args, kind)
        if b"refused" not in sender.answer[:14]:
            times.append(took)
            if kind == "command" and BOOK[op].undo == "reverts":
                gm.attempt("undo", {})
    hang_up([gm, *senders])
    return statistics.median(times) if times else None


def main(*options):
    found, crowds, columns = moments(), [extras(size) for size in SIZES], {}
    for setup in [each for each in SETUPS if each in options] or SETUPS:
        with serving(setup) as site:
            columns[setup] = {
                op: [timed(site, f"{op} {len(each)}", op, records + each, *rest) for each in crowds]
                for op, (records, *rest) in found.items()
            }
    ops = [op for op in found if all(all(column[op]) for column in columns.values())]
    first = next(iter(columns.values()))
    ops.sort(key=lambda op: -first[op][1])

    def row(name, some):
        pairs = (zip(*(column[op] for op in some), strict=True) for column in columns.values())
        return [name, *(" / ".join(figure(statistics.median(each)) for each in pair) for pair in pairs)]

    rows = [row(f"`{op}`", [op]) for op in (ops if "--all" in options else ops[:SHOWN])]
    print_table(["Milliseconds, small / large", *columns], [row(f"The median of {len(ops)} ops", ops), *rows])
    growing = [op for op in ops if all(column[op][1] > 2 * column[op][0] for column in columns.values())]
    for what, some in (("Over twice as slow at the large table", growing), ("Never accepted", BOOK.keys() - set(ops))):
        print(f"{what}: {', '.join(f'`{op}`' for op in sorted(some)) or 'none'}.\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
