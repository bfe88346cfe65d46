# SPDX-License-Identifier: BSD-2-Clause
"""The guest's side of both sandboxes: a Python that has started, and waits for one program.

A shell in each child names itself in /tmp/request. The program is that shell's descriptor 3, writes
to its 4 and 5, and leaves its status in /tmp/status.
"""

# Import here whatever the programs should find loaded.
import json  # noqa: F401
import os
import random
import signal
import sys
import traceback


def run() -> None:
    print("warm", flush=True)
    with open("/tmp/request") as request:
        shell = request.readline().strip()
    for fd in 0, 1, 2:
        os.dup2(os.open(f"/proc/{shell}/fd/{fd + 3}", os.O_WRONLY if fd else os.O_RDONLY), fd)
    # Every child starts with the same state.
    random.seed()
    status = 0
    try:
        exec(compile(sys.stdin.buffer.read(), "<request>", "exec"), {"__name__": "__main__"})
    except SystemExit:
        raise
    except BaseException:
        traceback.print_exc()
        status = 1
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


os.mkfifo("/tmp/request")
os.mkfifo("/tmp/status")
if not os.fork():
    run()
code = os.waitstatus_to_exitcode(os.wait()[1])
with open("/tmp/status", "w") as file:
    print(code if code >= 0 else 128 - code, file=file)
# The guest would end with this process, before the shell has.
signal.pause()
