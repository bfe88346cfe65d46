# SPDX-License-Identifier: BSD-2-Clause
"""Finding the obvious command of a package, from its systemd unit or its one program."""

import fnmatch
import os
import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence

from .application import Application, signal_number
from .common import TinyxError, say
from .disk import Disk
from .packages import Package

UNIT = re.compile(r"/usr/lib/systemd/system/[^/@]+\.service")
PROGRAM = re.compile(r"/usr/(s?bin|games)/[^/]+")
VARIABLE = re.compile(r"\$\{(?P<name>\w+)\}")
FOLDERS = {"Runtime": "/run", "State": "/var/lib", "Cache": "/var/cache", "Logs": "/var/log"}


def _service(text: str) -> dict[str, list[str]]:
    values: dict[str, list[str]] = defaultdict(list)
    section = ""
    for line in map(str.strip, text.replace("\\\n", " ").splitlines()):
        key, equals, value = line.partition("=")
        if line.startswith("["):
            section = line
        elif section == "[Service]" and equals and not line.startswith(("#", ";")):
            key, value = key.strip(), value.strip()
            values[key] = [*values[key], value] if value else []
    return values


def _environment(root: Disk, service: Mapping[str, list[str]]) -> dict[str, str]:
    words = [word for line in service["Environment"] for word in shlex.split(line)]
    for path in service["EnvironmentFile"]:
        for line in root.text(path.removeprefix("-")).splitlines():
            if re.match(r"\w+=", line):
                words.append(" ".join(shlex.split(line, comments=True)))
    return {name: value for name, _, value in (word.partition("=") for word in words)}


def _expand(line: str, env: Mapping[str, str]) -> list[str]:
    if re.search(r"%[A-Za-z]|\$\$", line.replace("%%", "")) or line.startswith("@"):
        raise ValueError("its command needs systemd")

    def value(found: re.Match[str]) -> str:
        return env.get(found["name"], "")

    argv = []
    for word in shlex.split(line.lstrip("-:+!").replace("%%", "%")):
        if re.fullmatch(r"\$\w+", word):
            argv += shlex.split(env.get(word[1:], ""))
        else:
            argv.append(VARIABLE.sub(value, word))
    return argv


def from_unit(root: Disk, path: str) -> Application:
    service = _service(root.text(path))

    def last(key: str, default: str = "") -> str:
        return service[key][-1] if service[key] else default

    try:
        if len(service["ExecStart"]) != 1 or last("Type") == "oneshot":
            raise ValueError("it starts no one lasting program")
        env = _environment(root, service)
        application = Application(_expand(last("ExecStart"), env), env)
        for kind, base in FOLDERS.items():
            for name in " ".join(service[f"{kind}Directory"]).split():
                application.folders[f"{base}/{name}"] = int(last(f"{kind}DirectoryMode", "755"), 8)
    except ValueError as error:
        raise TinyxError(f"cannot use {path}, as {error}: give --run COMMAND") from None
    application.user = last("User") + (f":{last('Group')}" if last("Group") else "")
    if (workdir := last("WorkingDirectory").removeprefix("-")).startswith("/"):
        application.workdir = workdir
    application.stop_signal = signal_number(last("KillSignal", "TERM"))
    return application


def _pick(paths: Sequence[str], names: Sequence[str]) -> str | None:
    """Return the only path, or the only one that is named after a package."""
    named = [p for p in paths if os.path.basename(p).removesuffix(".service") in names]
    return next((group[0] for group in (named, paths) if len(group) == 1), None)


def obvious(root: Disk, named: Sequence[Package], kept: Sequence[Package]) -> Application:
    names = [package.name for package in named]
    # A server's unit is often in a "-common" package from the same source.
    family = [package for package in kept if package.source in {p.source for p in named}]
    units: list[str] = []
    for group in named, family:
        units = units or [path for p in group for path in p.files if UNIT.fullmatch(path)]
    # A unit that only prepares for another, as by making its keys, is no candidate.
    units = [u for u in units if _service(root.text(u))["Type"][-1:] != ["oneshot"]] or units
    programs = [path for package in named for path in package.files if PROGRAM.fullmatch(path)]
    if unit := _pick(units, names):
        application = from_unit(root, unit)
        say(f"the command, from {os.path.basename(unit)}: {shlex.join(application.argv)}")
        return application
    if not units and (program := _pick(programs, names)):
        say(f"the command: {program}")
        return Application([program])
    choices = ", ".join(map(os.path.basename, programs[:12]))
    hint = f" (programs there: {choices})" if choices else ""
    raise TinyxError(f"no obvious command in {', '.join(names)}: give --run COMMAND{hint}")


def boot_folders(root: Disk, kept: Sequence[Package]) -> list[tuple[str, int, str]]:
    """Return the path, permissions and owner of each folder that tmpfiles.d would make."""
    found = []
    for path in fnmatch.filter([f for p in kept for f in p.files], "/usr/lib/tmpfiles.d/*.conf"):
        for line in root.text(path).splitlines():
            kind, name, mode, user, group = [*line.split(), *"-----"][:5]
            if kind in ("d", "D") and re.fullmatch(r"/[^%]+", name):
                permissions = int(mode, 8) if re.fullmatch("[0-7]{3,4}", mode) else 0o755
                found.append((name, permissions, f"{user.strip('-')}:{group.strip('-')}"))
    return found
