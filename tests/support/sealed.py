"""A table with the server's own dice, from a seed, and its exports as lines to tamper with."""

import json
import random

from d6table_protocol.codec import encode
from d6table_rules.model.records import Character, Landmate, LastCheck, Prompt
from d6table_rules.values.refusal import Refusal
from d6table_server.fair_dice.closing import chained, closing_hash
from d6table_server.fair_dice.dice_streams import Seal, Streams
from d6table_server.fair_dice.verify.exports import Export
from d6table_server.fair_dice.verify.sessions import audit
from d6table_server.table.commands import exporting
from d6table_server.table.history import read_change
from d6table_server.table.registry import QUERIES
from support.chaos import Chaos, staged
from support.fogged import FoggedChaos

AT_HOME = {"place": "olympus", "purposes": ["lore"]}


class CountedStreams(Streams):
    """Ids in order, so that a game can be played again."""

    def __init__(self, ids, drawn, random_bytes):
        super().__init__(*drawn, random_bytes)
        self.ids = ids

    def new_id(self):
        return f"id{next(self.ids)}"


def with_real_dice(play, seed=0):
    luck, table = random.Random(seed), play.table
    table.listing = table.listing._replace(secret=luck.randbytes(32))
    table.chance = CountedStreams(
        table.chance.ids, (table.chance.public.drawn, table.chance.secret.drawn), luck.randbytes
    )
    return play


def do(play, op, /, *, by="gm", **args):
    """As `play.do`, which wants scripted dice."""
    play.table.command(play.seat(by), play._request(op, args), 0)


def contribute(play, by, entropy):
    do(play, "dice.contribute", by=by, hash=play.state(by)["dice"]["hash"], entropy=entropy)


def _skip_prompts(play):
    while prompts := play.table.state.all(Prompt):
        do(play, "prompt.skip", prompt=prompts[0].id)


def next_session(play):
    """This way no award can be refused for going past a limit."""
    _skip_prompts(play)
    do(play, "override", target="clock", field="in_session", value=False)
    do(play, "override", target="clock", field="session", value=play.table.seq)
    do(play, "session.start")


def _about_dice(chaos):
    """A command of the kinds that change how dice are drawn, which `Chaos` seldom gets right by chance."""
    pick, state = chaos.random.choice, chaos.play.table.state
    who, other = (pick(chaos.ids(Character) or ["nobody"]) for _ in range(2))
    faces, seen_by = [pick([2, 3, 4, 5]) for _ in range(3)], pick(["public", "public", "gm", "blind"])
    skill = {"character": who, "skill": pick(["search", "firearms", "dodge"]), "visibility": seen_by}
    weapons = [*(state.get(Character, who).weapons if state.get(Character, who) else ()), "grenade"]
    check = pick(state.all(LastCheck) or [None])
    again = {"character": check.id, "check": check.check} if check else {"character": who}
    return pick(
        [
            ("roll", skill),
            ("roll", {"dice": "3D", "faces": faces, "visibility": seen_by}),
            ("roll.tn", skill | pick([{"tn": 4}, {"tn": 8, "supplement": 3}, {}, {"rival": other}])),
            ("roll.spend", again | pick([{}, {}, {"faces": [4]}])),
            (pick(["karma.reroll", "karma.reroll", "karma.burn", "karma.avert"]), again),
            ("roll.correct", again | {"context": pick([{}, AT_HOME])}),
            ("roll", skill | {"skill": "streetwise", "character": "local"}),
            ("damage", {"target": pick(chaos.ids(Character, Landmate) or [who]), "dice": "3D", "faces": faces}),
            ("attack", {"attacker": who, "target": other, "weapon": "brawling", "pulled": pick([True, False])}),
            ("override", {"target": who, "field": "hidden", "value": pick([True, False, False])}),
            ("override", {"target": who, "field": "gear.grenade", "value": 3}),
            ("override", {"target": who, "field": "character_points", "value": 9}),
            ("override", {"target": who, "field": "body_points", "value": 30}),
            ("override", {"target": "karma", "field": f"{who}.granted", "value": 20}),
            ("move", {"thing": who, "to": [pick([4, 6, 8]) + 0.5 for _ in "xy"]}),
            ("attack", {"attacker": who, "target": other, "weapon": pick(weapons)}),
            ("undo", {}),
        ]
    )


def random_game(seed, steps, *, modules=False, fog=False):
    """Random commands, all of them inside game sessions. Now and then the store has a new epoch, as after a restart."""
    play, seats = staged(seed, modules=modules)
    chaos, table = (FoggedChaos if fog else Chaos)(play, seats, seed), with_real_dice(play, seed).table
    do(play, "override", target="options", field="strength_soak", value=bool(seed % 2))
    if modules:
        do(play, "character.create", id="local", name="Local", npc=True, body_points=40)
        do(play, "background.take", character="local", background="hometown", choices=["Olympus"])
    for step in range(steps):
        if not table.state.get(Seal, "dice"):
            next_session(play)
        by, op, args = ("gm", *_about_dice(chaos)) if step % 2 else chaos.next()
        try:
            if (luck := chaos.random.random()) < 0.005:
                table.listing, table.chance.seal = table.listing._replace(epoch=f"epoch{step}"), None
                do(play, "chat", text="Back again")
            elif luck < 0.025:
                contribute(play, by, chaos.random.randbytes(16).hex())
            elif op in QUERIES:
                play.ask(op, by=by, **args)
            else:
                if op == "session.end":
                    # Or the dice that they wait on would be rolled between two sessions.
                    _skip_prompts(play)
                do(play, op, by=by, **args)
        except Refusal:
            pass
    next_session(play)
    return play


class Shelf:
    """The little of a store that an export reads, over a table that has stored nothing."""

    def __init__(self, table):
        self.stored = table.unstored_bytes()

    def changes(self, table, first, last, *_):
        return self.stored[first - 1 : last]


def export(table, *, public, store=None):
    store, id, pages = store or Shelf(table), table.listing.id, range(0, table.seq, exporting.PAGE)
    if public:
        pieces = exporting.public_export(store, id, "test", table.seq, pages)
    else:
        opening = exporting.opening("test", table.seq, exporting.all_records(table.state))
        pieces = [opening, *("".join(exporting.page(store, id, after, table.seq)) for after in pages)]
    return [json.loads(line) for line in "".join(pieces).split("\n") if line]


def audited(lines):
    return audit(Export(map(json.dumps, lines)))


def closed_afresh(lines):
    """A careful forger gives the file the closing hash that fits it."""
    chain = b""
    for line in lines:
        if "closing" in line.get("seal", ()):
            line["seal"]["closing"] = closing_hash(chain, encode(line))
        elif chain or "seal" in line:
            chain = chained(chain, encode(line))
    return lines


def changes(table):
    return list(map(read_change, table.unstored_bytes()))
