"""One person at the table, who can only do what the page lets them."""

import os

from playwright.async_api import expect

PATIENCE = int(os.environ.get("D6TABLE_TEST_PATIENCE", 30_000))
# A name for the loopback that the browser does not count as secure, as it does not a LAN address.
LAN = "table.test"

SETTLED = """async () => {
    const { client } = document.querySelector("d6-door");
    do await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    while (client.requests.size && client.status === "online" && !client.slow);
}"""


async def reach(page, name, within=None):
    """Gives the button of this name, having opened the menu that holds it if it is not in sight."""
    within, named = within or page, {"name": name, "exact": isinstance(name, str)}
    button = within.get_by_role("button", **named)
    holding = page.get_by_role("button", include_hidden=True, **named)
    menu = within.locator("d6-menu:visible").filter(has=holding).locator("[aria-haspopup]")
    if await button.or_(menu).first.get_attribute("aria-haspopup") and not await button.count():
        await menu.click()
    return button


class Seat:
    def __init__(self, page):
        self.page = page
        self.errors, self.frames, self.requests = [], [], []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("console", self._heard)
        page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: self.frames.append(frame)))

        self.dialog = page.get_by_role("dialog")
        self.question = page.get_by_role("alertdialog")
        self.log = page.get_by_role("log")
        self.sheet = page.get_by_role("region", name="Sheet")
        self.campaign = page.get_by_role("region", name="Campaign", exact=True)
        self.fight = page.get_by_role("region", name="Fight")
        self.prompt = page.get_by_role("region", name="Prompt for")
        self.order = page.get_by_role("list", name="Initiative order").get_by_role("listitem")
        self.turn = self.fight.locator('[aria-current="true"]')
        self.line = page.get_by_role("combobox", name="Roll or say")
        self.offline = page.get_by_role("alert").filter(has_text="Offline")

    def _heard(self, message):
        # Chromium reports each failed attempt to reconnect, and printing at a test's pace. No page can stop either.
        expected = "WebSocket connection to", "Ignoring too frequent calls to print"
        if message.type in ("error", "warning") and not message.text.startswith(expected):
            self.errors.append(message.text)

    def card(self, name):
        return self.page.get_by_role("region", name="Roster").get_by_role("listitem", name=name, exact=True)

    def entry(self, text):
        return self.log.get_by_role("article").filter(has_text=text)

    async def press(self, name, within=None):
        await (await reach(self.page, name, within)).click()

    async def settled(self):
        """Waits as a reader does, until the page has its answers: a form's price and warnings among them."""
        await self.page.evaluate(SETTLED)

    async def go_ahead(self, warning=""):
        """Answers the question that the last press led to."""
        await expect(self.question).to_contain_text(warning)
        await self.press("Go ahead", self.question)

    async def join(self, name):
        await self.page.get_by_label("Your name", exact=True).fill(name)
        await self.press("Join the table")

    async def select(self, name):
        await self.press(name, self.card(name))
        await expect(self.sheet.get_by_role("heading", level=2)).to_have_text(name)
        await expect(self.sheet.locator("[inert]")).to_have_count(0)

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
        await self.settled()
        # A form that is sent before it has shown its warnings asks about them instead.
        if await (form := self.dialog.locator("d6-form")).count():
            await self.page.wait_for_function("(form) => form.isSettled", arg=await form.element_handle())
        await self.dialog.locator("footer button").click()
        await expect(self.dialog).to_be_hidden()

    async def choose_command(self, name):
        await self.dialog.get_by_text(name, exact=True).click()

    async def command(self, name, fields=None):
        await self.press("All commands")
        await self.choose_command(name)
        await self.submit(fields)

    async def enter(self, line, visibility="Public"):
        await self.page.get_by_label("Who sees it").select_option(label=visibility)
        await self.line.fill(line)
        await self.line.press("Enter")

    async def turn_to(self, page):
        await self.press(page, self.sheet.get_by_role("group", name="Pages of the sheet"))

    async def open_panel(self, name, whose=None):
        await self.page.get_by_role("button", name="Campaign", exact=True).click()
        await self.press(name, self.campaign.get_by_role("group", name="Panels"))
        if whose:
            await self.campaign.get_by_label("Whose panel").select_option(label=whose)
        await expect(self.campaign.get_by_role("heading", level=2)).to_have_text(name)
        await expect(self.campaign.locator(".blocks:not([inert])")).to_be_visible()

    def block(self, title):
        return self.campaign.get_by_role("group", name=title, exact=True)

    def figure(self, title, name):
        term = self.page.get_by_role("term").and_(self.page.get_by_text(name, exact=True))
        return self.block(title).locator("dl > div").filter(has=term).locator("dd:not(:has(svg)), dd > .figure")

    async def act(self, button, fields=None):
        """Presses a button on the open panel, and fills in its form if it has one."""
        await self.press(button, self.campaign)
        if fields is not None:
            await self.submit(fields)

    async def download(self, button, within=None):
        async with self.page.expect_download() as started:
            await self.press(button, within)
        return await (await started.value).path()

    async def start_fight(self, *names):
        """Whoever is named first has Instincts raised so that no roll-off decides who leads."""
        await self.select(names[0])
        await self.press("Attributes", self.sheet)
        await self.submit({"Instincts": 6})
        await self.press("Start a fight")
        await expect(self.dialog.get_by_role("checkbox", name=names[0])).to_be_checked()
        for box in await self.dialog.get_by_role("checkbox").all():
            await box.uncheck()
        await self.submit(dict.fromkeys(names, True))

    async def allow_typed_faces(self):
        await self.press("Table options")
        await self.dialog.get_by_label("Players type faces").check()
        await self.press("Close")
