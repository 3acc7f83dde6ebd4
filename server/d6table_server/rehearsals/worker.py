"""The process that plays fights. Its job comes on standard input, and each fight goes to standard output."""

import gc
import os
import pickle
import sys
from threading import Thread

import d6table_rules.registry  # noqa: F401 (it loads the rules)
from d6table_rules.tactics.rehearsal import Fight, play_fight
from d6table_rules.tactics.rehearsal_scene import Scene
from d6table_rules.values.refusal import Refusal
from d6table_server.rehearsals.dice import dice_for_fight


def _end_with_parent() -> None:
    """The input closes however the parent ends, even if it is killed."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _played(scene: Scene, seed: int, number: int) -> Fight | str:
    """The fight, or else why the rules would not have it."""
    try:
        return play_fight(scene, dice_for_fight(seed, number), with_lines=number == 0)
    except Refusal as refusal:
        return str(refusal)


def collect_garbage_seldom() -> None:
    """A fight makes few reference cycles."""
    gc.freeze()
    gc.set_threshold(50_000)


def main() -> None:
    try:
        seed, numbers, scene = pickle.load(sys.stdin.buffer)
        Thread(target=_end_with_parent, daemon=True).start()
        collect_garbage_seldom()
        for number in numbers:
            pickle.dump(_played(scene, seed, number), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except (EOFError, BrokenPipeError):
        os._exit(1)  # The parent has gone. A plain exit would try to flush the pipe again.


if __name__ == "__main__":
    main()
