# SPDX-License-Identifier: BSD-2-Clause
"""A benchmark's tables as text, and its whole report as one HTML file."""

from base64 import b64encode
from html import escape
from pathlib import Path

from tables import Row, Tables

STYLE = "body { font-family: sans-serif } td, th { padding: 2px 12px; text-align: left }"


def _cell(value: str | float | None) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)


def _lines(rows: list[Row]) -> list[list[str]]:
    return [list(rows[0]), *([_cell(value) for value in row.values()] for row in rows)]


def print_table(rows: list[Row]) -> None:
    lines = _lines(rows)
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print()
    for first, *rest in lines:
        print(first.ljust(widths[0]), *map(str.rjust, rest, widths[1:]), sep="  ")


def _table(rows: list[Row]) -> str:
    lines = [
        "<tr>" + "".join(f"<{'td' if index else 'th'}>{escape(text)}" for text in line)
        for index, line in enumerate(_lines(rows))
    ]
    return "\n".join(["<p><table>", *lines, "</table>"])


def _chart(path: Path) -> str:
    data = b64encode(path.read_bytes()).decode()
    return f'<p><img alt="{escape(path.stem)}" src="data:image/svg+xml;base64,{data}">'


def write(path: Path, title: str, results: Tables, charts: list[Path]) -> None:
    head = f"<!doctype html><meta charset=utf-8><title>{escape(title)}</title>"
    parts = [head, f"<style>{STYLE}</style><h1>{escape(title)}</h1>"]
    parts += [*map(_table, filter(None, results.values())), *map(_chart, charts)]
    path.write_text("\n".join(parts) + "\n")
