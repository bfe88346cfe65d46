# SPDX-License-Identifier: BSD-2-Clause
"""usage: sandbox_times.py CASE [SERVER]

Runs in Dom0. Time requests to a sandbox, or without one the same program in a new container.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable
from http.client import HTTPConnection

import chaos

ROUNDS = 11
PROGRAM = "import json; print(json.dumps(6 * 7))"


def measure(case: str, request: Callable[[], str]) -> None:
    """The first rounds fill the caches."""
    for index in range(-3, ROUNDS):
        time.sleep(1)  # for work left over from the last round
        start = time.monotonic_ns()
        output = request()
        elapsed = time.monotonic_ns() - start
        assert output == "42\n", output
        if index >= 0:
            print(f"request/{case} {elapsed // 1000}")


def post(port: int) -> str:
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("POST", "/", PROGRAM)
    return str(json.load(connection.getresponse())["stdout"])


def measure_server(case: str, program: str) -> None:
    command = [program, "--image", "python", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            port = int(server.stdout.readline().split(b":")[1])
            measure(case, lambda: post(port))
        finally:
            server.terminate()


def measure_run(case: str) -> None:
    host, command = chaos.Host(), ["python3", "-c", PROGRAM]
    measure(
        case,
        lambda: host.run(
            "python", command, text=True, memory=128, layer_size=64, vif=[], tenant="t"
        ).stdout,
    )


if len(sys.argv) > 2:
    measure_server(*sys.argv[1:3])
else:
    measure_run(sys.argv[1])
