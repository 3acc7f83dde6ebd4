"""A player on a new device asks for their seat."""

from hashlib import sha256

import pytest

from d6table_protocol.messages import Door, Hello
from d6table_rules.values.refusal import Forbidden, Invalid, NotFound


def knock(play, claim, name=""):
    return play.table.admit(Hello(1, play.table.keys.of(play.seat("invite")), claim=claim, rejoin=name), 0)


def digest(claim):
    return sha256(claim.encode()).hexdigest()


def test_only_the_claim_that_the_gm_admits_gets_the_seat(play):
    mina, theo = play.join("Mina"), play.join("Theo")
    assert knock(play, "hers") == Door(["Mina", "Theo"])
    assert knock(play, "hers", "Mina") == knock(play, "an impostor's", "Mina") == Door(["Mina", "Theo"], "Mina")
    assert play.state()["seats"][mina]["knocks"] == [digest("hers"), digest("an impostor's")]
    assert "knocks" not in play.state(mina)["seats"][mina]
    with pytest.raises(Forbidden):
        play.do("seat.admit", by=theo, seat=mina, knock=digest("an impostor's"))
    with pytest.raises(NotFound):
        play.do("seat.admit", seat=theo, knock=digest("hers"))

    play.do("seat.admit", seat=mina, knock=digest("hers"))
    play.do("seat.admit", seat=mina, knock=digest("an impostor's"), allow=False)

    assert knock(play, "hers")[1] == play.table.keys.of(play.seat(mina))
    assert knock(play, "an impostor's") == Door(["Mina", "Theo"])


def test_looking_and_asking_again_store_nothing_and_knocks_are_few(play):
    mina = play.join("Mina")
    knock(play, "hers", "Mina")
    seq = play.table.seq
    knock(play, "hers")
    knock(play, "hers", "Mina")
    assert play.table.seq == seq

    for number in range(9):
        knock(play, f"claim {number}", "Mina")
    assert len(play.seat(mina).knocks) == 3


@pytest.mark.parametrize(
    ("claim", "name", "refusal"), [("c", "GM", NotFound), ("c", "Spectators", NotFound), (None, "Mina", Invalid)]
)
def test_only_a_players_seat_can_be_asked_for(play, claim, name, refusal):
    play.join("Mina")

    with pytest.raises(refusal):
        knock(play, claim, name)


def test_revoking_a_link_undoes_an_admission(play):
    mina = play.join("Mina")
    knock(play, "hers", "Mina")
    play.do("seat.admit", seat=mina, knock=digest("hers"))

    play.do("seat.revoke", seat=mina)

    assert knock(play, "hers") == Door(["Mina"])
