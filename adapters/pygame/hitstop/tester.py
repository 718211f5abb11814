"""Hitstop adapter for pygame: keeps the run on disk, and saves it when a tester presses a key."""

from __future__ import annotations

import json
import math
import os
import re
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from time import monotonic, strftime
from typing import Iterator

import pygame
from pygame.surface import Surface

from .wire import Wire

MOST_BYTES = 1 << 30
# A frame's write may have to wait while this much is read for a save.
PIECE_BYTES = 1 << 18
NOTICE_SECONDS = 8
FONT_SIZE, MARGIN = 20, 6

# This is taken before the adapter replaces it, so that the notice is not recorded as the game's art.
real_blit = Surface.blit


class Tester(Wire):
    """Stands in for a trace file. It never fails, so that the key can still say what went wrong."""

    def __init__(self, key: str) -> None:
        self.names = {key, "tap:" + key}
        self.home = os.path.expanduser("~")
        # The usual folder for temporary files is often in memory.
        self.spool = tempfile.TemporaryFile(dir=self.home if os.access(self.home, os.W_OK) else None)
        self.lock = threading.Lock()
        self.size = 0
        # Why the run is no longer kept.
        self.failure = ""
        self.was_down = self.is_wanted = False
        self.saving: threading.Thread | None = None
        self.notice, self.notice_ends = "", 0.0

    def send(self, lines: str) -> None:
        if self.failure:
            return
        try:
            with self.lock:
                self.spool.seek(self.size)
                self.size += self.spool.write(lines.encode())
        except OSError as error:
            self.failure = str(error)
        if self.size > MOST_BYTES:
            self.failure = "it is over 1 GB. Start the game again"

    def close(self) -> None:
        """A save may still be reading the spool, which goes when the process does."""

    def end_frame(self, frame: int, hold: set[str]) -> None:
        """Looks for the key in a frame's input. The game has had it too, as it will in a replay."""
        is_down = not self.names.isdisjoint(hold)
        self.is_wanted |= is_down and not self.was_down
        self.was_down = is_down
        if not self.is_wanted or self.saving and self.saving.is_alive():
            return
        self.is_wanted = False
        if self.failure:
            self.tell(f"The run cannot be saved: {self.failure}")
            return
        self.notice, self.notice_ends = "Saving the run...", math.inf
        # Python waits for this thread before it exits.
        self.saving = threading.Thread(target=self.save, args=(frame, self.size), daemon=False)
        self.saving.start()

    def save(self, frame: int, size: int) -> None:
        game = re.sub(r"\W+", "-", os.path.splitext(os.path.basename(sys.argv[0]))[0])
        path = os.path.join(self.home, f"hitstop-{game}-{strftime('%Y%m%d-%H%M%S')}.jsonl")
        try:
            with open(path, "wb") as file:
                # This takes the place of the header's opening brace.
                file.write(b'{"bookmarks":%s,' % json.dumps([{"frame": frame, "text": "Saved by a tester"}]).encode())
                for start in range(1, size, PIECE_BYTES):
                    with self.lock:
                        self.spool.seek(start)
                        piece = self.spool.read(min(PIECE_BYTES, size - start))
                    file.write(piece)
            self.tell(f"The run is saved in {path}")
        except OSError as error:
            self.tell(f"The run cannot be saved: {error}")

    def tell(self, message: str) -> None:
        self.notice, self.notice_ends = message, monotonic() + NOTICE_SECONDS
        print("hitstop:", message, file=sys.stderr)

    @contextmanager
    def showing(self, screen: Surface | None) -> Iterator[None]:
        """Has the notice on the screen while it is flipped, and then puts the game's pixels back."""
        covered = None
        if monotonic() > self.notice_ends:
            self.notice = ""
        elif screen:
            # A frozen game may have been built without fonts.
            with suppress(Exception):
                banner = banner_of(self.notice, screen.get_width())
                covered = screen.subsurface(banner.get_rect().clip(screen.get_rect())).copy()
                real_blit(screen, banner, (0, 0))
        try:
            yield
        finally:
            if screen and covered:
                real_blit(screen, covered, (0, 0))


def banner_of(text: str, width: int) -> Surface:
    pygame.font.init()
    font = pygame.font.Font(None, FONT_SIZE)
    lines = [""]
    for character in text:
        if font.size(lines[-1] + character)[0] > width - 2 * MARGIN:
            lines.append("")
        lines[-1] += character
    banner = Surface((width, len(lines) * font.get_linesize() + 2 * MARGIN))
    for number, line in enumerate(lines):
        real_blit(banner, font.render(line, True, (255, 255, 255)), (MARGIN, MARGIN + number * font.get_linesize()))
    return banner
