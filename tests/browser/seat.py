"""One person at the table, who can only do what the page lets them."""

from playwright.async_api import expect

PATIENCE = 30_000


class Seat:
    def __init__(self, page):
        self.page = page
        self.errors, self.frames = [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._heard)
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: self.frames.append(frame)))

        self.dialog = page.get_by_role("dialog")
        self.log = page.get_by_role("log")
        self.sheet = page.get_by_role("region", name="Sheet")
        self.fight = page.get_by_role("region", name="Fight")
        self.prompt = page.get_by_role("region", name="Prompt for")
        self.order = page.get_by_role("list", name="Initiative order").get_by_role("listitem")
        self.turn = self.fight.locator('[aria-current="true"]')
        self.offline = page.get_by_role("alert").filter(has_text="Offline")

    def _heard(self, message):
        # Chromium reports each failed attempt to reconnect, and no page can stop it.
        if message.type in ("error", "warning") and not message.text.startswith("WebSocket connection to"):
            self.errors.append(message.text)

    def card(self, name):
        return self.page.get_by_role("region", name="Roster").get_by_role("listitem", name=name, exact=True)

    def entry(self, text):
        return self.log.get_by_role("article").filter(has_text=text)

    async def press(self, name, within=None):
        await (within or self.page).get_by_role("button", name=name, exact=isinstance(name, str)).click()

    async def join(self, name):
        await self.page.get_by_label("Your name").fill(name)
        await self.press("Join the table")

    async def select(self, name):
        await self.press(name, self.card(name))
        await expect(self.sheet.get_by_role("heading", level=2)).to_have_text(name)

    async def fill(self, fields, within=None):
        """Fills fields by label, unfolding any that are folded away."""
        form = within or self.dialog.locator("form")
        await expect(form).to_be_visible()
        for label, value in fields.items():
            field = form.get_by_label(label, exact=True)
            await expect(field).to_be_attached()
            if not await field.is_visible():
                await form.locator("summary").click()
            if isinstance(value, bool):
                await field.set_checked(value)
            elif await field.evaluate("field => field.localName") == "select":
                await field.select_option(label=value)
            else:
                await field.fill(str(value))

    async def submit(self, fields=None):
        await self.fill(fields or {})
        await self.dialog.locator("footer button").click()
        await expect(self.dialog).to_be_hidden()

    async def choose_command(self, name):
        await self.dialog.get_by_text(name, exact=True).click()

    async def command(self, name, fields=None):
        await self.press("All commands")
        await self.choose_command(name)
        await self.submit(fields)

    async def roll(self, code, visibility="Public"):
        await self.fill({"Dice code": code, "Who sees the roll": visibility}, self.page.locator("d6-dice-box"))
        await self.press("Roll")

    async def allow_typed_faces(self):
        await self.press("Table options")
        await self.dialog.get_by_label("Players type faces").check()
        await self.press("Close")
