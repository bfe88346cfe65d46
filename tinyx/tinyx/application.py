# SPDX-License-Identifier: BSD-2-Clause
"""The program that an image runs, and the settings file that tells init about it."""

import re
import shlex
import signal
from dataclasses import dataclass, field

from .common import TinyxError
from .recipe import Recipe
from .tree import Tree, encode

PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
MAX_ID = 0xFFFFFFFE
# These match init's.
MAX_WORDS = 1024
MAX_GROUPS = 64
SHELL_WORDS = ("!", ".", "cd", "eval", "exec", "exit", "export", "set", "ulimit", "umask")


@dataclass
class Application:
    argv: list[str] = field(default_factory=list)
    env: dict[str, str] = field(default_factory=dict)
    user: str = ""
    workdir: str = "/"
    ready: str | int = "auto"
    stop_signal: int = signal.SIGTERM
    # Folders to make, which the user will own, with their permissions.
    folders: dict[str, int] = field(default_factory=dict)
    # Shell commands that give each guest, and each copy, its own keys.
    key_commands: str = ""

    def override(self, recipe: Recipe) -> None:
        self.env |= recipe.env
        self.user = recipe.user or self.user
        self.workdir = recipe.workdir or self.workdir
        self.ready = recipe.ready or self.ready

    def candidates(self) -> list[str]:
        """Return the paths at which init will look for the program."""
        if not self.argv:
            return []
        folders = [""] if "/" in self.argv[0] else self.env.get("PATH", PATH).split(":")
        paths = [f"{folder}/{self.argv[0]}" if folder else self.argv[0] for folder in folders]
        return [path if path.startswith("/") else f"{self.workdir}/{path}" for path in paths]


def command_words(command: str | list[str]) -> list[str]:
    """Split a plain command. One with shell syntax goes to the guest's shell, whole."""
    if isinstance(command, list):
        return command
    try:
        words = shlex.split(command)
    except ValueError as error:
        if "\n" not in command:
            raise TinyxError(f"cannot read the command {command!r}: {error}") from None
        return ["/bin/sh", "-c", command]
    if not words:
        raise TinyxError("the command is blank")
    unquoted = re.sub(r"""'[^']*'|"[^"$`\\]*\"""", "", command)
    if re.search(r"[|&;<>()$`\\*?[{#~\n]", unquoted) or "=" in words[0] or words[0] in SHELL_WORDS:
        return ["/bin/sh", "-c", command]
    return words


def signal_number(name: str) -> int:
    if re.fullmatch(r"[0-9]{1,2}", name) and 0 < int(name) <= signal.SIGRTMAX:
        return int(name)
    if offset := re.fullmatch(r"(?:SIG)?RTMIN\+([0-9]{1,2})", name):
        return signal_number(str(signal.SIGRTMIN + int(offset[1])))
    try:
        return int(signal.Signals["SIG" + name.upper().removeprefix("SIG")])
    except KeyError:
        raise TinyxError(f'unknown stop signal "{name}"') from None


@dataclass(frozen=True)
class Account:
    uid: int
    gid: int
    groups: list[int]
    home: str


def _number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,10}", text) and int(text) <= MAX_ID else None


def _rows(tree: Tree, path: str, width: int) -> list[list[str]]:
    rows = [line.split(":") for line in tree.text(path).splitlines()]
    return [row for row in rows if len(row) >= width and _number(row[2]) is not None]


def account(tree: Tree, spec: str) -> Account:
    """Look USER or USER:GROUP up in the image, each by name or number."""
    user, _, group = spec.partition(":")
    user = user or "0"
    groups = _rows(tree, "/etc/group", 4)
    row = next((r for r in _rows(tree, "/etc/passwd", 6) if user in (r[0], r[2])), None)
    uid = _number(row[2] if row else "0" if user == "root" else user)
    if uid is None:
        raise TinyxError(f'the image has no user "{user}"')
    if group:
        gid = _number(next((r[2] for r in groups if r[0] == group), group))
        if gid is None:
            raise TinyxError(f'the image has no group "{group}"')
        return Account(uid, gid, [], row[5] if row else "/")
    if not row:
        return Account(uid, 0, [], "/")
    others = [int(r[2]) for r in groups if row[0] in r[3].split(",")]
    return Account(uid, _number(row[3]) or 0, others, row[5])


def settings(application: Application, owner: Account, name: str) -> bytes:
    """Return KEY=VALUE records that end in NUL, so that no value needs quoting."""
    env = {"PATH": PATH, "HOME": owner.home} | application.env
    if max(len(application.argv), len(env)) > MAX_WORDS or len(owner.groups) > MAX_GROUPS:
        raise TinyxError(f"more than {MAX_WORDS} arguments or variables, or {MAX_GROUPS} groups")
    records = [
        f"hostname={name}",
        f"uid={owner.uid}",
        f"gid={owner.gid}",
        f"workdir={application.workdir}",
        f"ready={application.ready}",
        f"stop_signal={int(application.stop_signal)}",
        *(f"group={group}" for group in owner.groups),
        *(f"env={key}={value}" for key, value in env.items()),
        *(f"arg={word}" for word in application.argv),
    ]
    if any("\0" in record for record in records):
        raise TinyxError("the command, its environment or its folder holds a NUL")
    return b"".join(encode(record) + b"\0" for record in records)
