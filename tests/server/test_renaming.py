"""A rename on Redis takes several commands, and may be killed between any two."""

from itertools import count

import pytest
from redis import Redis

from d6table_server import hosting
from d6table_server.stores import StoreError

pytestmark = pytest.mark.parametrize("address", ["redis"], indirect=True)


class Killed(Exception):
    pass


def rename_until(step, store, table, name, monkeypatch):
    """Returns whether it reached its end before this many commands."""
    steps, execute = count(), Redis.execute_command

    def execute_or_die(*args, **options):
        if next(steps) == step:
            raise Killed
        return execute(*args, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Redis, "execute_command", execute_or_die)
        try:
            store.rename(table, name)
        except Killed:
            return False
    return True


@pytest.mark.parametrize("then", ["rename", "delete", "serve"])
def test_a_killed_rename_leaves_one_table_under_the_name_that_it_holds(store, monkeypatch, then):
    outcomes = set()
    for step in count():
        id = hosting.create(store, ["Friday"])[0].listing.id
        finished = rename_until(step, store, id, "Sunday", monkeypatch)
        name = store.load(id).listing.name
        assert store.names() == {name: id}, step
        outcomes.add((finished, name))
        if then == "rename":
            store.rename(id, other := "Sunday" if name == "Friday" else "Friday")
            assert store.names() == {other: id}, step
        elif then == "serve":
            store.serve(print, accept_data_loss=True)
            store.delete(hosting.create(store, {"Friday", "Sunday"} - {name})[0].listing.id)
        store.delete(id)
        assert store.names() == {}, step
        if finished:
            break
    assert outcomes == {(False, "Friday"), (False, "Sunday"), (True, "Sunday")}


def test_of_two_renames_at_once_one_is_refused(store, reopen, monkeypatch):
    id, hmget = hosting.create(store, ["Friday"])[0].listing.id, store._redis.hmget

    def overtaken(*args):
        read = hmget(*args)
        with reopen() as rival:
            rival.rename(id, "Monday")
        return read

    monkeypatch.setattr(store._redis, "hmget", overtaken)
    with pytest.raises(StoreError, match="just now"):
        store.rename(id, "Sunday")
    assert (store.names(), store.load(id).listing.name) == ({"Monday": id}, "Monday")
