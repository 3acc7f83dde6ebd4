"""Keeps a Cloudflare quick tunnel open to a local port, by running the `cloudflared` program."""

import asyncio
import os
import shutil
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from tempfile import TemporaryDirectory

import structlog
from msgspec import DecodeError, Struct, json

log = structlog.get_logger()

LOOPBACK = "127.0.0.1"
CLIENT_ADDRESS = "CF-Connecting-IP"
"""The header in which Cloudflare names the client. It replaces any that the client sent."""
READY_SECONDS, STOP_SECONDS = 45.0, 3.0
POLL_SECONDS = 0.2
FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS = 1.0, 60.0
NOT_INSTALLED = (
    "--share needs the program cloudflared: `brew install cloudflared`, `winget install Cloudflare.cloudflared`, "
    "or https://github.com/cloudflare/cloudflared/releases"
)


class TunnelError(Exception):
    """Its message is one line for the server's operator."""


class _QuickTunnel(Struct):
    hostname: str


def find_program() -> str:
    if program := shutil.which("cloudflared"):
        return program
    raise TunnelError(NOT_INSTALLED)


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def _address_if_ready(status_port: int) -> str | None:
    """The program has its address some seconds before it is connected, and a link opened then would fail."""
    status = HTTPConnection(LOOPBACK, status_port, timeout=2)
    with suppress(OSError, HTTPException, DecodeError), closing(status):
        status.request("GET", "/ready")
        with status.getresponse() as answer:
            answer.read()
        if answer.status == HTTPStatus.OK:
            status.request("GET", "/quicktunnel")
            if hostname := json.decode(status.getresponse().read(), type=_QuickTunnel).hostname:
                return f"https://{hostname.removeprefix('https://')}"
    return None


class _Run:
    """One run of the program, from its start to its exit."""

    def __init__(self, process: asyncio.subprocess.Process, status_port: int) -> None:
        self.process, self.status_port = process, status_port
        self.last_line = "it gave no reason"
        self.ended = asyncio.create_task(self._read_to_the_end())

    async def _read_to_the_end(self) -> None:
        assert self.process.stdout
        async for data in self.process.stdout:
            if line := data.decode(errors="replace").strip():
                self.last_line = line[:300]
                log.debug("cloudflared", says=line)
        await self.process.wait()

    async def address(self) -> str:
        with suppress(TimeoutError):
            async with asyncio.timeout(READY_SECONDS):
                while not self.ended.done():
                    if address := await asyncio.to_thread(_address_if_ready, self.status_port):
                        return address
                    await asyncio.wait([self.ended], timeout=POLL_SECONDS)
                raise TunnelError(f"cloudflared could not open a tunnel: {self.last_line}")
        raise TunnelError(f"cloudflared had no tunnel after {READY_SECONDS:g} seconds: {self.last_line}")

    async def stop(self) -> None:
        for signal in (self.process.terminate, self.process.kill):
            with suppress(ProcessLookupError):
                signal()
            if (await asyncio.wait([self.ended], timeout=STOP_SECONDS))[0]:
                return


@asynccontextmanager
async def _running(program: str, port: int) -> AsyncIterator[_Run]:
    with TemporaryDirectory(prefix="d6table-") as folder:
        # The user's own configuration would override --url, and publish whatever services it lists.
        (config := Path(folder, "config.yml")).write_text("no-autoupdate: true\n")
        environment = {name: value for name, value in os.environ.items() if not name.startswith("TUNNEL_")}
        status_port = _free_port()
        options = {
            "config": config,
            "url": f"http://{LOOPBACK}:{port}",
            "metrics": f"{LOOPBACK}:{status_port}",
            # Otherwise a quick tunnel tries only QUIC, which many networks block.
            "protocol": "auto",
            "grace-period": "1s",
        }
        try:
            process = await asyncio.create_subprocess_exec(
                program,
                "tunnel",
                *(f"--{name}={value}" for name, value in options.items()),
                stdin=asyncio.subprocess.DEVNULL,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.STDOUT,
                env=environment,
            )
        except OSError as error:
            raise TunnelError(f"Cannot run {program}: {error.strerror}.") from None
        run = _Run(process, status_port)
        try:
            yield run
        finally:
            await run.stop()


async def keep_open(program: str, port: int, on_address: Callable[[str | None], None]) -> None:
    """Run until cancelled. `on_address` gets each new public address, and None while there is none."""
    wait = FIRST_RETRY_SECONDS
    while True:
        try:
            async with _running(program, port) as run:
                on_address(await run.address())
                opened = asyncio.get_running_loop().time()
                await asyncio.wait([run.ended])
                on_address(None)
                if asyncio.get_running_loop().time() - opened > LONGEST_RETRY_SECONDS:
                    wait = FIRST_RETRY_SECONDS
                raise TunnelError(f"cloudflared stopped: {run.last_line}")
        except (TunnelError, OSError) as error:
            log.warning("the table is not shared just now", cause=str(error), trying_again_in=f"{wait:g} s")
        await asyncio.sleep(wait)
        wait = min(2 * wait, LONGEST_RETRY_SECONDS)
