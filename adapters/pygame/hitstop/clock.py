"""Hitstop adapter for pygame: the game's time and random seed.

While linked, time passes only as frames are played. So a pause leaves no gap, and a replay runs at
full speed with its timers firing in the same frames.
"""

from __future__ import annotations

import math
import random
import threading
import time
from dataclasses import dataclass
from typing import Callable, cast

import pygame

real_now = time.perf_counter
real_sleep = time.sleep
RealClock = pygame.time.Clock

# A seed that we choose is the date in seconds, so a replay sees the same date. Other seeds get the earliest.
EARLIEST_DATE, LATEST_DATE = 1_700_000_000, 10_000_000_000
# Not zero, which games take for "no time yet".
FIRST_TIME = 1.0
# A game that reads the clock this often in one instant is waiting for it to move.
BUSY_READS = 5000
MILLISECOND = 0.001
# Longer than any frame that loads nothing, in seconds.
LOADING = 0.1


def seed_random(seed: int) -> None:
    """Seeds the random module, also for a game that asks for a fresh seed later."""
    reseed = random.seed
    reseed(seed)
    setattr(random, "seed", lambda a=None, version=2: reseed(random.random() if a is None else a, version))


@dataclass
class Timer:
    event: pygame.event.Event
    period: float
    due: float
    # Below 1, it repeats for ever.
    loops: int


class Time:
    def __init__(self, seed: int, is_held: Callable[[], bool], on_tick: Callable[[], None]) -> None:
        self.now = FIRST_TIME
        self.epoch = seed if EARLIEST_DATE < seed < LATEST_DATE else EARLIEST_DATE
        self.is_held = is_held
        self.on_tick = on_tick
        # The frame rate that the game last asked its clock for.
        self.rate = 0.0
        # How long the game has slept in this frame, which its clock has shown at once.
        self.slept = 0.0
        self.reads = 0
        # The real times at which the frame began, and at which the game last read the clock.
        self.began = self.last_read = real_now()
        self.timers: dict[int, Timer] = {}

    def install(self) -> None:
        real_time = time.time
        setattr(time, "time", lambda: self.epoch + self.read() if is_game_thread() else real_time())
        setattr(time, "perf_counter", lambda: self.read() if is_game_thread() else real_now())
        setattr(time, "sleep", self.sleep)
        setattr(pygame.time, "get_ticks", self.ticks)
        setattr(pygame.time, "set_timer", self.set_timer)
        for name in ("wait", "delay"):
            setattr(pygame.time, name, self.wait)
        clock = type("Clock", (Clock,), {"time": self})
        for module in (pygame, pygame.time):
            if hasattr(module, "Clock"):
                setattr(module, "Clock", clock)

    def read(self) -> float:
        self.reads += 1
        self.last_read = real_now()
        if self.reads > BUSY_READS:
            self.reads = 0
            self.now += MILLISECOND
        return self.now

    def ticks(self) -> int:
        return round(self.read() / MILLISECOND)

    def sleep(self, seconds: float) -> None:
        if is_game_thread() and seconds > 0:
            self.slept += seconds
            self.now += seconds
        if not (self.is_held() and is_game_thread()):
            real_sleep(seconds)

    def wait(self, milliseconds: int) -> int:
        self.sleep(max(milliseconds, 0) * MILLISECOND)
        return milliseconds

    def set_timer(self, event: int | pygame.event.Event, millis: int, loops: int = 0) -> None:
        event = pygame.event.Event(event) if isinstance(event, int) else event
        self.timers.pop(event.type, None)
        if millis > 0:
            self.timers[event.type] = Timer(event, millis * MILLISECOND, self.read() + millis * MILLISECOND, loops)

    def real_length(self) -> float:
        """How long this frame has taken. A game that reads the clock after loading a level does not expect to be told of the loading."""
        loading = self.last_read - self.began
        return real_now() - (self.last_read if loading > max(LOADING, 2 / (self.rate or math.inf)) else self.began)

    def advance(self, seconds: float) -> None:
        self.now += max(seconds - self.slept, 0)
        self.reads, self.slept, self.began = 0, 0.0, real_now()
        for kind, timer in list(self.timers.items()):
            while timer.due <= self.now and kind in self.timers and pygame.display.get_init():
                pygame.event.post(timer.event)
                timer.due += timer.period
                timer.loops -= 1
                if timer.loops == 0:
                    del self.timers[kind]


def is_game_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class Clock:
    """Stands in for pygame.time.Clock, which cannot be patched."""

    time: Time

    def __init__(self) -> None:
        self.real = RealClock()
        self.last = self.time.ticks()
        self.elapsed = 0

    def tick(self, framerate: float = 0) -> int:
        self.time.rate = framerate or self.time.rate
        self.time.on_tick()
        if not self.time.is_held():
            self.real.tick(cast(int, framerate))  # It takes any number.
        now = self.time.ticks()
        self.elapsed, self.last = now - self.last, now
        return self.elapsed

    tick_busy_loop = tick

    def get_time(self) -> int:
        return self.elapsed

    get_rawtime = get_time

    def get_fps(self) -> float:
        return 1 / (self.elapsed * MILLISECOND) if self.elapsed else 0.0
