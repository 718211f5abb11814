"""Hitstop adapter for pygame: the way to the inspector, or to a trace file."""

from __future__ import annotations

import os
import select
import socket
from collections import deque
from typing import NamedTuple

# Past this many unsent bytes, the inspector has stopped listening.
MOST_UNSENT = 64 << 20
# How long the game's start or exit may wait for the inspector, in seconds.
PATIENCE = 5.0


class Ticket(NamedTuple):
    port: int
    token: str
    mode: str
    seed: str


class Wire:
    """A trace file. It brings no commands."""

    def __init__(self, path: str) -> None:
        self.file = open(path, "wb", buffering=0)

    def send(self, lines: str) -> None:
        self.file.write(lines.encode())

    def receive(self, wait: float) -> bytes | None:
        """Returns the next line, or None if none comes in that many seconds. Raises OSError once closed."""
        return None

    def close(self) -> None:
        self.file.close()


class Socket(Wire):
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket.setblocking(False)
        self.unsent = bytearray()
        self.lines: deque[bytes] = deque()
        self.rest = b""

    def send(self, lines: str) -> None:
        self.unsent += lines.encode()
        try:
            del self.unsent[:self.socket.send(self.unsent)]
        except BlockingIOError:
            pass
        if len(self.unsent) > MOST_UNSENT:
            raise ConnectionError("the inspector has stopped reading")

    def receive(self, wait: float) -> bytes | None:
        if not self.lines:
            readable, writable, _ = select.select([self.socket], [self.socket] if self.unsent else [], [], wait)
            if writable:
                self.send("")
            if readable:
                data = self.socket.recv(1 << 16)
                if not data:
                    raise ConnectionError("the inspector has gone")
                *lines, self.rest = (self.rest + data).split(b"\n")
                self.lines.extend(lines)
        return self.lines.popleft() if self.lines else None

    def close(self) -> None:
        self.socket.close()

    def finish(self) -> None:
        """Delivers what is left as the game exits. Closing with commands unread would reset the connection and lose it."""
        self.socket.settimeout(PATIENCE)
        self.socket.sendall(self.unsent)
        self.socket.shutdown(socket.SHUT_WR)
        self.socket.setblocking(False)
        while self.socket.recv(1 << 16):
            pass


def connect() -> tuple[Wire, Ticket | None] | None:
    """Finds the inspector as docs/link.md says."""
    text, path = os.environ.get("HITSTOP_LINK"), os.environ.get("HITSTOP_TRACE")
    if path and not text:
        return Wire(path), None
    try:
        if not text:
            home = os.environ.get("HOME") or os.environ.get("USERPROFILE") or ""
            with open(os.path.join(home, ".hitstop", "link"), encoding="ascii") as file:
                text = file.read()
        port, token, mode, seed = text.strip().split(":")[:4]
        return Socket(int(port)), Ticket(int(port), token, mode, seed)
    except (OSError, ValueError, OverflowError):
        return None
