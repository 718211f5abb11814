"""Hitstop adapter for pygame: the way to the inspector, or to a trace file."""

from __future__ import annotations

import json
import os
import select
import socket
import time
from collections import deque
from typing import NamedTuple

# Past this many unsent bytes, the inspector has stopped listening.
MOST_UNSENT = 64 << 20
# How long the game's start or exit may wait for the inspector, in seconds.
PATIENCE = 5.0
# How long it waits to be accepted. An inspector that has started the game itself is surely there, though it may be busy.
WELCOME_SECONDS, PATIENT_WELCOME_SECONDS = 2.0, 20.0


class Ticket(NamedTuple):
    port: int
    token: str
    mode: str
    seed: str


class Wire:
    """A trace file. It brings no commands."""

    def __init__(self, path: str) -> None:
        self.file = open(path, "ab", buffering=0)
        if self.file.tell():
            self.file.write(b"\n")  # An earlier run may have ended in the middle of a line.

    def send(self, lines: str) -> None:
        self.file.write(lines.encode())

    def receive(self, wait: float) -> bytes | None:
        """Returns the next line, or None if none comes in that many seconds. Raises OSError once closed."""
        return None

    def close(self) -> None:
        self.file.close()


class Socket(Wire):
    def __init__(self, port: int) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), WELCOME_SECONDS)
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

    def is_accepted(self, token: str, seconds: float) -> bool:
        """Says hello, and waits for the inspector's welcome."""
        self.send(json.dumps({"link": "hello", "version": 1, "token": token, "can": ["set", "destroy"], "welcome": True}) + "\n")
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            line = self.receive(max(until - time.monotonic(), 0))
            if line is not None:
                answer = json.loads(line)
                return isinstance(answer, dict) and answer.get("do") == "welcome"
        return False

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
    patience = PATIENT_WELCOME_SECONDS if text else WELCOME_SECONDS
    try:
        if not text:
            home = os.environ.get("HOME") or os.environ.get("USERPROFILE") or ""
            with open(os.path.join(home, ".hitstop", "link"), encoding="ascii") as file:
                text = file.read()
        port, token, mode, seed = text.strip().split(":")[:4]
        wire = Socket(int(port))
        if wire.is_accepted(token, patience):
            return wire, Ticket(int(port), token, mode, seed)
        wire.close()
        return None
    except (OSError, ValueError, OverflowError):
        return None
