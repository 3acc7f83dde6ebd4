"""Portraits and the pictures on pages: who may upload one, what is kept of it, and who is told its address."""

import json
from base64 import b64encode
from io import BytesIO

import pytest
from PIL import Image

from d6table_rules.values.refusal import Forbidden
from d6table_server.net import uploads
from d6table_server.pictures import storing
from d6table_server.pictures.limits import MAX_SINGLE_BYTES
from d6table_server.table import unused_blobs
from support.map_files import Uploader, encoded, fetch, halves

FACE = "f" * 64
PHOTO = encoded(halves(600, 900), "JPEG", comment="taken at home")
on_sqlite = pytest.mark.parametrize("address", ["sqlite"], indirect=True)


@pytest.fixture
async def ana(live):
    ana = await live.join(live.invite_key, name="Ana")
    ana.key = ana.welcome["key"]
    await live.gm.do("character.create", id="hero", name="Hero", template="soldier", owners=[ana.welcome["seat"]])
    await live.gm.do("character.create", id="thug", name="Thug", template="crook", npc=True)
    return ana


@on_sqlite
async def test_a_player_uploads_a_portrait_that_is_kept_small_square_and_bare(live, ana):
    assert (await Uploader(live.port, ana.key).upload(PHOTO, kind="portrait", thing="hero"))["type"] == "done"
    address = (await live.gm.settle()).state["characters"]["hero"]["portrait"]
    kept = (await fetch(live.port, ana.key, address))[2]
    assert (Image.open(BytesIO(kept)).size, b"taken at home" in kept) == ((384, 384), False)
    await live.gm.do("undo")
    assert "portrait" not in live.gm.state["characters"]["hero"]


@on_sqlite
async def test_what_a_player_may_not_send_is_refused_before_any_of_it_is_sent(live, ana):
    async def refusal(key=ana.key, size=100, **offer):
        return (await Uploader(live.port, key).offer(size, **offer))["message"]

    assert "not yours" in await refusal(kind="portrait", thing="thug")
    await live.gm.do("override", target="thug", field="hidden", value=True)
    missing = await refusal(kind="portrait", thing="nobody")
    assert await refusal(kind="portrait", thing="thug") == missing.replace("nobody", "thug")
    assert "needs the thing" in await refusal(kind="portrait")
    assert "Only the GM" in await refusal(kind="map")
    assert "limit is 20 MB" in await refusal(size=MAX_SINGLE_BYTES + 1, kind="picture")
    for key in (live.spectator_key, live.invite_key):
        assert "seated players" in await refusal(key, kind="picture")
    for _ in range(uploads.PLAYERS_BURST):
        last = await Uploader(live.port, ana.key).offer(100, kind="picture")
    assert last["message"] == uploads.TOO_MANY


@on_sqlite
async def test_players_leave_half_of_the_room_for_pictures_to_the_gm(live, ana, monkeypatch):
    done = await Uploader(live.port, ana.key).upload(PHOTO, kind="picture")
    size = len((await fetch(live.port, ana.key, done["result"]["picture"]))[2])
    monkeypatch.setattr(storing, "MAX_TABLE_BYTES", 4 * size)
    other = encoded(halves(620, 900))
    assert "is the GM's" in (await Uploader(live.port, ana.key).upload(other, kind="picture"))["message"]
    assert (await Uploader(live.port, live.gm_key).upload(other, kind="picture"))["type"] == "done"


@on_sqlite
async def test_an_encounter_file_carries_its_portraits_and_the_shelf_keeps_them(live, ana, store, monkeypatch):
    await live.gm.do("portrait.set", thing="thug", picture=FACE)
    await live.gm.do("encounter.save", id="den", name="Den", things=["thug"])
    file = json.loads((await live.gm.ask("encounter.export", encounter="den"))["json"])
    file["pictures"] = {FACE: b64encode(PHOTO).decode()}
    done = await Uploader(live.port, live.gm_key).upload(json.dumps(file).encode(), kind="encounter")
    scene = await live.gm.ask("encounter.view", encounter=done["result"]["id"])

    monkeypatch.setattr(unused_blobs, "GRACE_SECONDS", -10)
    unused_blobs.remove_unused_blobs(store, live.id)
    assert (await fetch(live.port, live.gm_key, scene["state"]["characters"]["thug"]["portrait"]))[0] == 200


def test_a_mask_or_concealment_hides_a_portrait(play):
    ana = play.join("Ana")
    play.character("boss", npc=True, mask="Stranger")
    play.do("landmate.create", id="suit", model="guges")
    play.set("suit", concealed=True)
    for thing in ("boss", "suit"):
        play.do("portrait.set", thing=thing, picture=FACE)
        assert play.log(seat=ana) == []
        with pytest.raises(Forbidden):
            play.do("portrait.set", by=ana, thing=thing)
    assert FACE not in str(play.state(ana))
    play.set("boss", mask=None)
    assert play.state(ana)["characters"]["boss"]["portrait"] == FACE
