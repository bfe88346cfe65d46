# SPDX-License-Identifier: BSD-2-Clause
"""Runs in minipython, against dnsd and Dom0's TCP echo on port 7007, and then as a server."""

import asyncio
import errno
import select
import socket

DOM0 = "198.18.0.1"


def fails(number, function, *arguments):
    try:
        function(*arguments)
    except OSError as error:
        assert error.errno == number, error
    else:
        raise AssertionError(f"{function} raised nothing")


def read_all(connection):
    data = b""
    while chunk := connection.recv(5000):
        data += chunk
    return data


def names():
    assert socket.getaddrinfo("dnsd.example.test", 53)[0][-1] == ("198.18.0.4", 53)
    fails(-2, socket.gethostbyname, "nothing.example.test")


async def streams():
    reader, writer = await asyncio.open_connection(DOM0, 7007)
    writer.write(b"ping\n")
    await writer.drain()
    assert await reader.readline() == b"ping\n"
    await writer.wait_closed()


def client():
    fails(errno.ECONNREFUSED, socket.create_connection, (DOM0, 7008))
    fails(errno.ENETUNREACH, socket.create_connection, ("198.18.0.6", 7007))
    with socket.create_connection((DOM0, 7007), timeout=60) as echo:
        assert echo.getpeername() == (DOM0, 7007) and echo.getsockname()[0] == "198.18.0.6"
        echo.settimeout(0.05)
        fails(errno.ETIMEDOUT, echo.recv, 1)
        echo.setblocking(False)
        fails(errno.EAGAIN, echo.recv, 1)
        assert select.select([echo], [echo], [], 0) == ([], [echo], [])
        echo.settimeout(60)
        # More than a window.
        sent = bytes(range(251)) * 400
        echo.sendall(sent)
        echo.shutdown(socket.SHUT_WR)
        assert select.select([echo], [], [], 60)[0] == [echo]
        assert read_all(echo) == sent
        fails(errno.EPIPE, echo.send, b"x")
    fails(errno.EBADF, echo.recv, 1)


def server():
    listener, rival = socket.socket(), socket.socket()
    datagrams = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    datagrams.bind(("", 7))
    listener.bind(("", 7))
    listener.listen()
    fails(errno.EADDRINUSE, lambda: (rival.bind(("", 7)), rival.listen()))
    fails(errno.EMSGSIZE, datagrams.sendto, bytes(1473), (DOM0, 7008))
    print("listening")

    connection, (host, _) = listener.accept()
    assert host == DOM0
    # Both datagrams came before the connection did.
    (first, sender), second = datagrams.recvfrom(100), datagrams.recv(100)
    datagrams.sendto(second + first, sender)
    # The program ends with this unsent, and its socket open.
    connection.sendall(connection.makefile().readline().upper() * 20000)


names()
asyncio.run(streams())
client()
server()
