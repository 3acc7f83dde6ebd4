"""What a thing's token shows."""

import re
from pathlib import Path

import pytest

from d6table_rules.catalog.rulebook import rulebook
from d6table_rules.values.refusal import Refusal

DRAWINGS = Path(__file__).parents[2] / "plugins/shared/src/emblems/drawings.ts"


def test_everyone_sees_the_template_or_model_unless_it_is_masked(play):
    play.do("character.create", id="guard", name="Guard", template="cop", npc=True)
    play.do("landmate.create", id="suit", model="guges")
    play.do("cover.create", id="door", model="metal-door")

    def emblems(seat):
        state = play.state(seat)
        return [each.get("emblem") for kind in ("characters", "landmates", "cover") for each in state[kind].values()]

    assert emblems("spectator") == ["cop", "guges", "metal-door"]
    for id in ("guard", "suit", "door"):
        play.set(id, mask=f"A {id}")
    assert (emblems("spectator"), emblems("gm")) == ([None] * 3, ["cop", "guges", "metal-door"])


def test_a_player_chooses_their_own_among_the_templates(play):
    player = play.join()
    play.do("character.create", id="mine", name="Mine", template="cop", owners=[player])
    play.do("character.update", by=player, character="mine", emblem="robot")
    with pytest.raises(Refusal, match="template"):
        play.do("character.update", by=player, character="mine", emblem="tank")
    assert play.state("spectator")["characters"]["mine"]["emblem"] == "robot"


def test_every_template_and_model_is_drawn():
    drawn = set(re.findall(r'^  "?([a-z-]+)"?:', DRAWINGS.read_text(), re.MULTILINE))
    assert {*rulebook().templates, *rulebook().landmates, *rulebook().cover} <= drawn
