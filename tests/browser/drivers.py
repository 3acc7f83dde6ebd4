"""Firefox and WebKit as Debian builds them, which Playwright cannot drive. Each speaks a W3C WebDriver protocol."""

import json
import os
import subprocess
from contextlib import ExitStack, contextmanager
from itertools import count
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from websockets.sync.client import connect

from support.programs import accepts, free_port, wait_for


@contextmanager
def _running(*command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet | options) as process:
        try:
            yield process
        finally:
            process.terminate()


class Firefox:
    """Over WebDriver BiDi, which Firefox serves by itself."""

    PROGRAM = "firefox-esr"

    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.ids = socket, downloads, count()
        self._send("session.new", capabilities={})
        self.context = self._send("browsingContext.getTree")["contexts"][0]["context"]

    @classmethod
    @contextmanager
    def started(cls, folder):
        port = free_port()
        settings = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
        (profile := folder / "profile").mkdir()
        (profile / "user.js").write_text(
            "".join(f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in settings.items())
        )
        with _running(cls.PROGRAM, "--headless", "--profile", profile, "--remote-debugging-port", str(port)):
            wait_for(lambda: accepts(port), "Firefox")
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
                yield cls(socket, folder)

    def _send(self, method, **params):
        id = next(self.ids)
        self.socket.send(json.dumps({"id": id, "method": method, "params": params}))
        while (answer := json.loads(self.socket.recv(60))).get("id") != id:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def _evaluate(self, expression):
        done = self._send("script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=True)
        assert done["type"] == "success", done
        return done["result"]

    def open(self, url):
        self._send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def resize(self, width, height):
        self._send("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": height})

    def evaluate(self, expression):
        return json.loads(self._evaluate(f"JSON.stringify(({expression}) ?? null)")["value"])

    def perform(self, source):
        self._send("input.performActions", context=self.context, actions=[source])

    def choose_file(self, expression, path):
        element = {"sharedId": self._evaluate(expression)["sharedId"]}
        self._send("input.setFiles", context=self.context, element=element, files=[str(path)])


class WebKit:
    """WebKitGTK's own small browser, over classic WebDriver, on a virtual screen."""

    PROGRAM = "WebKitWebDriver"

    def __init__(self, address, downloads):
        self.address, self.downloads = address, downloads
        self.address += f"/{self._send('', capabilities={})['sessionId']}"

    @classmethod
    @contextmanager
    def started(cls, folder):
        port = free_port()
        # With its usual padding, the toolbar keeps the window wider than a phone.
        (theme := folder / ".config/gtk-3.0").mkdir(parents=True)
        (theme / "gtk.css").write_text("* { min-width: 0; padding: 0; margin: 0; border: 0 }")
        with ExitStack() as stack:
            screen = "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1200x24", "-nolisten", "tcp"
            display = stack.enter_context(_running(*screen, stdout=subprocess.PIPE, text=True)).stdout.readline()
            environment = os.environ | {"DISPLAY": f":{display.strip()}", "HOME": str(folder)}
            # The virtual screen has no graphics card, and emulating one is slow.
            environment["WEBKIT_DISABLE_COMPOSITING_MODE"] = "1"
            stack.enter_context(_running(cls.PROGRAM, f"--port={port}", env=environment, cwd=folder))
            wait_for(lambda: accepts(port), "WebKit's driver")
            browser = cls(f"http://127.0.0.1:{port}/session", folder)
            stack.callback(browser._send, "", "DELETE")
            yield browser

    def _send(self, path, method="POST", **body):
        request = Request(self.address + path, json.dumps(body).encode(), method=method)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
                return json.load(response)["value"]
        except HTTPError as error:
            raise AssertionError(error.read()) from None

    def open(self, url):
        self._send("/url", url=url)

    def resize(self, width, height):
        """The window also holds the browser's toolbar."""
        toolbar = self.evaluate("outerHeight - innerHeight")
        self._send("/window/rect", width=width, height=height + toolbar)

    def evaluate(self, expression):
        return self._send("/execute/sync", script=f"return {expression}", args=[])

    def perform(self, source):
        self._send("/actions", actions=[source])

    def choose_file(self, expression, path):
        [element] = self.evaluate(expression).values()
        self._send(f"/element/{element}/value", text=str(path))
