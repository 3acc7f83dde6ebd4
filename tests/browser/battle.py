"""A small scene on a map, and a person's hand on it."""

from playwright.async_api import expect

DEPOT = [
    ("map.set", {"width": 24, "height": 16, "grid": 1}),
    ("wall.add", {"points": [[10, 7], [10, 2], [22, 2], [22, 14], [10, 14], [10, 9]]}),
    ("wall.add", {"id": "gate", "kind": "door", "points": [[10, 7], [10, 9]]}),
    ("wall.add", {"kind": "low", "points": [[17, 8.5], [17, 10.5]]}),
    ("wall.add", {"points": [[18, 2], [18, 5], [22, 5]]}),
    ("zone.add", {"situation": "light-smoke", "points": [[11, 11], [15, 11], [15, 13.5], [11, 13.5]]}),
    ("character.create", {"id": "kestrel", "name": "Kestrel", "template": "soldier", "at": [4, 8]}),
    ("character.create", {"id": "anvil", "name": "Anvil", "template": "soldier", "at": [3, 12]}),
    ("character.create", {"id": "guard", "name": "Guard", "template": "terrorist", "npc": True, "at": [18, 9.5]}),
    ("character.create", {"id": "runner", "name": "Runner", "template": "terrorist", "npc": True, "at": [16, 6]}),
    ("character.create", {"id": "boss", "name": "Boss", "template": "terrorist", "npc": True, "at": [20, 3.5]}),
    ("character.create", {"id": "clerk", "name": "Clerk", "npc": True, "side": "neutral", "at": [20, 7.5]}),
    ("override", {"target": "kestrel", "field": "attributes.instincts", "value": 30}),
    ("override", {"target": "runner", "field": "attributes.instincts", "value": 15}),
    ("override", {"target": "kestrel", "field": "armor_value", "value": 1000}),
    ("override", {"target": "kestrel", "field": "reactions", "value": "never"}),
    ("override", {"target": "guard", "field": "reactions", "value": "never"}),
    ("override", {"target": "runner", "field": "reactions", "value": "never"}),
    ("override", {"target": "kestrel", "field": "points_prompt", "value": "never"}),
]

ON_SCREEN = """(drawing, [x, y]) => {
    const spot = new DOMPoint(x, y).matrixTransform(drawing.getScreenCTM());
    return [spot.x, spot.y];
}"""


async def set_scene(gm):
    for op, args in DEPOT:
        await gm.command(op, **args)


class Mouse:
    """Works the map at points given in metres."""

    def __init__(self, seat):
        self.seat, self.page = seat, seat.page
        self.map = self.page.get_by_role("region", name="Map", exact=True)
        self.surface = self.map.get_by_role("application")
        self.status = self.map.get_by_role("status")

    def token(self, name):
        return self.surface.get_by_role("img", name=f"{name},")

    async def on_screen(self, at):
        await self.seat.settled()
        return await self.surface.locator("svg.things").evaluate(ON_SCREEN, list(at))

    async def metre(self):
        """Its length in pixels."""
        return (await self.on_screen((1, 0)))[0] - (await self.on_screen((0, 0)))[0]

    async def reach(self, at):
        """Where a point is on the screen, once the cover that keeps off a double press has gone."""
        await expect(self.page.locator("body > div")).to_have_count(0)
        return await self.on_screen(at)

    async def press(self, name):
        await self.seat.press(name, self.map)

    async def tap(self, at):
        await self.page.mouse.click(*await self.reach(at))

    async def hold(self, start, end):
        """Drags, and does not let go."""
        await self.page.mouse.move(*await self.reach(start))
        await self.page.mouse.down()
        await self.page.mouse.move(*await self.on_screen(end), steps=3)

    async def let_go(self):
        await self.page.mouse.up()

    async def zoom_in(self, at):
        await self.page.mouse.move(*await self.reach(at))
        await self.page.mouse.wheel(0, -500)


class Fingers(Mouse):
    """Playwright can only tap, so the rest goes through Chromium's own protocol."""

    _session = None

    async def _touch(self, kind, *spots):
        self._session = self._session or await self.page.context.new_cdp_session(self.page)
        points = [{"x": x, "y": y, "id": id} for id, (x, y) in enumerate(spots)]
        await self._session.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})

    async def press(self, name):
        await self.map.get_by_role("button", name=name, exact=isinstance(name, str)).tap()

    async def tap(self, at):
        await self.page.touchscreen.tap(*await self.reach(at))

    async def hold(self, start, end):
        (x, y), (to_x, to_y) = await self.reach(start), await self.on_screen(end)
        await self._touch("Start", (x, y))
        for share in (0.5, 1):
            await self._touch("Move", (x + (to_x - x) * share, y + (to_y - y) * share))

    async def let_go(self):
        await self._touch("End")

    async def zoom_in(self, at):
        """The first finger comes down on the point itself, which may be a token."""
        x, y = await self.reach(at)
        await self._touch("Start", (x, y))
        await self._touch("Start", (x, y), (x + 40, y))
        for apart in (60, 80):
            await self._touch("Move", (x, y), (x + apart, y))
        await self._touch("End")
