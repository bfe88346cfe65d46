# SPDX-License-Identifier: BSD-2-Clause
"""Leave input unread on port 7. For each caller of port 8, say what has become of it."""

import random
import socket
import sys


def bound(kind, port):
    sock = socket.socket(socket.AF_INET, kind)
    sock.bind(("0.0.0.0", port))
    if kind == socket.SOCK_STREAM:
        sock.listen(4)
    return sock


def unread(sock):
    sock.setblocking(False)
    try:
        return sock.recv(16).decode()
    except OSError as error:
        return "E" + str(error.args[0])


def backlog(listener):
    listener.setblocking(False)
    try:
        return unread(listener.accept()[0])
    except OSError:
        return "none"


random.random()
datagrams = bound(socket.SOCK_DGRAM, 7)
listener, questions = bound(socket.SOCK_STREAM, 7), bound(socket.SOCK_STREAM, 8)
print("listening")
accepted = listener.accept()[0]
while True:
    caller = questions.accept()[0]
    words = socket.gethostname(), sys.stdin.read().strip() or "-", unread(accepted)
    words += backlog(listener), unread(datagrams), str(random.getrandbits(30))
    caller.sendall(" ".join(words) + "\n")
    caller.close()
