"""The chime, the vibration and the notification."""

import pytest
from playwright.async_api import expect

from browser.seat import LAN, Seat
from d6table_protocol.client import Client

pytestmark = pytest.mark.asyncio(loop_scope="session")

# The headless browser denies every notification, so its permission and its display are stood in for.
LISTEN = """
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) {
        if (this.frequency.value < 700) heard("chime");
        window.audio = this.context;
        start.call(this, at);
    };
    navigator.vibrate = () => heard("vibration");
    Object.defineProperty(Notification, "permission", { get: () => localStorage.permission ?? "default" });
    Notification.requestPermission = async () => (heard("asked"), (localStorage.permission = "granted"));
    ServiceWorkerRegistration.prototype.showNotification = function (title, { body }) {
        heard(this.active && body);
    };
"""


class Ear:
    """What all the tabs of one browser have signalled."""

    def __init__(self):
        self.heard = []

    async def listen_to(self, seat):
        self.page = seat.page
        await seat.page.context.expose_function("heard", lambda signal: self.heard.append(signal))
        await seat.page.context.add_init_script(LISTEN)
        await seat.page.reload()

    async def hears(self, *signals):
        """Waits for them, and then for as long as another tab would take to repeat them."""
        for _ in range(200):
            if len(self.heard) >= len(signals):
                break
            await self.page.wait_for_timeout(50)
        await self.page.wait_for_timeout(700)
        assert sorted(self.heard) == sorted(signals)
        self.heard.clear()


async def test_each_call_is_signalled_once_in_one_tab_by_what_is_switched_on(player, links, link):
    await player.page.goto(f"{link.url}#{await own_key(player)}")
    ear = Ear()
    await ear.listen_to(player)
    await player.press("Attention")
    await ear.hears()
    await player.dialog.get_by_label("Notification").check()
    await ear.hears("asked", "This is how you will be told.")
    await player.press("Close")
    other = Seat(await player.page.context.new_page())
    await other.page.goto(player.page.url)
    await other.line.click()

    async with Client(links["gm"]) as gm:
        await gm.command("override", target="kestrel", field="attributes.instincts", value=9)
        await gm.command("combat.start", combatants=["kestrel", "gunman-1"])
        await ear.hears("chime", "vibration", "Your turn, Kestrel")

        # Whichever tab chimed lets its audio rest.
        for tab in (player, other):
            await tab.page.wait_for_function("() => (window.audio?.state ?? 'suspended') === 'suspended'")

        await other.page.close()
        await player.page.reload()
        await player.press("Attention")
        await expect(player.dialog.get_by_label("Notification")).to_be_checked()
        await player.dialog.get_by_label("Chime").uncheck()
        await player.dialog.get_by_label("Notification").uncheck()
        await player.press("Close")
        link.cut()
        await gm.command("chat", text="Still you")
        link.restore()
        await expect(player.entry("Still you")).to_be_visible()
        await ear.hears()

        await gm.command("roll.request", skill="search", difficulty=3)
        await ear.hears("vibration")


async def own_key(seat):
    return await seat.page.evaluate("document.querySelector('d6-door').client.key")


async def test_it_says_what_plain_http_and_the_browser_cannot_do(visit, links):
    gm = await visit(links["gm"].replace("127.0.0.1", LAN))
    await gm.page.evaluate("delete Navigator.prototype.vibrate")
    await gm.press("Attention")

    await expect(gm.dialog.get_by_label("only over https")).to_be_disabled()
    await expect(gm.dialog.get_by_label("cannot vibrate")).to_be_disabled()
    await expect(gm.dialog.get_by_label("Chime")).to_be_checked()
