# SPDX-License-Identifier: BSD-2-Clause
"""What MicroPython's collections lacks."""

from ucollections import OrderedDict, namedtuple  # noqa: F401


class defaultdict(dict):
    def __init__(self, default_factory=None, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.default_factory = default_factory

    def __contains__(self, key):
        return self.get(key, _ABSENT) is not _ABSENT

    def __getitem__(self, key):
        value = self.get(key, _ABSENT)
        return self.__missing__(key) if value is _ABSENT else value

    def __missing__(self, key):
        if self.default_factory is None:
            raise KeyError(key)
        value = self[key] = self.default_factory()
        return value

    def __iter__(self):
        return iter(self.keys())


_ABSENT = object()


class Counter(defaultdict):
    def __init__(self, items=(), **kwargs):
        super().__init__()
        self.update(items)
        self.update(kwargs)

    def __missing__(self, key):
        return 0

    def update(self, items):
        pairs = items.items() if isinstance(items, dict) else ((item, 1) for item in items)
        for item, count in pairs:
            self[item] = self.get(item, 0) + count

    def most_common(self, n=None):
        return sorted(self.items(), key=lambda pair: -pair[1])[:n]

    def total(self):
        return sum(self.values())


class deque:
    """Two stacks, back to back. MicroPython's own needs a maxlen, and allocates all of it."""

    def __init__(self, items=(), maxlen=None):
        self.maxlen = maxlen
        self.clear()
        self.extend(items)

    def clear(self):
        self._left, self._right = [], []

    def append(self, item):
        self._right.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.popleft()

    def appendleft(self, item):
        self._left.append(item)
        if self.maxlen is not None and len(self) > self.maxlen:
            self.pop()

    def extend(self, items):
        for item in list(items) if items is self else items:
            self.append(item)

    def pop(self):
        return _take(self._right, self._left)

    def popleft(self):
        return _take(self._left, self._right)

    def rotate(self, n=1):
        for _ in range(n % len(self) if self else 0):
            self.appendleft(self.pop())

    def __len__(self):
        return len(self._left) + len(self._right)

    def __iter__(self):
        yield from reversed(self._left)
        yield from self._right

    def __getitem__(self, index):
        if not -len(self) <= index < len(self):
            raise IndexError("deque index out of range")
        index = index % len(self) - len(self._left)
        return self._right[index] if index >= 0 else self._left[-index - 1]

    def __repr__(self):
        return f"deque({list(self)})"


def _take(near, far):
    if not near:
        if not far:
            raise IndexError("pop from an empty deque")
        half = (len(far) + 1) // 2
        near.extend(reversed(far[:half]))
        del far[:half]
    return near.pop()
