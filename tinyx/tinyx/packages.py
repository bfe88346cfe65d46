# SPDX-License-Identifier: BSD-2-Clause
"""Debian's package data: what is installed, and what a set of packages depends on."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from .common import TinyxError
from .disk import Disk
from .tree import resolve

DATABASE = "/var/lib/dpkg"


@dataclass
class Package:
    name: str
    source: str = ""
    section: str = ""
    depends: list[list[str]] = field(default_factory=list)  # Each is a list of alternatives.
    provides: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)

    @property
    def is_library(self) -> bool:
        return self.section in ("libs", "oldlibs")


def _relations(text: str) -> list[list[str]]:
    groups = [group.split("|") for group in text.split(",") if group.strip()]
    return [[re.split(r"[ :(]", choice.strip())[0] for choice in group] for group in groups]


def installed(root: Disk) -> dict[str, Package]:
    packages = {}
    for stanza in root.text(f"{DATABASE}/status").split("\n\n"):
        fields = dict(re.findall(r"^([\w-]+): *(.*)$", stanza, re.MULTILINE))
        if not fields.get("Status", "").endswith(" installed"):
            continue
        name = fields["Package"]
        lists = (root.text(f"{DATABASE}/info/{name}{arch}.list") for arch in ("", ":amd64"))
        packages[name] = Package(
            name=name,
            source=fields.get("Source", name).split()[0],
            section=fields.get("Section", ""),
            depends=_relations(f"{fields.get('Pre-Depends', '')},{fields.get('Depends', '')}"),
            provides=[group[0] for group in _relations(fields.get("Provides", ""))],
            files=[resolve(root, path, follow=False) for path in "".join(lists).splitlines()],
        )
    return packages


def _providers(packages: Mapping[str, Package], name: str) -> list[Package]:
    if name in packages:
        return [packages[name]]
    return [package for package in packages.values() if name in package.provides]


def find(packages: Mapping[str, Package], name: str) -> Package:
    if providers := _providers(packages, name):
        return providers[0]
    raise TinyxError(f'unknown package "{name}"')


def closure(
    packages: Mapping[str, Package], wanted: Iterable[Package], blacklist: Collection[str]
) -> list[Package]:
    """Return `wanted` and all that they depend on, short of the blacklist and what is behind it."""
    kept = {package.name: package for package in wanted}
    pending = list(kept.values())
    while pending:
        for group in pending.pop().depends:
            choices = [package for name in group for package in _providers(packages, name)]
            if not choices or any(package.name in kept for package in choices):
                continue
            if choices[0].name not in blacklist:
                kept[choices[0].name] = choices[0]
                pending.append(choices[0])
    return list(kept.values())
