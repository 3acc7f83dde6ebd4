"""Random games on a map with fog. The party wanders a yard, and beside it is a vault that they can never see into."""

import hashlib
import struct

from d6table_rules.engine.step import outcome_of
from d6table_rules.model.map import DOORS, Picture
from d6table_rules.model.records import Character, Cover, Landmate, Map
from support.chaos import Chaos

YARD, WIDTH, HEIGHT = 48, 96, 48
"""The vault is the half of the map beyond x = YARD."""
IN_THE_VAULT = 61.737, 73.379
"""Values of x that nothing else has."""
VAULT_TILES = "2,0", "2,1", "3,0", "3,1"
CHANGES_THE_WHOLE_MAP = "map.set", "map.clear", "map.scale", "map.import", "walls.edit", "encounter.stage"


def tile_address(tile):
    return hashlib.sha256(tile.encode()).hexdigest()


VAULT_SECRETS = (
    *(b"zz-vault", b"Zz Vault", b"Zz-Vault"),
    *(struct.pack(">d", each) for each in IN_THE_VAULT),
    *(str(each).encode() for each in IN_THE_VAULT),
    *(tile_address(tile).encode() for tile in VAULT_TILES),
)


def give_picture(play, width, height):
    """Without any pixels."""
    tiles = [f"{column},{row}" for column in range(width // 512) for row in range(height // 512)]
    game = play.table._game(play.table.state, play.seat("gm"), play.table.chance)
    game.map.picture = Picture("picture", width, height, {tile: tile_address(tile) for tile in tiles})
    play.table._record(outcome_of(game), 0, "map.import", (game.chance.public.drawn, game.chance.secret.drawn))


class FoggedChaos(Chaos):
    def __init__(self, play, seats, seed):
        super().__init__(play, seats, seed)
        (x, far), y, near = IN_THE_VAULT, 38, 11
        if play.table.state.get(Map, "map"):
            play.do("map.clear")
        play.do("map.set", width=WIDTH, height=HEIGHT)
        play.do("wall.add", id="boundary", points=[[YARD, 0], [YARD, HEIGHT]])
        play.do("wall.add", id="zz-vault-wall", points=[[YARD, near], [x, near], [far, y]])
        play.do("wall.add", id="zz-vault-door", points=[[x, y], [x, y + 2]], kind="door")
        play.do("zone.add", id="zz-vault-zone", points=[[YARD, y], [far, y], [x, near]], situation="thick-smoke")
        give_picture(play, 2048, 1024)
        for _ in range(45):
            play.do("wall.add", **self.wall())
        for id in self.ids(Character, Landmate, Cover):
            play.do("move", thing=id, to=self.point())
        play.character("zz-vault", name="Zz Vault", template="soldier", npc=True, at=[far, near], reactions="auto")

    def point(self):
        return [self.random.randrange(5, YARD * 10 - 5) / 10 for _ in "xy"]

    def outline(self):
        return [self.point() for _ in range(self.random.choice([3, 4]))]

    def wall(self):
        points = [self.point()]
        for _ in range(self.random.choice([1, 1, 2, 4])):
            points.append([min(max(each + self.random.randint(-9, 9) + 0.5, 0), YARD - 1) for each in points[-1]])
        return {
            "points": points,
            "kind": self.random.choice(["wall", "wall", "wall", "door", "secret-door", "window", "low"]),
        }

    def next(self):
        if self.random.random() < 0.4:
            return self.on_the_map()
        while self.would_open_the_vault(*(drawn := super().next())[1:]):
            pass
        return drawn

    def would_open_the_vault(self, op, args):
        """The GM may show it on purpose, which would spoil the search for leaks."""
        takes_out = op.startswith(("move", "landmate.board", "encounter.save", "group."))
        takes_out |= args.get("field") in ("at", "side", "landmate", "pilot")
        return (
            op in CHANGES_THE_WHOLE_MAP
            or op.startswith(("fog.", "wall.", "zone."))
            or ("zz-vault" in str(args) and takes_out)
        )

    def on_the_map(self):
        pick, state = self.random.choice, self.play.table.state
        map = state.get(Map, "map")
        walls = [id for id in map.walls if id != "boundary" and not id.startswith("zz")] or ["nothing"]
        doors = [id for id, wall in map.walls.items() if wall.kind in DOORS] or ["nothing"]
        zones = [id for id in map.zones if not id.startswith("zz")] or ["nothing"]
        thing = state.thing(pick([id for id in self.ids(Character, Landmate, Cover) if id != "zz-vault"]))
        by = pick(["gm", *(seat for seat in thing.owners * 3 if self.play.seat(seat))])
        anywhere = pick([self.point(), self.point(), [70, 20]])
        return pick(
            [
                *[("gm", "move", {"thing": thing.id, "to": self.point()})] * 6,
                *[(by, "move", {"thing": thing.id, "to": self.point() if by == "gm" else anywhere})] * 3,
                (
                    by,
                    "move",
                    {"thing": thing.id, "to": self.point(), "via": [self.point() if by == "gm" else anywhere]},
                ),
                (by, "move.path", {"thing": thing.id, "to": anywhere}),
                (by, "odds.attack", {"attacker": thing.id, "weapon": "grenade", "at": anywhere}),
                (by, "door.set", {"door": pick(doors), "open": True, "character": thing.id}),
                *[("gm", "door.set", {"door": pick(doors), pick(["open", "open", "locked"]): pick([True, False])})] * 2,
                ("gm", "move", {"thing": "zz-vault", "to": [pick(IN_THE_VAULT), pick([10, 37])]}),
                ("gm", "character.create", {"name": "Guard", "template": "soldier", "npc": True, "at": self.point()}),
                ("gm", "wall.add", self.wall()),
                ("gm", "wall.remove", {"wall": pick(walls)}),
                ("gm", "wall.set", {"wall": pick(walls), **self.wall()}),
                ("gm", "zone.add", {"points": self.outline(), "situation": "thick-smoke"}),
                ("gm", "zone.remove", {"zone": pick(zones)}),
                ("gm", pick(["fog.reveal", "fog.cover"]), {"points": self.outline()}),
                ("gm", pick(["undo", "undo", "undo", "fog.reset"]), {}),
            ]
        )
