# SPDX-License-Identifier: BSD-2-Clause
"""Runs in minipython, from an archive and with no vif. A wrong result is an uncaught exception."""

import array
import asyncio
import binascii
import cmath
import collections
import errno
import gc
import hashlib
import heapq
import io
import json
import math
import os
import random
import re
import socket
import struct
import sys
import time

import shapes


def same(got, wanted):
    assert got == wanted, f"got {got}, wanted {wanted}"


def raises(kind, function, *arguments):
    try:
        function(*arguments)
    except kind as error:
        return error
    raise AssertionError(f"{function} raised nothing")


def numbers():
    same(str(math.factorial(30)), "265252859812191058636308480000000")
    same(pow(3, 2**200, 10**9 + 7), pow(3, 2**200 % (10**9 + 6), 10**9 + 7))
    same(f"{math.sqrt(2):.12f} {math.exp(1):.12f}", "1.414213562373 2.718281828459")
    same(f"{math.sin(1):.12f} {math.gamma(0.5) ** 2:.12f}", "0.841470984808 3.141592653590")
    same((math.log2(2**29), round(2.5), -7 // 2, 1e308 * 10), (29, 2, -4, math.inf))
    same(f"{1.23456 % 0.7:.12f}", "0.534560000000")
    assert abs(cmath.exp(1j * math.pi) + 1) < 1e-12


def data():
    same(json.loads(json.dumps({"a": [1, 2.5, None, "ü"]})), {"a": [1, 2.5, None, "ü"]})
    same(struct.pack(">Hd", 258, 1.5), b"\x01\x02?\xf8\0\0\0\0\0\0")
    same(binascii.b2a_base64(b"chaos"), b"Y2hhb3M=\n")
    same(binascii.crc32(b"123456789"), 0xCBF43926)
    same(hashlib.sha256(b"abc").hexdigest()[:32], "ba7816bf8f01cfea414140de5dae2223")
    same(io.StringIO("one\ntwo").readline(), "one\n")
    same(sum(array.array("i", range(5))), 10)
    heap = [3, 1, 2]
    heapq.heapify(heap)
    same(heapq.heappop(heap), 1)


def patterns():
    same(re.match(r"(\w+)@(\w+)", "me@here").groups(), ("me", "here"))
    same(re.findall(r"\d{2,3}", "1 22 4444"), ["22", "444"])
    same(re.findall(r"(\w)=(?:ab){2}(\d?)", "x=abab1 y=ab z=abab"), [("x", "1"), ("z", "")])
    same(re.sub(r"[\t ]+", "_", "a \tb"), "a_b")
    same(re.split(re.escape("."), "a.b"), ["a", "b"])
    assert re.fullmatch("a|ab", "ab") and not re.fullmatch("a{1,}", "aab")
    raises(re.error, re.compile, r"\bword")
    raises(re.error, re.compile, "(a){2}")


def containers():
    same(collections.Counter("abracadabra").most_common(1), [("a", 5)])
    groups = collections.defaultdict(list)
    groups[1].append(2)
    same(
        (list(groups.items()), list(groups), 2 in groups, len(groups)), ([(1, [2])], [1], False, 1)
    )
    queue = collections.deque(range(5), 4)
    queue.rotate()
    same((list(queue), queue[1], queue.popleft(), queue.pop()), ([4, 1, 2, 3], 1, 4, 3))
    same(collections.namedtuple("Point", "x y")(1, 2).y, 2)
    same(list(collections.OrderedDict([(2, 0), (1, 0)])), [2, 1])


def chance():
    random.seed(1)
    first, cards = random.getrandbits(100), list(range(50))
    random.shuffle(cards)
    random.seed(1)
    assert random.getrandbits(100) == first > 2**64
    assert cards != sorted(cards) == sorted(random.sample(range(50), 50))
    same({random.randrange(10, 0, -4) for _ in range(200)}, {10, 6, 2})
    assert 2**32 < random.randint(0, 10**30) <= 10**30
    assert os.urandom(16) != os.urandom(16)


async def nap():
    await asyncio.sleep(0.01)
    return "rested"


def clocks():
    same(tuple(time.gmtime(951827696)), (2000, 2, 29, 12, 34, 56, 1, 60, 0))
    same(time.mktime(time.gmtime(4102444799)), 4102444799)
    assert time.time() >= int(sys.argv[1])
    before = time.monotonic()
    same(asyncio.run(asyncio.wait_for(nap(), 60)), "rested")
    time.sleep(0.01)
    assert time.monotonic() - before >= 0.019


def files():
    same(shapes.area(3), 9)
    same((os.listdir(), __name__), (["main.py", "shapes"], "__main__"))
    with open("shapes/square.py") as file:
        same(file.readlines()[1], "def area(side):\n")
    with open("/shapes/square.py", "rb") as file:
        same((file.seek(-5, 2) == file.tell(), file.read()), (True, b"side\n"))
    same(raises(OSError, open, "shape").errno, errno.ENOENT)
    same(raises(OSError, open, "main.py", "w").errno, errno.EROFS)
    same(raises(OSError, socket.socket).errno, errno.ENETDOWN)
    raises(EOFError, input)


def nested(wrap):
    value = ()
    for _ in range(20000):
        value = wrap(value)
    return value


def depth():
    def descend(n):
        return n and 1 + descend(n - 1)

    class Loop:
        pass

    same(descend(1000), 1000)
    raises(RecursionError, descend, -1)
    # MicroPython does not check its stack in any of these.
    raises(RecursionError, hash, nested(lambda inner: (inner,)))
    raises(RecursionError, lambda: nested(lambda inner: (inner,)) == nested(lambda inner: (inner,)))
    raises(RecursionError, eval, "-" * 20000 + "x")
    Loop.__call__ = Loop()
    raises(RecursionError, Loop())


def memory():
    def fill():
        kept = []
        while True:
            kept.append(bytearray(100000))

    gc.collect()
    assert gc.mem_free() > 4 << 20
    raises(MemoryError, fill)
    raises(MemoryError, bytearray, 1 << 40)
    same(sum(len(bytes(100000)) for _ in range(200)), 20000000)


for check in numbers, data, patterns, containers, chance, clocks, files, memory, depth:
    check()
print("all is well", end="")
sys.exit(42)
