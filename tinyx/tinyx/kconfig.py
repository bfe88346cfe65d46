# SPDX-License-Identifier: BSD-2-Clause
"""Kernel configs, as a value for each option. "n" stands for "is not set"."""

import re
from collections.abc import Iterable, Mapping

from .common import TinyxError

LINE = re.compile(r"^(?:CONFIG_(\w+)=(.*)|# CONFIG_(\w+) is not set)$", re.MULTILINE)


def parse(text: str) -> dict[str, str]:
    return {name or unset: value or "n" for name, value, unset in LINE.findall(text)}


def render(config: Mapping[str, str]) -> str:
    return "".join(
        f"# CONFIG_{name} is not set\n" if value == "n" else f"CONFIG_{name}={value}\n"
        for name, value in config.items()
    )


def option_name(word: str) -> str:
    if not re.fullmatch(r"\w+", word, re.ASCII):
        raise TinyxError(f'"{word}" is not the name of a kernel option')
    return word.removeprefix("CONFIG_")


def settings(words: Iterable[str]) -> dict[str, str]:
    """Read the user's options, each as NAME=VALUE, or NAME for NAME=y."""
    config = {}
    for word in words:
        name, equals, value = word.partition("=")
        if equals and not re.fullmatch(r'[yn]|-?\d+|0x[0-9a-fA-F]+|"[ !#-\[\]-~]*"', value):
            raise TinyxError(f'kernel option "{word}": the value is not y, n, a number or a string')
        config[option_name(name)] = value or "y"
    return config


def unmet(wanted: Mapping[str, str], config: Mapping[str, str]) -> list[str]:
    return [name for name, value in wanted.items() if config.get(name, "n") != value]
