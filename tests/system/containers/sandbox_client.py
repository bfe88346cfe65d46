# SPDX-License-Identifier: BSD-2-Clause
"""usage: sandbox_client.py PORT

Send a sandbox 200 requests, 20 at a time. It would be wrong if one saw another's traces, reached a
network, got another's answer, or escaped its limits.
"""

import json
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection

import chaos

REQUESTS, AT_A_TIME = 200, 20
PLAIN = """
import os, random, sys
assert not os.path.exists("/trace") and not hasattr(sys, "trace")
sys.trace = open("/trace", "w")
print({number} ** 2)
print(random.getrandbits(64), file=sys.stderr)
"""
SPECIAL = {
    25: ("while True: pass", {"status": 124, "cause": "timed-out"}),
    60: (
        "hoard = []\nwhile True: hoard.append(b'x' * 2**20)",
        {"status": 137, "cause": "out-of-memory"},
    ),
    90: ("print('a', end=''); raise SystemExit(7)", {"status": 7, "stdout": "a"}),
    110: ("import os; print(os.listdir('/sys/class/net'))", {"stdout": "['lo']\n"}),
    130: ("import os; os.write(1, b'\\xffa')", {"stdout": "\ufffda"}),
    150: ("while True: print('y' * 65535)", {"status": 141, "stdout": ("y" * 65535 + "\n") * 16}),
    170: ("1 / 0", {"status": 1, "cause": "exited"}),
}


def ask(number):
    plain = PLAIN.format(number=number), {"status": 0, "stdout": f"{number**2}\n"}
    program, wanted = SPECIAL.get(number, plain)
    connection = HTTPConnection("127.0.0.1", int(sys.argv[1]), timeout=300)
    connection.request("POST", "/", program)
    response = connection.getresponse()
    body = response.read()
    assert response.status == 200, (number, body)
    answer = json.loads(body)
    assert {key: answer[key] for key in wanted} == wanted, (number, str(answer)[:500])
    return answer


def count(events, counts):
    alive = set()
    for event in events:
        if event.name.startswith("sandbox-"):
            (alive.discard if event.kind == "destroyed" else alive.add)(event.name)
            counts.append(len(alive))


counts = []
with chaos.Host().events() as events, ThreadPoolExecutor(AT_A_TIME) as pool:
    threading.Thread(target=count, args=[events, counts]).start()
    answers = list(pool.map(ask, range(REQUESTS)))
assert "ZeroDivisionError" in answers[170]["stderr"]
numbers = {answer["stderr"] for index, answer in enumerate(answers) if index not in SPECIAL}
assert len(numbers) == REQUESTS - len(SPECIAL)
assert 1 < max(counts) <= AT_A_TIME
print(f"{len(answers)} requests, {AT_A_TIME} at a time, in up to {max(counts)} guests at once")
