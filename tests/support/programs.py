"""Redis and nginx, each on a free loopback port and in a folder of its own."""

import asyncio
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import redis


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(holds, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := holds()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return found


async def until(condition):
    async with asyncio.timeout(30):
        while not (found := condition()):  # noqa: ASYNC110 (it waits on another process)
            await asyncio.sleep(0.02)
    return found


def accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class RedisServer:
    """Durable unless `settings` say otherwise."""

    def __init__(self, folder, *settings):
        self.folder, self.settings, self.port = Path(folder), settings, free_port()
        self.folder.mkdir(exist_ok=True)
        self.url = f"redis://127.0.0.1:{self.port}"
        self.client = redis.Redis("127.0.0.1", self.port)

    def start(self):
        usual = f"--bind 127.0.0.1 --port {self.port} --appendonly yes --appendfsync always".split()
        command = ["redis-server", *usual, "--save", "", *map(str, self.settings)]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        assert any("eady to accept" in line for line in self.process.stdout), "Redis did not start"
        return self

    def stop(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.communicate()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


@contextmanager
def redis_cluster(folder):
    with ExitStack() as stack:
        nodes = [
            stack.enter_context(
                RedisServer(folder / str(number), "--cluster-enabled", "yes", "--cluster-port", free_port())
            )
            for number in range(3)
        ]
        addresses = [f"127.0.0.1:{node.port}" for node in nodes]
        subprocess.run(
            ["redis-cli", "--cluster", "create", *addresses, "--cluster-yes"], check=True, capture_output=True
        )
        wait_for(lambda: all(node.client.cluster("info")["cluster_state"] == "ok" for node in nodes), "the cluster")
        yield nodes[0]


@contextmanager
def nginx(folder, location):
    port = free_port()
    temporary = "".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    site = f"server {{ listen 127.0.0.1:{port}; {location} }}"
    settings = (
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{ access_log off; {temporary} {site} }}"
    )
    (folder / "nginx.conf").write_text(settings)
    program = shutil.which("nginx") or "/usr/sbin/nginx"
    with subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"]) as process:
        try:
            wait_for(lambda: accepts(port), "nginx")
            yield port
        finally:
            process.kill()
