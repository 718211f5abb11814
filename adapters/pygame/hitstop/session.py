"""Hitstop adapter for pygame: one run of the game, its frames, and the commands of the link (docs/link.md)."""

from __future__ import annotations

import base64
import io
import json
import os
import sys
import time
from typing import Callable, Sequence, TypedDict, TypeVar

import pygame

from .body import Body, to_json
from .census import Census
from .clock import Time, seed_chance
from .controls import Controls, Input
from .wire import Socket, Ticket, Wire
from .world import World

TICK_RATE = 60
GAME_SYSTEM = "Game"
FRAMES_A_PICTURE = 6
# How often a held game's window is kept responsive, in seconds.
PUMP_INTERVAL = 0.05

real_pump = pygame.event.pump
T = TypeVar("T")


class Command(TypedDict, total=False):
    do: str
    input: Input
    dt: float
    entity: str
    component: str
    field: str
    value: Sequence[float] | dict[str, Sequence[float]]
    error: str


class Session:
    def __init__(self, wire: Wire, ticket: Ticket | None) -> None:
        self.wire = wire
        self.ticket = ticket
        self.is_headless = bool(ticket and ticket.mode == "headless")
        self.is_held = bool(ticket and ticket.mode in ("headless", "held"))
        self.has_started = self.is_closed = False
        self.seed = int(ticket.seed) if ticket and ticket.seed else int(time.time())
        self.world = World()
        self.census = Census(self.world)
        self.controls = Controls()
        self.time = Time(self.seed, lambda: self.is_held, lambda: self.guard(self.tick))
        # The system that is running, and the line of the game that began it.
        self.system = (GAME_SYSTEM, "")
        self.sent_input: dict[str, object] = {}
        self.warnings: set[str] = set()
        # How often in this frame the game has ticked its clock, read its events and shown its picture.
        self.ticks = self.polls = self.flips = 0
        self.picture_at: Callable[[], Sequence[float]] | None = (lambda: (0, 0)) if os.environ.get("HITSTOP_PICTURE") == "1" else None
        seed_chance(self.seed)
        self.say(link="hello", version=1, token=ticket and ticket.token, can=["set", "destroy"])
        self.flush()

    def guard(self, work: Callable[[], T]) -> T | None:
        """Runs the adapter's own code, whose errors must not reach the game."""
        try:
            return work()
        except Exception as error:
            message = f"hitstop: {type(error).__name__}: {error}"
            if message not in self.warnings:
                self.warnings.add(message)
                print(message, file=sys.stderr)
                self.world.event(type="Log", level="error", message=message)
            return None

    def start(self) -> None:
        """Sends the header and frame 0 when the game's loop first shows itself."""
        if self.has_started:
            return
        self.has_started = True
        self.world.lines.append(to_json({"trace": 1, "tickRate": TICK_RATE}) + "\n")
        self.world.resource("(start)", "Setup", to_json({"seed": str(self.seed)}))
        self.guard(self.controls.learn_from_source)
        self.guard(self.look)
        self.world.write("(start)")
        self.next_frame()

    def tick(self) -> None:
        """A loop that shows no picture ends its frames here."""
        self.start()
        if self.ticks and not self.flips:
            self.end_frame()
        self.ticks += 1
        self.flips = 0

    def look(self, reads_lists: bool = True) -> None:
        self.census.take(reads_lists)
        self.world.read(list(self.world.moving))

    def enter(self, system: str = GAME_SYSTEM, source: str = "", reads_lists: bool = False) -> None:
        """Writes what the running system has done, and starts another."""
        if self.has_started and not self.is_closed:
            self.write_input()
            self.look(reads_lists)
            self.world.write(*self.system)
        self.system = (system, source)

    def write_input(self) -> None:
        for name, value in (("Controls", self.controls.record()), ("Time", {"dt": self.world.dt})):
            if value != self.sent_input.get(name):
                self.sent_input[name] = value
                self.world.resource("(input)", name, to_json(value))

    def end_frame(self) -> None:
        self.start()
        if not self.is_closed:
            for work in (self.census.abandon_groups, self.world.read_some_still, self.take_picture, lambda: self.enter(reads_lists=True)):
                self.guard(work)
        self.next_frame()

    def next_frame(self) -> None:
        controls = self.controls
        if controls.has_news:
            self.say(link="inputs", buttons=sorted(controls.known_buttons), axes=sorted(controls.known_axes))
            controls.has_news = False
        self.say(link="end", frame=self.world.frame)
        self.flush()
        usual = max(1 / (self.time.rate or TICK_RATE), self.time.slept)
        elapsed = usual if self.is_held or not self.world.frame else self.time.real_length()
        step = self.next_step()
        self.world.frame += 1
        self.world.dt = elapsed if step is None else step.get("dt", usual)
        self.ticks = self.polls = 0
        self.time.advance(self.world.dt)
        controls.begin(step.get("input") if step else None)

    def next_step(self) -> Command | None:
        """Obeys commands up to the next step, which a held game waits for."""
        while not self.is_closed:
            try:
                line = self.wire.receive(PUMP_INTERVAL if self.is_held else 0)
            except OSError:
                self.close()
                break
            if line:
                command: Command = json.loads(line)
                if command.get("do") == "step":
                    self.is_held = True
                    return command
                self.obey(command)
                self.flush()
            elif not self.is_held:
                break
            elif pygame.display.get_init():
                real_pump()
        return None

    def obey(self, command: Command) -> None:
        verb = command.get("do")
        if verb == "play":
            self.is_held = False
        elif verb == "bye":
            if command.get("error"):
                print("hitstop:", command["error"], file=sys.stderr)
            self.close()
        elif verb == "pause":
            self.is_held = True
            self.say(link="reply")
        else:
            try:
                self.edit(command)
                self.say(link="reply")
            except Exception as error:
                self.say(link="reply", error=str(error))

    def edit(self, command: Command) -> None:
        if command.get("do") not in ("set", "destroy"):
            raise ValueError(f"the game cannot {command.get('do')}")
        body = next((body for body in self.world.bodies.values() if str(body.id) == command.get("entity")), None)
        if not body:
            raise ValueError("only a sprite or a tracked object can be changed")
        if command["do"] == "destroy":
            self.destroy(body)
        elif command.get("component") == "Transform":
            body.set_position(*vector_in(command, "position"))
        elif command.get("component") == "Velocity":
            scale = self.world.dt if self.world.is_per_frame(body) is not False else 1
            body.set_velocity(*(value * scale for value in vector_in(command, "linear")))
            self.world.per_frame.setdefault(body.kind, True)
        else:
            raise ValueError("only a position or a velocity can be set")
        self.world.read([body])
        self.look()
        self.world.write("(edit)")

    def destroy(self, body: Body) -> None:
        thing = body.get()
        lists = [things for tracked in self.census.tracked.values() for things in tracked.things if isinstance(things, list)]
        holders = [things for things in lists if any(each is thing for each in things)]
        for things in holders:
            things[:] = [each for each in things if each is not thing]
        if isinstance(thing, pygame.sprite.Sprite) and thing.alive():
            thing.kill()
        elif not holders:
            raise ValueError(f"{body.label} is in no group and no tracked list")

    def take_picture(self) -> None:
        surface = pygame.display.get_surface()
        if self.picture_at and surface and not self.is_headless and self.world.frame % FRAMES_A_PICTURE == 1:
            image = io.BytesIO()
            pygame.image.save(surface, image, "picture.jpg")
            (x, y), (width, height) = self.picture_at()[:2], surface.get_size()
            self.world.event(type="Picture", jpeg=base64.b64encode(image.getvalue()).decode(), min=[x, y], max=[x + width, y + height])

    def say(self, **message: object) -> None:
        if self.ticket:
            self.world.lines.append(to_json(message) + "\n")

    def flush(self) -> None:
        lines = "".join(self.world.lines)
        self.world.lines.clear()
        try:
            if not self.is_closed:
                self.wire.send(lines)
        except OSError:
            self.close()

    def close(self) -> None:
        self.is_closed, self.is_held = True, False
        self.wire.close()
        if self.is_headless:
            sys.stdout.flush()
            os._exit(0)  # A game may catch SystemExit.

    def finish(self) -> None:
        """Sends the part of a frame that the game played before it exited."""
        if self.is_closed:
            return
        if self.world.events:
            self.guard(self.enter)
        try:
            self.wire.send("".join(self.world.lines))
            if isinstance(self.wire, Socket):
                self.wire.finish()
        except OSError:
            pass


def vector_in(command: Command, field: str) -> tuple[float, float]:
    if command.get("field", field) != field:
        raise ValueError(f"only the {field} of {command.get('component')} can be set")
    value = command["value"]
    x, y = value[field] if isinstance(value, dict) else value
    return float(x), float(y)
