import gzip
import http.client
import json
import re
from importlib.metadata import version
from io import BytesIO
from zipfile import ZipFile

import pytest
from websockets.datastructures import Headers

from d6table_server.http.foundry import address_of
from foundry.world import install
from support.server import Server


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("packages")) as running:
        yield running


def fetch(server, path, headers=()):
    connection = http.client.HTTPConnection("127.0.0.1", server.port)
    connection.request("GET", path, headers=dict(headers))
    response = connection.getresponse()
    return response, response.read()


IMPORT = re.compile(rb'\b(?:from|import) ?\(?"([\w@./-]+)"')
STATIC_IMPORT = re.compile(rb'\b(?:from|import) ?"([\w@./-]+)"')


def loaded(files, scripts, pattern):
    """These scripts and all that they import, each of which must be in the package."""
    found, waiting = set(), list(scripts)
    while waiting:
        if (name := waiting.pop()) not in found:
            found.add(name)
            waiting += [path.decode().removeprefix("./") for path in pattern.findall(files[name])]
    return found


@pytest.mark.parametrize("kind", ["module", "system"])
def test_a_package_holds_its_own_manifest_and_all_that_it_names(server, kind):
    url = f"{server.url}foundry/{kind}.json"
    files = install(url)
    manifest = json.loads(files.pop(f"{kind}.json"))
    assert manifest == json.loads(fetch(server, f"/foundry/{kind}.json")[1])
    assert (manifest["manifest"], manifest["version"]) == (url, version("d6table"))
    languages = [each["path"] for each in manifest["languages"]]
    scripts = loaded(files, manifest.get("esmodules", ()), IMPORT)
    styles = manifest.get("styles", ())
    fonts = re.findall(r"[\w-]+\.woff2", "".join(files[name].decode() for name in styles))
    if fonts:
        licences = files.pop("credits.txt").decode()
        assert "SIL OPEN FONT LICENSE" in licences
        assert "Apache License 2.0" in licences
    assert {name for name in files if not name.startswith("emblems/")} == {*scripts, *styles, *fonts, *languages}


def test_the_bundle_is_small_whole_and_translatable(server):
    files = install(f"{server.url}foundry/module.json")
    at_the_start = sorted({"d6table.css", *loaded(files, ["d6table.js"], STATIC_IMPORT)})
    assert len(gzip.compress(b"".join(files[name] for name in at_the_start))) < 160_000
    words = json.loads(files["en.json"])["D6TABLE"]
    assert words["Target a token first_"] == "Target a token first."
    assert {"Token bar", "Body Points"} <= words.keys()
    assert not [key for key in words if "." in key]


def test_the_system_has_a_formula_as_the_trackers_dice_button_throws_without_one(server):
    assert json.loads(fetch(server, "/foundry/system.json")[1])["initiative"] == "0"


def test_links_point_back_through_a_proxy(server):
    proxied = {"Host": "example.org:8443", "X-Forwarded-Proto": "https, http", "X-Forwarded-Prefix": "/d6/"}
    system = json.loads(fetch(server, "/foundry/system.json", proxied)[1])
    assert system["download"] == "https://example.org:8443/d6/foundry/system.zip"
    assert system["relationships"]["requires"][0]["manifest"] == "https://example.org:8443/d6/foundry/module.json"


def test_a_forwarded_host_makes_the_links_of_that_answer_alone(server):
    proxied = {"X-Forwarded-Host": "example.org:8443, inner.example", "X-Forwarded-Proto": "https"}
    response, body = fetch(server, "/foundry/module.json", proxied)
    packed, package = fetch(server, "/foundry/module.zip", proxied)
    assert json.loads(body)["download"] == "https://example.org:8443/foundry/module.zip"
    assert ZipFile(BytesIO(package)).read("module.json") == body
    assert response.headers["Cache-Control"] == packed.headers["Cache-Control"] == "no-store"
    assert json.loads(install(f"{server.url}foundry/module.json")["module.json"])["download"].startswith(server.url)


def test_a_server_with_its_own_certificate_links_to_https():
    assert address_of(Headers({"Host": "[::1]:8766"}), secure=True) == "https://[::1]:8766"


@pytest.mark.parametrize(
    ("header", "value"),
    [
        ("Host", "example.org/elsewhere"),
        ("Host", "user@example.org"),
        ("Host", 'example.org"'),
        ("X-Forwarded-Host", "example.org/elsewhere"),
        ("X-Forwarded-Host", "user@example.org"),
        ("X-Forwarded-Host", '"><script>'),
        ("X-Forwarded-Host", "example.org says hello"),
        ("X-Forwarded-Proto", "javascript"),
        ("X-Forwarded-Prefix", "//example.org"),
        ("X-Forwarded-Prefix", ".example.org"),
        ("X-Forwarded-Prefix", "/d6/../other"),
        ("X-Forwarded-Prefix", "/d6?x="),
    ],
)
def test_a_header_that_is_no_part_of_an_address_is_refused(server, header, value):
    response, body = fetch(server, "/foundry/module.json", {header: value})
    assert (response.status, body.decode()) == (400, f"The {header} header is not part of an address.\n")


def test_other_origins_may_read_only_what_the_module_needs(server):
    paths = ["/catalog.json", "/schema.json", "/foundry/module.json", "/", "/healthz"]
    allowed = [fetch(server, path)[0].headers["Access-Control-Allow-Origin"] for path in paths]
    assert allowed == ["*", "*", "*", None, None]
