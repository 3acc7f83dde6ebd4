"""A stand-in for `cloudflared tunnel`, on the loopback. No test opens a real tunnel.

It follows the real program's flags, its status server (/ready, /quicktunnel) and its order of events. A file named
`plan` beside the executable has a word for each run: `works`, `refuses`, `hangs`, `babbles` (gives no hostname) or
`deaf` (to SIGTERM). Each run adds a line of JSON to `runs`. In place of Cloudflare's edge, tests connect to the run's
`url` with the header that it adds.
"""

import argparse
import json
import os
import signal
import sys
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

SECONDS_TO_CONNECT = 0.3


def install(folder, *plan):
    program = folder / "cloudflared"
    program.write_text(f"#!{sys.executable} -IS\n{Path(__file__).read_text()}")
    program.chmod(0o755)
    (folder / "plan").write_text(" ".join(plan))
    (folder / "runs").touch()
    return program


def runs(folder):
    return [json.loads(line) for line in (folder / "runs").read_text().splitlines()]


def main():
    parser, folder = argparse.ArgumentParser(), Path(sys.argv[0]).parent
    parser.add_argument("command", choices=["tunnel"])
    for flag in ("--config", "--url", "--metrics", "--grace-period"):
        parser.add_argument(flag)
    parser.add_argument("--protocol", choices=["auto", "quic", "http2"])
    args, plan, number = parser.parse_args(), (folder / "plan").read_text().split(), len(runs(folder))
    fate, hostname, started = plan[min(number, len(plan) - 1)], f"run-{number}.tunnel.test", time.monotonic()
    if fate == "deaf":
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
    run = {"pid": os.getpid(), "url": args.url, "config": Path(args.config).read_text(), "environment": [*os.environ]}
    with (folder / "runs").open("a") as file:
        print(json.dumps(run), file=file)
    print("INF Requesting new quick Tunnel...", file=sys.stderr, flush=True)
    if fate == "refuses":
        sys.exit("failed to unmarshal quick Tunnel: 429 Too Many Requests")
    print(f"INF |  https://{hostname}  |", file=sys.stderr, flush=True)

    class Status(BaseHTTPRequestHandler):
        def do_GET(self):
            ready = fate != "hangs" and time.monotonic() - started > SECONDS_TO_CONNECT
            self.send_response(503 if self.path == "/ready" and not ready else 200)
            self.end_headers()
            names_it = self.path == "/quicktunnel" and fate != "babbles"
            self.wfile.write(json.dumps({"hostname": hostname} if names_it else {}).encode())

        def log_message(self, *_):
            pass

    host, port = args.metrics.split(":")
    HTTPServer((host, int(port)), Status).serve_forever()


if __name__ == "__main__":
    main()
