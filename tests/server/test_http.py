import gzip
import http.client
import json

import jsonschema
import pytest

from d6table_server.table.registry import COMMANDS, QUERIES
from d6table_server.table.starter_scenes import CAST
from support.server import Server


@pytest.fixture(scope="module")
def fetch(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("http")) as server:

        def request(path, method="GET", **headers):
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            connection.request(method, path, headers={name.replace("_", "-"): value for name, value in headers.items()})
            response = connection.getresponse()
            return response.status, response.headers, response.read()

        yield request


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/healthz", 200),
        ("GET", "/healthz?probe", 200),
        ("HEAD", "/catalog.json", 200),
        ("GET", "/nothing", 404),
        ("GET", "/../site.py", 404),
        ("DELETE", "/healthz", 405),
        ("GET", "/ws", 426),
    ],
)
def test_statuses(fetch, method, path, status):
    assert fetch(path, method)[0] == status


def test_the_page_comes_with_a_strict_policy(fetch):
    status, headers, body = fetch("/")
    assert (status, headers["Content-Type"]) == (200, "text/html; charset=utf-8")
    assert b"<script" in body
    assert "unsafe" not in headers["Content-Security-Policy"]


def test_files_are_compressed_and_revalidated(fetch):
    _, headers, body = fetch("/catalog.json")
    assert gzip.decompress(fetch("/catalog.json", Accept_Encoding="br, gzip")[2]) == body
    assert fetch("/catalog.json", If_None_Match=headers["ETag"])[::2] == (304, b"")
    assert json.loads(body)["landmates"]["guges-d"]["hit_points"] == 75


def test_the_schema_describes_every_op_and_judges_arguments_as_the_server_does(fetch):
    schema = json.loads(fetch("/schema.json")[2])
    assert (schema["commands"].keys(), schema["queries"].keys()) == (COMMANDS.keys(), QUERIES.keys())
    assert all(rule["description"] for rule in schema["commands"].values())

    def accepts(op, args):
        return jsonschema.Draft202012Validator(schema["commands"][op]["args"] | {"$defs": schema["$defs"]}).is_valid(
            args
        )

    assert all(accepts(op, args) for op, args in CAST)
    assert not accepts("roll", {"dice": "4D", "dificulty": 3})
    assert not accepts("damage", {"target": "x", "amount": -1})
