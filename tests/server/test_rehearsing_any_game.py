"""Whatever state random play leaves a table in, it can be rehearsed or is refused, and is left as it was."""

import os
import pickle

import pytest

from d6table_rules.tactics.rehearsal import play_fight
from d6table_rules.tactics.rehearsal_report import Totals
from d6table_rules.values.refusal import AgainstRules
from d6table_server.rehearsals.dice import dice_for_fight
from d6table_server.rehearsals.scenes import scene_of
from support.sealed import random_game

LONG = bool(os.environ.get("D6TABLE_TEST_LONG"))


@pytest.mark.parametrize("seed", range(40) if LONG else [2])
def test_a_random_game_can_be_rehearsed(seed):
    play = random_game(seed, 150, modules=seed % 4 > 0, fog=seed % 4 > 1)
    before = play.table.snapshot()
    try:
        scene = scene_of(play.table, None, {})
    except AgainstRules as refusal:
        if not LONG:
            raise
        pytest.skip(str(refusal))
    totals, as_a_worker_has_it = Totals(scene), pickle.loads(pickle.dumps(scene))
    totals.add(fight := play_fight(scene, dice_for_fight(seed, 0), with_lines=True))
    assert play_fight(as_a_worker_has_it, dice_for_fight(seed, 0), with_lines=True) == fight
    assert all(each.dead <= each.dying <= each.down for each in totals.report().characters.values())
    assert play.table.snapshot() == before
