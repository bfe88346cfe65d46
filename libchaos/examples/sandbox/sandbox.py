#!/usr/bin/env python3
# SPDX-License-Identifier: BSD-2-Clause
"""Run each Python program that is POSTed in a virtual machine of its own, with no network."""

import argparse
import json
import signal
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import chaos

INTERPRETER = Path(__file__).with_name("interpreter.py").read_text()
HAND_OVER = "exec 3<&0 4>&1 5>&2; echo $$ >/tmp/request; read status </tmp/status; exit $status"
BYTES_MAX = 1 << 20  # of a program, and of each of its outputs

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--image", default="python:3.13-slim")
parser.add_argument("--port", type=int, default=8000)
parser.add_argument("--memory", type=int, default=128, help="MiB for each request")
parser.add_argument("--timeout", type=int, default=5, help="seconds for each request")
parser.add_argument("--jobs", type=int, default=20, help="requests at a time")
options = parser.parse_args()
turns = threading.Semaphore(options.jobs)


def evaluate(warm: chaos.Guest, program: bytes) -> dict[str, object]:
    # The host powers the child off at its timeout, whatever becomes of this process.
    child = warm.fork(f"sandbox-{uuid.uuid4().hex}", log=False, timeout=options.timeout)
    with child:
        done = child.exec(["sh", "-c", HAND_OVER], input=program, text=True, output_limit=BYTES_MAX)
    return dict(status=done.returncode, cause=done.cause, stdout=done.stdout, stderr=done.stderr)


class Server(ThreadingHTTPServer):
    daemon_threads = False  # so that closing it waits for the requests
    request_queue_size = 128
    warm: chaos.Guest


class Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > BYTES_MAX:
            return self.send_error(413, explain=f"Send a program of at most {BYTES_MAX} bytes")
        program = self.rfile.read(int(length))
        try:
            with turns:
                answer = json.dumps(evaluate(self.server.warm, program)) + "\n"
        except chaos.Error as error:
            return self.send_error(503, explain=str(error))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(answer.encode())

    def log_request(self, *_: object, **__: object) -> None:
        """Log only errors."""


def serve(host: chaos.Host) -> None:
    # With a tenant, each child shares the memory that it does not write to.
    with host.start(
        options.image,
        ["python3", "-c", INTERPRETER],
        stdout=chaos.PIPE,
        memory=options.memory,
        layer_size=64,
        vif=[],
        tenant="sandbox",
    ) as interpreter:
        if not interpreter.stdout or not interpreter.stdout.readline():
            raise SystemExit("sandbox: the interpreter did not start")
        interpreter.guest.wait_ready()
        with Server(("127.0.0.1", options.port), Handler) as server:
            server.warm = interpreter.guest
            print(f"listening on 127.0.0.1:{server.server_port}", flush=True)
            server.serve_forever()


signal.signal(signal.SIGTERM, signal.default_int_handler)
try:
    serve(chaos.Host())
except KeyboardInterrupt:
    pass
except (chaos.Error, OSError) as error:
    raise SystemExit(f"sandbox: {error}") from None
