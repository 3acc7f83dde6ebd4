"""One user's Foundry tab."""

import json

from playwright.async_api import TimeoutError as GaveUp
from playwright.async_api import expect

from browser.seat import reach

PATIENCE = 30_000
# Chromium reports each failed attempt to reconnect, and version 13's fake refuses a card that a new writer sends again.
EXPECTED = ("WebSocket connection to", "d6table will try a write again. Error: That id already exists.")


class Tab:
    def __init__(self, page):
        self.page, self.errors = page, []
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._heard)
        self.light = page.locator("#players").get_by_role("status")
        self.cards = page.locator("#chat > li")
        self.notices = page.locator("#notifications")
        self.panel = self.window("d6table")
        self.prompts = self.window("Answer needed")
        self.question = page.get_by_role("alertdialog")

    def _heard(self, message):
        if message.type in ("error", "warning") and not message.text.startswith(EXPECTED):
            self.errors.append(message.text)

    def window(self, title):
        return self.page.locator(f'.application[aria-label="{title}"]')

    def card(self, text):
        return self.cards.filter(has_text=text)

    async def run(self, script, argument=None):
        await self.page.evaluate(f"async (it) => {{ {script} }}", argument)

    async def read(self, expression):
        return await self.page.evaluate(expression)

    async def shows(self, expression, wanted):
        same = f"(wanted) => JSON.stringify({expression}) === JSON.stringify(JSON.parse(wanted))"
        try:
            await self.page.wait_for_function(same, arg=json.dumps(wanted), polling=30)
        except GaveUp:
            assert (shown := await self.read(expression)) == wanted, (expression, shown)

    async def press(self, name, within=None):
        await (await reach(self.page, name, within)).click()

    async def go_ahead(self, warning):
        await expect(self.question).to_contain_text(warning)
        await self.press("Go ahead", self.question)

    async def paste(self, link):
        await self.panel.get_by_label("Link").fill(link)
        await self.press("Connect", self.panel)

    async def open_panel(self):
        await self.light.click()
        await expect(self.panel).to_be_visible()

    async def set_roll_mode(self, mode):
        setting = "game.release.generation >= 14 ? ['messageMode', it] : ['rollMode', `${it}roll`]"
        await self.run(f"await game.settings.set('core', ...({setting}))", mode)

    async def say(self, text):
        await self.page.get_by_label("Chat message").fill(text)
        await self.page.keyboard.press("Enter")

    async def place(self, name, actor=None, **token):
        """Drags an actor onto the map."""
        await self.page.wait_for_function("(name) => Boolean(fake.actor(name))", arg=actor or name, polling=30)
        await self.run(
            """const { id, prototypeToken } = fake.actor(it.actor);
            const token = { actorId: id, ...prototypeToken, ...it.token };
            await canvas.scene.createEmbeddedDocuments("Token", [token]);""",
            {"actor": actor or name, "token": {"name": name, **token}},
        )

    async def make_actor(self, name):
        await self.run("await Actor.createDocuments([{ name: it, type: 'character' }])", name)

    async def select(self, *names):
        await self.page.wait_for_function("(names) => names.every(fake.token)", arg=names, polling=30)
        await self.run("fake.control(it.map(fake.token)); fake.showHud(canvas.tokens.controlled[0])", names)

    async def target(self, *names):
        await self.page.wait_for_function("(names) => names.every(fake.token)", arg=names, polling=30)
        await self.run("fake.target(it.map(fake.token))", names)

    async def bind(self, tokens, label, choice, verb):
        await self.select(*tokens)
        await self.press("Bind to the table")
        window = self.window("Bind to the table")
        await window.get_by_label(label).select_option(choice)
        await self.press(verb, window)
        await expect(window).to_be_hidden()

    async def shows_bar(self, token, bar):
        await self.shows(f"fake.token({token!r})?.bar", bar)

    async def shows_icons(self, token, *statuses):
        await self.shows(
            f"fake.token({token!r})?.actor.effects.contents.flatMap((each) => [...each.statuses])", statuses
        )

    async def shows_order(self, names):
        await self.shows("game.combats.contents.flatMap(({ turns }) => turns.map(({ name }) => name))", names)

    async def shows_turn(self, name):
        await self.shows("game.combats.contents.map(({ turns, turn }) => turns[turn]?.name ?? null)", [name])
