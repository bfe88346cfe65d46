# SPDX-License-Identifier: BSD-2-Clause
"""What the user asks for, from a TOML file or from the command line."""

import difflib
import re
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import kconfig
from .common import TinyxError

PLATFORMS = ("xen", "kvm")
READY_MODES = ("auto", "listen", "start")
COMPRESSIONS = ("lz4", "zstd", "none")
NUMBERS = ("ready", "memory", "vcpus")  # They may be in quotes, as in an xl.cfg file.
MAX_RECIPE_BYTES = 1 << 20


@dataclass
class Recipe:
    """tinyx(1) explains the fields. None leaves the choice to tinyx."""

    name: str | None = None
    platform: str = "xen"
    packages: list[str] = field(default_factory=list)
    oci: Path | None = None
    run: str | list[str] | None = None
    user: str | None = None
    workdir: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    ready: str | int | None = None
    blacklist: list[str] = field(default_factory=list)
    whitelist: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    files: dict[str, Path] = field(default_factory=dict)
    memory: int | None = None
    vcpus: int = 1
    compression: str = "lz4"
    kernel: Path | None = None
    modules: list[Path] = field(default_factory=list)
    kernel_options: list[str] = field(default_factory=list)
    kernel_without: list[str] = field(default_factory=list)


def _text(value: object) -> bool:
    return isinstance(value, str) and "\0" not in value


def _word(value: object) -> bool:
    return _text(value) and value != ""


def _absolute(value: object) -> bool:
    return _text(value) and str(value).startswith("/")


def _matching(pattern: str) -> Callable[[object], bool]:
    return lambda value: isinstance(value, str) and bool(re.fullmatch(pattern, value, re.ASCII))


def _list_of(item: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, list) and all(map(item, value))


def _table(
    key: Callable[[object], bool], item: Callable[[object], bool]
) -> Callable[[object], bool]:
    return lambda v: isinstance(v, dict) and all(map(key, v)) and all(map(item, v.values()))


def _up_to(most: int) -> Callable[[object], bool]:
    return lambda value: type(value) is int and 1 <= value <= most


# apt takes a last "-" as an order to remove the package.
PACKAGES = (_list_of(_matching(r"[a-z0-9][a-z0-9+.-]*[a-z0-9+]")), "names of Debian packages")
PATTERNS = (_list_of(_absolute), "a list of patterns that start with /")
NAME = r"(?!\d+$|Domain-0$)[A-Za-z0-9][\w.+-]{0,62}"
KEYS: dict[str, tuple[Callable[[object], bool], str]] = {
    "name": (_matching(NAME), "up to 63 letters, digits and . _ + -, and not a number"),
    "platform": (PLATFORMS.__contains__, " or ".join(PLATFORMS)),
    "packages": PACKAGES,
    "oci": (_word, "a path"),
    "run": (lambda v: _word(v) or _list_of(_text)(v), "a command, or a list of its words"),
    "user": (_word, "USER or USER:GROUP, as a string"),
    "workdir": (_absolute, "a path that starts with /"),
    "env": (_table(_matching("[^=\0]+"), _text), "a table of names and strings"),
    "ready": (lambda v: v in READY_MODES or _up_to(65535)(v), "auto, listen, start or a port"),
    "blacklist": PACKAGES,
    "whitelist": PACKAGES,
    "exclude": PATTERNS,
    "keep": PATTERNS,
    "files": (_table(_absolute, _word), "a table from absolute paths in the image to your files"),
    "memory": (_up_to(1 << 24), "a number of MiB"),
    "vcpus": (_up_to(64), "a number from 1 to 64"),
    "compression": (COMPRESSIONS.__contains__, "one of " + ", ".join(COMPRESSIONS)),
    "kernel": (_word, "a path"),
    "modules": (_list_of(_word), "a list of paths"),
    "kernel_options": (_list_of(_word), "a list of NAME or NAME=VALUE"),
    "kernel_without": (_list_of(_word), "a list of kernel options"),
}


def apply(recipe: Recipe, settings: Mapping[str, Any], base: Path) -> None:
    """Add settings whose paths start at `base`. Lists and tables grow; the rest is replaced."""
    for key, value in settings.items():
        if key not in KEYS:
            close = difflib.get_close_matches(key, KEYS, 1)
            hint = f' (did you mean "{close[0]}"?)' if close else ""
            raise TinyxError(f'unknown key "{key}"{hint}')
        valid, expected = KEYS[key]
        if key in NUMBERS and _matching(r"\d{1,9}")(value):
            value = int(value)
        if not valid(value):
            raise TinyxError(f"{key} must be {expected}, not {value!r}")
        if key in ("oci", "kernel"):
            value = base / value
        elif key == "modules":
            value = [base / path for path in value]
        elif key == "files":
            value = {target: base / source for target, source in value.items()}
        if isinstance(value, dict):
            value = getattr(recipe, key) | value
        elif isinstance(value, list) and key != "run":
            value = getattr(recipe, key) + value
        setattr(recipe, key, value)


def load(path: Path) -> Recipe:
    recipe = Recipe()
    with path.open("rb") as file:
        content = file.read(MAX_RECIPE_BYTES + 1)
    try:
        if len(content) > MAX_RECIPE_BYTES:
            raise TinyxError("a recipe may take 1 MiB at most")
        apply(recipe, tomllib.loads(content.decode("utf-8-sig")), path.parent)
    except (TinyxError, ValueError, RecursionError) as error:
        raise TinyxError(f"{path}: {error}") from None
    return recipe


def check(recipe: Recipe) -> None:
    """Refuse settings that do not go together, before any slow work."""
    if recipe.oci and (recipe.packages or recipe.whitelist or recipe.blacklist):
        raise TinyxError("an image is made from packages or from an OCI archive, not from both")
    if not recipe.oci and not recipe.packages and recipe.run is None:
        raise TinyxError("name a package, a recipe, an archive (--oci) or a command (--run)")
    if both := set(recipe.blacklist) & {*recipe.packages, *recipe.whitelist}:
        raise TinyxError(f"{min(both)} is both asked for and on the blacklist")
    if recipe.kernel and (recipe.kernel_options or recipe.kernel_without):
        raise TinyxError("kernel options cannot change a ready-made kernel")
    if recipe.modules and not recipe.kernel:
        raise TinyxError("modules are for a ready-made kernel: tinyx's own loads none")
    kconfig.settings(recipe.kernel_options)
    recipe.kernel_without = list(map(kconfig.option_name, recipe.kernel_without))
    for path in filter(None, [recipe.oci, recipe.kernel, *recipe.modules, *recipe.files.values()]):
        path.stat()
