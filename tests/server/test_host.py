"""The host's page's requests, on both stores."""

import os
import pty
import re

import msgpack
import pytest
from websockets.asyncio.client import connect

from d6table_protocol.client import Client, Refusal
from support.server import Server, cli


@pytest.fixture
def server(tmp_path, address):
    with Server(tmp_path, store=address) as running:
        running.host_key = re.search(r"Host +\S+#(\S+)", running.out)[1]
        yield running


async def ask(server, type, key=None, file=b"", **fields):
    async with connect(f"ws://127.0.0.1:{server.port}/host", proxy=None) as socket:
        await socket.send(msgpack.packb({"type": "hello", "version": 1, "key": key or server.host_key}))
        await socket.send(msgpack.packb({"type": type, **fields}))
        while (answer := msgpack.unpackb(await socket.recv()))["type"] == "progress":
            for start in range(0, len(file), 60_000):
                await socket.send(file[start : start + 60_000])
            file = b""
    return answer.get("result", answer)


def names(answer):
    return sorted(each["name"] for each in answer["tables"])


async def test_a_table_is_made_renamed_in_play_restored_and_deleted(server):
    id = (await ask(server, "create", name=" Friday "))["table"]
    assert "already" in (await ask(server, "create", name="FRIDAY"))["message"]
    assert "already" in (await ask(server, "rename", table=id, name="eswat raid"))["message"]
    link = server.link((await ask(server, "links", table=id))["gm_key"])
    async with Client(link) as gm:
        await gm.command("chat", text="Before")
        for name in ("saturday", "Saturday"):
            assert names(await ask(server, "rename", table=id, name=name)) == ["ESWAT raid", name]
        await gm.command("chat", text="After")
        assert [each["said"] for each in gm.log] == ["Before", "After"]
        backup = (await gm.query("export"))["text"]
        assert '"Saturday"' in backup.partition("\n")[0]
    cli("table", "check", "--store", server.store)

    export = cli("table", "export", "Saturday", "--store", server.store).stdout.encode()
    for broken in (export[:-40], b"\xff\xfe", b"{}"):
        assert (await ask(server, "restore", size=len(broken), file=broken))["code"] == "invalid"
    copy = (await ask(server, "restore", size=len(export), file=export))["table"]
    assert names(await ask(server, "delete", table=id)) == ["ESWAT raid", "Saturday (restored)"]
    assert (await ask(server, "links", table=id))["code"] == "not-found"
    async with Client(server.link((await ask(server, "links", table=copy))["gm_key"])) as gm:
        assert [each["said"] for each in gm.log] == ["Before", "After"]


async def test_only_the_hosts_key_opens_it_and_that_opens_no_table(server):
    for key in (server.keys()["gm_key"], "host.", f"{server.host_key}x", "hôst"):
        refused = await ask(server, "look", key)
        assert (refused["code"], "ESWAT" in str(refused)) == ("forbidden", False)
    with pytest.raises(Refusal):
        await Client(server.link(server.host_key)).__aenter__()

    new = (await ask(server, "rekey"))["key"]

    assert (await ask(server, "look"))["code"] == "forbidden"
    assert names(await ask(server, "look", new)) == ["ESWAT raid"]
    assert new in cli("host", "--store", server.store).stdout


async def test_a_connection_made_with_a_key_that_is_then_replaced_can_do_nothing(server):
    async with connect(f"ws://127.0.0.1:{server.port}/host", proxy=None) as socket:
        await socket.send(msgpack.packb({"type": "hello", "version": 1, "key": server.host_key}))
        await ask(server, "look")
        new = (await ask(server, "rekey"))["key"]

        await socket.send(msgpack.packb({"type": "create", "name": "Late"}))

        assert msgpack.unpackb(await socket.recv()).get("code") == "forbidden"
    assert names(await ask(server, "look", new)) == ["ESWAT raid"]


async def test_at_a_desktop_the_browser_is_opened_with_a_ticket_that_works_once(tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o755)
    os.mkfifo(tmp_path / "opened")
    environment = {name: value for name, value in os.environ.items() if name != "SSH_CONNECTION"}
    ours, theirs = pty.openpty()
    (tmp_path / "out").symlink_to(os.ttyname(theirs))
    server = Server(tmp_path).start(env=environment | {"DISPLAY": ":0", "BROWSER": str(browser)})
    try:
        ticket = (tmp_path / "opened").read_text().strip().partition("#")[2]
        assert (await ask(server, "look", ticket))["key"] != ticket
        assert (await ask(server, "look", ticket))["code"] == "forbidden"
    finally:
        server.stop()
        os.close(ours)
        os.close(theirs)
