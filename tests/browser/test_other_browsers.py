"""The main journeys in Firefox and WebKit, on a small phone and one on its side, with files and downloads."""

import asyncio
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from browser.battle import ON_SCREEN, set_scene
from browser.drivers import Firefox, WebKit
from d6table_protocol.client import Client
from support.programs import wait_for

DEEP = Path(__file__).with_name("deep.js").read_text()
HOUSE = '[weapons.handgun]\nname = "{name}"\n'
OPAQUE = "deep.all('dialog[open]').every((each) => getComputedStyle(each).backgroundColor.startsWith('rgb('))"


class Person:
    def __init__(self, browser):
        self.browser = browser

    def open(self, link, width, height):
        self.browser.open("about:blank")
        self.browser.open(link)
        self.browser.resize(width, height)
        self.browser.evaluate(DEEP.partition("\n")[2].rstrip(";\n"))
        self.until(f"innerWidth === {width} && innerHeight === {height}")

    def until(self, expression):
        return wait_for(lambda: self.browser.evaluate(expression), expression, 30)

    def see(self, text):
        self.until(f"deep.shows({json.dumps(text)})")

    def press(self, *names, times=1):
        """Each name is a regular expression."""
        for name in names:
            move = {"type": "pointerMove", **self.until(f"deep.spot({json.dumps(name)})")}
            click = [{"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]
            self.browser.perform({"type": "pointer", "id": "mouse", "actions": [move, *click * times]})
            assert self.browser.evaluate(f"{OPAQUE} && document.documentElement.scrollWidth <= innerWidth"), name

    def drag(self, *points):
        """Through these points of the map, in metres. With one it is a click."""
        self.until("deep.all('svg.things').length && !document.querySelector('body > div')")
        spots = [self.browser.evaluate(f"({ON_SCREEN})(deep.all('svg.things')[0], {list(at)})") for at in points]
        first, *rest = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in spots]
        down, up = ({"type": way, "button": 0} for way in ("pointerDown", "pointerUp"))
        self.browser.perform({"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]})

    def type(self, name, text):
        self.press(name)
        keys = [{"type": way, "value": key} for key in text for way in ("keyDown", "keyUp")]
        self.browser.perform({"type": "key", "id": "keyboard", "actions": keys})

    def choose_file(self, path):
        self.until("deep.all('input[type=file]').length")
        self.browser.choose_file("deep.all('input[type=file]')[0]", path)
        # The page takes a moment to read it.
        self.until("deep.all('d6-form').every((form) => !form.missing.length)")

    def download(self, button, name):
        path = self.browser.downloads / name
        path.unlink(missing_ok=True)
        self.press(button)
        wait_for(lambda: path.exists() and path.stat().st_size, name, 30)
        return path

    def leave(self):
        assert self.browser.evaluate("deep.errors") == []


@pytest.fixture(scope="module", params=[Firefox, WebKit])
def person(request, tmp_path_factory):
    if not shutil.which(request.param.PROGRAM) and "CI" not in os.environ:
        pytest.skip(f"{request.param.PROGRAM} is not installed. On Debian, make test installs it.")
    with request.param.started(tmp_path_factory.mktemp("browser")) as browser:
        yield Person(browser)


@pytest.mark.parametrize("size", [(740, 340), (360, 560)], ids=str)
def test_a_player_and_a_gm_play_and_trade_files(person, links, size, tmp_path):
    person.open(links["invite"], *size)
    person.type("Your name", "Mina")
    person.press("Join the table", "New character")
    person.press("Cop.*", "Next", "Close", "Take Kestrel")
    person.press("Roll Stealth.*", times=2)
    person.press("Spend CP.*", times=2)
    person.press("Log")
    person.type("Roll or say", "3D vs 2")
    person.press("Send")
    person.see("Mina rolls 3D")
    assert [
        person.browser.evaluate(f"deep.all('article[data-kind={kind}]').length") for kind in ("roll", "points")
    ] == [2, 1]
    person.press("Sheet")
    character = person.download("Export", "Kestrel.json")
    person.leave()

    person.open(links["gm"], *size)
    house = tmp_path / "house.toml"
    for name in ("Rail Pistol", "Gauss Pistol"):
        house.write_text(HOUSE.format(name=name))
        person.press("House content")
        person.choose_file(house)
        person.press("Load")
        person.until("!deep.all('dialog[open]').length")
    person.press("Sessions and files")
    table = person.download("Export the table", "ESWAT raid.jsonl")
    assert "Gauss Pistol" in table.read_text()
    person.press("Import a character")
    person.choose_file(character)
    person.press("Import")
    person.until("deep.all('li[aria-label^=Kestrel]').length === 2")

    person.press("Start a fight", "Start", "Roster", "Kestrel", "Roster", "Attack Gunman 1")
    person.type("Distance \\(m\\)", "12")
    person.see("to hit")
    person.press("Close", "Next turn", "Undo.*", "Go ahead", "Log")
    person.see("GM undoes")
    person.leave()


def test_a_player_moves_opens_a_door_and_fires_on_the_map(person, server):
    keys = server.create("Depot")

    async def prepare():
        async with Client(server.link(keys["gm_key"])) as gm:
            await set_scene(gm)

    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, prepare()).result()
    person.open(server.link(keys["invite_key"]), 1100, 700)
    person.type("Your name", "Mina")
    person.press("Join the table", "Take Kestrel")
    person.drag((4, 8), (6, 8), (8.5, 8))
    person.until("deep.all('.route').length === 0")
    person.drag((10, 8.5))
    person.until("deep.all('.chance').length === 2")
    person.drag((18, 9.5))
    person.see("Half Cover")
    person.press("Fire")
    person.see("Kestrel attacks Guard")
    person.leave()
