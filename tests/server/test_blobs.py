import time

import msgpack
import pytest

from d6table_server.stores import Append, Head, Listing, StoreError, blob_id
from d6table_server.table import unused_blobs


@pytest.fixture
def listing(store):
    store.create([(new := Listing.new("table"), 0, b"\x00")])
    return store.load(new.id).listing


def test_blobs_belong_to_one_table_are_counted_once_and_go_with_it(store, reopen, listing):
    store.put_blobs(listing.id, [b"tile", b"tile"])
    store.put_blobs(listing.id, [b"encounter", b"tile"])

    with reopen() as other:
        assert [other.blob(listing.id, blob_id(data)) for data in (b"encounter", b"none")] == [b"encounter", None]
        assert other.blob("elsewhere", blob_id(b"tile")) is None
        assert sum(each.size for each in other.blobs(listing.id).values()) == len(b"tileencounter")
        other.delete(listing.id)
    with pytest.raises(StoreError, match="deleted"):
        store.put_blobs(listing.id, [b"late"])
    assert (store.blobs(listing.id), store.blob(listing.id, blob_id(b"tile"))) == ({}, None)


def test_only_old_blobs_that_nothing_leads_to_are_removed(store, listing, monkeypatch):
    picture = msgpack.packb({"tiles": [blob_id(b"tile")]})
    store.put_blobs(listing.id, [b"tile", picture, b"unused"])
    store.append([Append(listing, Head(0), [msgpack.packb([blob_id(picture), 48])])])
    assert unused_blobs.remove_unused_blobs(store, listing.id) == 0

    monkeypatch.setattr(unused_blobs, "GRACE_SECONDS", 0)
    assert unused_blobs.remove_unused_blobs(store, listing.id) == len(b"unused")
    assert store.blobs(listing.id).keys() == {blob_id(b"tile"), blob_id(picture)}


def test_a_blob_put_again_while_it_is_being_removed_stays(store, listing):
    store.put_blobs(listing.id, [b"tile"])
    cutoff = time.time()
    store.put_blobs(listing.id, [b"tile"])
    store.drop_blobs(listing.id, [blob_id(b"tile")], cutoff)
    assert store.blob(listing.id, blob_id(b"tile")) == b"tile"
