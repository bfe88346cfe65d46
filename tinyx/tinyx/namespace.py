# SPDX-License-Identifier: BSD-2-Clause
"""Running the steps that need root, in namespaces of their own.

Every mount, and every process that a package's script starts, ends with the step.
"""

import functools
import os
import pickle
import subprocess
import sys
from collections.abc import Callable

from .common import HOME, TinyxError, describe

PRIVATE = ["--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]
# Packages give files to several users, so one mapped id is not enough.
AS_ROOT = ["--map-auto", "--map-root-user"]
SERVE = (
    "import sys; sys.path.insert(0, sys.argv[1]); from tinyx import namespace; namespace.serve()"
)


@functools.cache
def _prefix() -> list[str]:
    user = AS_ROOT if os.geteuid() else []
    prefix = ["setpriv", "--pdeathsig", "KILL", "unshare", *user, *PRIVATE]
    probe = subprocess.run([*prefix, "true"], capture_output=True, text=True, check=False)
    if probe.returncode:
        raise TinyxError(
            "installing packages needs root with the right to mount, or a user namespace with "
            f"uidmap installed and ranges in /etc/subuid and /etc/subgid ({probe.stderr.strip()})"
        )
    return prefix


def call[**P, T](step: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Return what `step` returns in a new process, or raise what it raises."""
    done = subprocess.run(
        [*_prefix(), sys.executable, "-P", "-c", SERVE, HOME],
        input=pickle.dumps((step, args, kwargs)),
        stdout=subprocess.PIPE,
        check=False,
    )
    if done.returncode:
        raise TinyxError(f"the installation was cut short, with status {done.returncode}")
    result: T | TinyxError = pickle.loads(done.stdout)
    if isinstance(result, TinyxError):
        raise result
    return result


def serve() -> None:
    step, args, kwargs = pickle.load(sys.stdin.buffer)
    os.umask(0o022)
    try:
        result = step(*args, **kwargs)
    except TinyxError as error:
        result = error
    except OSError as error:
        result = TinyxError(describe(error))
    except KeyboardInterrupt:
        sys.exit(130)
    pickle.dump(result, sys.stdout.buffer)
