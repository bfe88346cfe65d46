# SPDX-License-Identifier: BSD-2-Clause
"""MicroPython's re with counted repeats and findall. What it would misread is refused."""

import ure

error = ValueError
_COUNT = ure.compile(r"{(\d*)(,?)(\d*)}")
_cache = {}


def _tokens(pattern):
    at = 0
    while at < len(pattern):
        end = at + 1
        if pattern[at] == "\\":
            end += 1
            if pattern[at + 1 : end] in "AbBZ123456789":
                raise error(f"{pattern[at:end]} is not supported in a regex")
        elif pattern[at] == "[":
            while end < len(pattern) and pattern[end] != "]":
                end += 2 if pattern[end] == "\\" else 1
            end += 1
        elif pattern.startswith("(?", at):
            end += 2
            if pattern[at:end] != "(?:":
                raise error(f"{pattern[at:end]} is not supported in a regex")
        elif pattern[at] == "{" and (count := _COUNT.match(pattern[at:])):
            end = at + count.end()
        yield pattern[at:end]
        at = end


def _repeat(atom, count):
    least, comma, most = _COUNT.match(count).groups()
    least = int(least or 0)
    spare = int(most) - least if most else 0
    if spare < 0 or "(" in atom:
        raise error(f"this use of {count} is not supported in a regex")
    return atom * least + (atom + ["*"] if comma and not most else (atom + ["?"]) * spare)


def _translate(pattern):
    out, starts, last = [], [], None
    for token in _tokens(pattern):
        if token[0] == "{" and len(token) > 2 and last is not None:
            out[last:], last = _repeat(out[last:], token), None
            continue
        if token[0] == "(":
            starts.append(len(out))
        last = starts.pop() if token == ")" and starts else len(out)
        for letter, control in ("n\n", "r\r", "t\t"):
            token = "\\\\".join(p.replace("\\" + letter, control) for p in token.split("\\\\"))
        out.append(token)
    return "".join(out)


class Pattern:
    def __init__(self, pattern):
        self.pattern = pattern
        self._plain = _translate(pattern) if isinstance(pattern, str) else pattern
        self._regex = regex = ure.compile(self._plain)
        self.match, self.search, self.split = regex.match, regex.search, regex.split

    def fullmatch(self, text):
        start, end = ("(?:", ")$") if isinstance(self._plain, str) else (b"(?:", b")$")
        return ure.match(start + self._plain + end, text)

    def sub(self, replacement, text, count=0):
        return self._regex.sub(replacement, text, count)

    def findall(self, text):
        found = []

        def note(match):
            groups = tuple(group or text[:0] for group in match.groups())
            found.append(groups if len(groups) > 1 else match.group(len(groups)) or text[:0])
            return text[:0]

        self.sub(note, text)
        return found


def compile(pattern):
    if isinstance(pattern, Pattern):
        return pattern
    if pattern not in _cache:
        if len(_cache) >= 64:
            _cache.clear()
        _cache[pattern] = Pattern(pattern)
    return _cache[pattern]


def match(pattern, text):
    return compile(pattern).match(text)


def fullmatch(pattern, text):
    return compile(pattern).fullmatch(text)


def search(pattern, text):
    return compile(pattern).search(text)


def findall(pattern, text):
    return compile(pattern).findall(text)


def split(pattern, text, maxsplit=0):
    return compile(pattern).split(text, maxsplit)


def sub(pattern, replacement, text, count=0):
    return compile(pattern).sub(replacement, text, count)


def escape(text):
    return "".join("\\" + c if c in "\\.^$*+?{}[]|()-" else c for c in text)
