"""Loading a map from a file, and setting a plain picture's scale."""

import re
from base64 import b64encode

import pytest
from playwright.async_api import expect

from support.map_files import encoded, halves, noise, portal, uvtt

pytestmark = pytest.mark.asyncio(loop_scope="session")

ROOMS = uvtt([(5, 0), (5, 8)], picture=encoded(halves(600, 480)), portals=[portal((5, 2), (5, 3))])
MAP = "document.querySelector('d6-door').client.state.map"
HOLDING = """(data) => {
    const held = new DataTransfer();
    held.items.add(new File([Uint8Array.from(atob(data), (each) => each.charCodeAt(0))], "plan.png"));
    return held;
}"""


async def at_the_empty_map(visit, link):
    gm = await visit(link)
    await gm.press("Map", gm.page.get_by_role("group", name="Middle of the screen"))
    return gm


async def choose(gm, name, data):
    async with gm.page.expect_file_chooser() as opened:
        await gm.press("Choose a map file")
    await (await opened.value).set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


async def test_a_file_is_picked_and_then_a_picture_is_dropped_and_scaled(visit, server):
    gm = await at_the_empty_map(visit, server.link(server.create("Docks")["gm_key"]))
    map = gm.page.get_by_role("region", name="Map", exact=True)
    await choose(gm, "notes.txt", b"Session notes")
    await expect(map.get_by_role("alert")).to_contain_text("notes.txt: That is not a map")
    async with gm.page.expect_response(re.compile(r"/pictures/.*\.webp")) as tile:
        await choose(gm, "rooms.dd2vtt", ROOMS)
    assert (await tile.value).ok
    await expect(map.get_by_role("status")).to_contain_text("Loaded rooms.dd2vtt: 15 m by 12 m. Walls: 2, doors: 1")

    surface = map.get_by_role("application")
    held = await gm.page.evaluate_handle(HOLDING, b64encode(encoded(halves(1000, 500))).decode())
    await surface.dispatch_event("drop", {"dataTransfer": held})
    await expect(map.get_by_role("status")).to_contain_text("Set the scale.")
    box = await map.locator("image").first.bounding_box()  # The first 512 of its 1,000 pixels.
    await gm.page.mouse.move(box["x"] + box["width"] / 4, box["y"] + box["height"] / 2)
    await gm.page.mouse.down()
    await gm.page.mouse.move(box["x"] + box["width"] * 3 / 4, box["y"] + box["height"] / 2, steps=4)
    await gm.page.mouse.up()
    await expect(map.get_by_label("Its length in metres")).to_be_focused()
    await gm.page.keyboard.type("25.6\n\n")
    await gm.settled()
    assert await gm.page.evaluate(f"{MAP}.width") == pytest.approx(100, rel=0.02)

    await gm.press("Scale", map)
    box = await map.locator("image").first.bounding_box()
    for share in (1 / 4, 3 / 4):
        await gm.page.mouse.click(box["x"] + box["width"] * share, box["y"] + box["height"] / 2)
    await map.get_by_label("Its length in metres").fill("12.8")
    await gm.press("Set the scale", map)
    await gm.settled()
    assert await gm.page.evaluate(f"{MAP}.width") == pytest.approx(50, rel=0.02)


async def test_an_upload_that_is_cancelled_or_cut_off_changes_nothing(visit, server, link):
    gm = await at_the_empty_map(visit, link.to(server.link(server.create("Docks")["gm_key"])))
    map, file = gm.page.get_by_role("region", name="Map", exact=True), noise(300, 300)
    await expect(map.get_by_role("button", name="Choose a map file")).to_be_visible()
    link.stall()
    await choose(gm, "plan.png", file)
    await expect(map.get_by_role("progressbar")).to_be_visible()
    await gm.press("Cancel", map)
    await expect(map.get_by_role("alert")).to_contain_text("Nothing was loaded")

    await choose(gm, "plan.png", file)
    await expect(map.get_by_role("progressbar")).to_be_visible()
    link.cut()
    await expect(map.get_by_role("alert")).to_contain_text("The connection was lost, and nothing was changed")
    link.restore()
    await expect(gm.offline).to_be_hidden()
    assert await gm.page.evaluate(MAP) is None


async def test_a_picture_loaded_backstage_travels_in_the_scenes_file(visit, server):
    gm = await at_the_empty_map(visit, server.link(server.create("Here")["gm_key"]))
    await gm.press("Scenes")
    await gm.press("New scene")
    await expect(gm.page.get_by_role("region", name="Backstage")).to_be_visible()
    await choose(gm, "plan.png", encoded(halves()))
    await expect(gm.page.get_by_role("status").filter(has_text="Set the scale.")).to_be_visible()
    assert await gm.page.evaluate(MAP) is None
    await gm.press("Back to the table")
    await gm.press("Scenes")
    await gm.press("More", gm.dialog)
    file = await gm.download("Export", gm.dialog)

    other = await visit(server.link(server.create("There")["gm_key"]))
    await other.press("Scenes")
    await other.dialog.locator("[type=file]").set_input_files(file)
    async with other.page.expect_response(re.compile(r"/pictures/.*\.webp")) as tile:
        await other.press("Put on stage", other.dialog)
    assert (await tile.value).ok
