# SPDX-License-Identifier: BSD-2-Clause
"""What MicroPython's random lacks: sequences, and numbers of more than 32 bits."""

import urandom
from urandom import choice, random, seed, uniform  # noqa: F401


def getrandbits(count):
    bits = 0
    while count > 32:
        bits = bits << 32 | urandom.getrandbits(32)
        count -= 32
    return bits << count | urandom.getrandbits(count)


def randrange(start, stop=None, step=1):
    if stop is None:
        start, stop = 0, start
    count = -((start - stop) // step) if step else 0
    if count <= 0:
        raise ValueError("empty range")
    if count < 1 << 30:
        return start + step * urandom.randrange(count)
    width = len(bin(count)) - 2
    while (index := getrandbits(width)) >= count:
        pass
    return start + step * index


def randint(low, high):
    return randrange(low, high + 1)


def shuffle(items):
    for last in range(len(items) - 1, 0, -1):
        other = urandom.randrange(last + 1)
        items[last], items[other] = items[other], items[last]


def sample(population, k):
    size = len(population)
    if not 0 <= k <= size:
        raise ValueError("sample larger than population or is negative")
    moved, picks = {}, []
    for first in range(k):
        index = randrange(first, size)
        picks.append(population[moved.get(index, index)])
        moved[index] = moved.get(first, first)
    return picks


def gauss(mu=0.0, sigma=1.0):
    from math import cos, log, pi, sqrt

    return mu + sigma * sqrt(-2 * log(1 - random())) * cos(2 * pi * random())
