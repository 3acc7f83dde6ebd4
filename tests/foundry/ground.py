"""A scene to play on: 4,000 by 3,000 pixels inside Foundry's default padding, at 100 pixels to 1.5 m."""

import pytest

from support.programs import until

both = pytest.mark.parametrize("generation", [13, 14])
SCENE = "Scene.warehouse0000000"
LEFT, TOP, PIXELS_A_METRE = 1000, 800, 100 / 1.5


def pixel(x, y):
    return {"x": round(LEFT + x * PIXELS_A_METRE), "y": round(TOP + y * PIXELS_A_METRE)}


def corner(x, y):
    """Of a token of one cell whose centre is here."""
    return {axis: value - 50 for axis, value in pixel(x, y).items()}


def ends(start, end):
    return [*pixel(*start).values(), *pixel(*end).values()]


def lay_out(world, **walls):
    """Before anyone logs in. Each wall's id is its name, padded."""
    world.sources[SCENE] |= {"grid": {"distance": 1.5}}
    for name, wall in walls.items():
        world.sources[f"{SCENE}.Wall.{name:0<16}"] = {"_id": f"{name:0<16}"} | wall


def wall(name):
    """In a script."""
    return f"canvas.scene.walls.get('{name:0<16}')"


def walls(table):
    return table.state.get("map", {}).get("walls", {})


def at(table, thing):
    place = table.state["characters"].get(thing, {}).get("at")
    return place and [round(each, 1) for each in place]


async def stand(gm, table, thing, x, y):
    await gm.place(table.state["characters"][thing]["name"], **corner(x, y))
    await until(lambda: at(table, thing) == [x, y])


async def drag(tab, token, *stops):
    await tab.run("await fake.token(it[0]).document.move(it[1])", [token, [corner(*stop) for stop in stops]])


async def shows_at(tab, token, x, y):
    await tab.shows(f"fake.token({token!r})?.center", pixel(x, y))


def question(tab):
    return tab.page.get_by_role("region", name="The table's map")
