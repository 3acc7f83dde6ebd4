"""Who gets a page, what undo leaves alone, and how pins go with a scene."""

import json

import pytest

from d6table_rules.engine.journal_projection import SHORT_TEXT
from d6table_rules.gm import journal
from d6table_rules.model.journal import JournalPage
from d6table_rules.values.refusal import AgainstRules, Forbidden, Invalid, NotFound, Unconfirmed

pytestmark = pytest.mark.table


@pytest.fixture
def seats(play):
    return play.join("Ana"), play.join("Ben")


def write(play, by="gm", **args):
    return play.do("journal.write", by=by, **{"title": "Orders", "text": "Go in at dawn."} | args)["id"]


def having(play, seats, id, collection="journal"):
    return [seat for seat in ("gm", *seats, "spectator") if id in play.state(seat)[collection]]


def test_a_page_is_its_writers_and_the_gms_until_it_is_shown_and_again_once_taken_back(play, seats):
    ana, ben = seats
    page = write(play, ana)
    assert (having(play, seats, page), play.update(ben)) == (["gm", ana], None)
    play.do("journal.show", by=ana, page=page, seats=[ben])
    assert having(play, seats, page) == ["gm", ana, ben]
    assert (play.log(seat=ben)[0]["page"], play.log(seat="spectator")) == (page, [])
    assert "readers" not in play.state(ben)["journal"][page]
    play.do("journal.hide", page=page, seats=[ben])
    assert play.update(ben)["patch"] == {"journal": {page: None}}
    play.do("journal.show", page=page)
    assert play.state(play.join("Cy"))["journal"][page]["text"] == "Go in at dawn."
    assert having(play, seats, page) == ["gm", ana, ben, "spectator"]
    play.do("journal.hide", page=page)
    assert having(play, seats, page) == ["gm", ana]


@pytest.mark.parametrize("op", ["journal.show", "journal.hide", "journal.remove", "journal.write", "journal.read"])
def test_an_unread_page_is_refused_like_a_missing_one_and_a_reader_changes_nothing(play, seats, op):
    def refusal(id, kind):
        args = {"id": id, "title": "Mine", "text": ""} if op == "journal.write" else {"page": id}
        with pytest.raises(kind) as caught:
            (play.ask if op == "journal.read" else play.do)(op, by=seats[0], **args)
        return str(caught.value)

    write(play, id="plot")
    assert refusal("plot", NotFound) == refusal("nothing", NotFound)
    play.do("journal.show", page="plot")
    assert op == "journal.read" or "not yours" in refusal("plot", Forbidden)


@pytest.mark.parametrize(("to", "kind"), [([], Invalid), (["nobody"], NotFound), (["invite"], NotFound)])
def test_showing_to_no_real_seat_is_refused(play, to, kind):
    with pytest.raises(kind):
        play.do("journal.show", page=write(play), seats=to)


def test_the_second_of_two_editors_is_refused_unless_they_agree(play, seats):
    page = write(play, seats[0])
    write(play, id=page, text="The GM's words", revision=1)
    with pytest.raises(AgainstRules, match="changed since"):
        write(play, seats[0], id=page, text="Ana's words", revision=1)
    write(play, seats[0], id=page, text="The GM's words", revision=1)
    assert play.ask("journal.read", page=page) == {"text": "The GM's words", "revision": 2}

    with pytest.raises(Unconfirmed):
        play.do("journal.remove", page=page, agreed=[])
    play.do("journal.remove", page=page)
    with pytest.raises(NotFound):
        write(play, id=page, revision=2)


def test_undo_takes_back_the_blow_and_leaves_the_diary(play, seats):
    play.character("thug", npc=True)
    before = play.state()["characters"]
    play.do("damage", target="thug", amount=5)
    page = write(play, seats[0])
    write(play, seats[0], id=page, text="That hurt.")
    play.do("journal.show", page=page)
    play.do("undo")
    assert (play.state()["characters"], play.state("spectator")["journal"][page]["text"]) == (before, "That hurt.")


def test_a_long_text_is_sent_on_request_and_its_pictures_are_known(play):
    page = write(play, text=(text := "x" * SHORT_TEXT + f"![Plan](picture:{'a' * 64})"))
    assert ("text" in play.state()["journal"][page], play.ask("journal.read", page=page)["text"]) == (False, text)
    assert play.table.state.get(JournalPage, page).pictures == ("a" * 64,)


def test_players_cannot_fill_the_journal(play, seats, monkeypatch):
    for name, most in {"PAGES_A_PLAYER": 2, "PAGES_FOR_PLAYERS": 3, "MAX_PAGES": 4}.items():
        monkeypatch.setattr(journal, name, most)
    for by, room, words in ((seats[0], 2, "A player has"), (seats[1], 1, "is the GM's"), ("gm", 1, "at most 4")):
        pages = [write(play, by) for _ in range(room)]
        with pytest.raises((Invalid, Forbidden), match=words):
            write(play, by)
        write(play, by, id=pages[0], text="There is always room to rewrite.")


def test_a_pin_shows_to_those_who_may_read_its_page_and_have_seen_its_place(play, seats):
    ana = seats[0]
    play.do("map.set", width=20, height=10)
    play.do("journal.pin", page=(page := write(play)), at=[15, 5])
    play.do("journal.show", page=page, seats=[ana])
    assert having(play, seats, page, "pins") == ["gm"]
    play.do("fog.reveal", points=[[10, 0], [20, 0], [20, 10], [10, 10]])
    assert play.update(ana)["patch"]["pins"] == {page: {"id": page, "at": [15, 5]}}
    assert having(play, seats, page, "pins") == ["gm", ana]
    play.do("journal.hide", page=page)
    assert play.update(ana)["patch"]["pins"] == {page: None}
    play.do("map.scale", factor=2)
    assert play.state()["pins"][page]["at"] == [30, 10]
    play.do("journal.remove", page=page)
    assert play.update("gm")["patch"]["pins"] == {page: None}


def test_pages_go_with_an_encounter_on_stage_to_the_shelf_into_a_copy_and_through_a_file(play, seats):
    def pinned(encounter):
        pins = play.ask("encounter.view", encounter=encounter)["state"]["pins"]
        assert sorted(play.state()["encounters"][encounter]["journal"]) == sorted(pins)
        return {play.state()["journal"][id]["title"]: pin.get("at") for id, pin in pins.items()}

    for id in ("dock", "other"):
        play.do("encounter.save", id=id, name=id)
    play.do("map.set", encounter="dock", width=20, height=10)
    play.do("journal.pin", encounter="dock", page=write(play, id="safe", title="Safe"), at=[3, 4])
    play.do("journal.show", page="safe")
    assert play.state()["pins"] == {}
    play.do("encounter.stage", encounter="dock")
    assert play.state()["pins"]["safe"]["at"] == [3, 4]
    play.do("journal.pin", page=write(play, title="Tactics"))
    play.do("encounter.stage", encounter="other")
    assert play.state()["pins"] == {}

    copy = play.do("encounter.duplicate", encounter="dock")["id"]
    file = json.loads(play.ask("encounter.export", encounter="dock")["json"])
    imported = play.do("encounter.import", file=file)["id"]
    assert pinned("dock") == pinned(copy) == pinned(imported) == {"Safe": [3, 4], "Tactics": None}
    assert (len(play.state()["journal"]), list(play.state(seats[0])["journal"])) == (4, ["safe"])
