"""Hitstop adapter for pygame: one run of the game, its frames, and the commands of the link (docs/link.md)."""

from __future__ import annotations

import base64
import io
import json
import os
import sys
import time
from types import FrameType
from typing import Callable, Sequence, Tuple, TypeVar

import pygame

from . import edits, patches
from .art import Art
from .census import Census
from .clock import Time, seed_random
from .controls import Controls
from .edits import Command
from .fields import to_json
from .tester import Tester
from .wire import Socket, Ticket, Wire
from .world import World

TICK_RATE = 60
# A system, and the first line of its function.
Step = Tuple[str, str]
GAME: Step = ("Game", "")
MAX_BUTTONS = 32
FRAMES_A_PICTURE = 10
# How often a held game's window is kept responsive, in seconds.
PUMP_INTERVAL = 0.05

real_pump = pygame.event.pump
T = TypeVar("T")


class Session:
    def __init__(self, wire: Wire, ticket: Ticket | None) -> None:
        self.wire = wire
        self.ticket = ticket
        self.tester = wire if isinstance(wire, Tester) else None
        self.is_headless = bool(ticket and ticket.mode == "headless")
        self.is_held = bool(ticket and ticket.mode in ("headless", "held"))
        self.has_started = self.is_closed = False
        self.seed = int(ticket.seed) if ticket and ticket.seed else int(time.time())
        self.world = World()
        self.census = Census(self.world)
        self.controls = Controls()
        self.time = Time(self.seed, lambda: self.is_held, lambda: self.guard(self.tick))
        self.art = Art(self.census, self.controls.surface)
        # The step that is running; whether the game has named it; how many bodies the steps of this frame have read.
        self.step = GAME
        self.is_declared = False
        self.spent = 0
        # How many calls of guard are running.
        self.guards = 0
        self.sent_resources: dict[str, object] = {"Clickable": []}
        # How often in this frame the game has ticked its clock, read its events and shown its picture.
        self.ticks = self.polls = self.flips = 0
        self.has_polled = False
        self.before_frame_ends: Callable[[], None] = lambda: None
        self.sends_picture = os.environ.get("HITSTOP_PICTURE") == "1"
        self.always_draws = self.sends_picture
        self.camera: Callable[[], Sequence[float]] | None = None
        seed_random(self.seed)

    def guard(self, work: Callable[[], T]) -> T | None:
        """Runs the adapter's own code, whose errors must not reach the game."""
        self.guards += 1
        try:
            return work()
        except Exception as error:
            self.world.problem(f"the adapter met an error of its own: {type(error).__name__}: {error}", "report this to Hitstop")
            return None
        finally:
            self.guards -= 1

    def is_reading(self) -> bool:
        """Whether the game's code is running only because we have called a getter or an option of its. What that does is not play."""
        if not self.guards:
            return False
        # The guard may be another thread's, or have no code of the game's within it.
        is_within_the_game = False
        frame: FrameType | None = sys._getframe()
        while frame:
            if is_within_the_game and frame.f_code is Session.guard.__code__:
                return True
            is_within_the_game = is_within_the_game or frame.f_globals.get("__package__") != __package__
            frame = frame.f_back
        return False

    def start(self) -> None:
        """Sends the header and frame 0 when the game's loop first shows itself."""
        if self.has_started:
            return
        self.has_started = True
        engine = f'{"pygame-ce" if getattr(pygame, "IS_CE", False) else "pygame"} {pygame.version.ver}'
        adapter = {"name": "pygame", "version": 2, "engine": engine}
        self.world.lines.append(to_json({"trace": 1, "tickRate": TICK_RATE, "adapter": adapter}) + "\n")
        self.world.resource("(start)", "Setup", to_json({"seed": str(self.seed)}))
        self.guard(patches.update_imported_names)
        self.guard(self.controls.learn_from_source)
        self.guard(self.look)
        self.art.start(self.is_headless and not self.always_draws)
        self.world.write("(start)")
        self.next_frame()

    def tick(self) -> None:
        """A loop that shows no picture ends its frames here."""
        self.start()
        if self.ticks and not self.flips:
            self.end_frame()
        self.ticks += 1
        self.flips = 0

    def look(self, is_thorough: bool = True) -> None:
        self.census.take(is_thorough)
        self.world.read(list(self.world.moving))
        if self.world.relinked:
            self.census.take(False)
        self.guard(self.art.measure)

    def write(self) -> None:
        """Writes what has been gathered as the work of the running step."""
        if self.world.has_news():
            self.write_input()
            self.world.write(*self.step)

    def enter(self, step: Step, is_thorough: bool = False) -> None:
        """Writes what the running step has done, and starts another."""
        if self.has_started and not self.is_closed:
            self.look(is_thorough)
            self.write()
        self.step = step

    def send_resource(self, system: str, name: str, value: object) -> None:
        if value != self.sent_resources.get(name):
            self.sent_resources[name] = value
            self.world.resource(system, name, to_json(value))

    def write_input(self) -> None:
        self.send_resource("(input)", "Time", {"dt": self.world.dt})
        if self.controls.is_played:
            self.send_resource("(input)", "Controls", self.controls.record())

    def list_buttons(self) -> None:
        width, height = self.controls.window_size()
        places = [(name, layout.read(thing)) for name, layout, thing in self.census.finder.buttons[:MAX_BUTTONS]]
        self.send_resource(GAME[0], "Clickable", [
            {"name": name, "at": [(2 * x + w) / width - 1, (2 * y + h) / height - 1]} for name, (x, y, w, h) in places])

    def finish_frame(self) -> None:
        self.census.abandon_groups()
        self.census.rest_idle_bodies()
        self.world.read_some_still()
        self.guard(self.look)
        self.guard(self.art.end_frame)
        self.guard(self.take_picture)
        self.write_input()
        self.send_resource("(input)", "Controls", self.controls.record())
        self.write()
        self.list_buttons()

    def end_frame(self) -> None:
        self.start()
        if not self.is_closed:
            self.guard(self.before_frame_ends)
            self.guard(self.finish_frame)
        self.step, self.is_declared, self.spent = GAME, False, 0
        self.next_frame()

    def next_frame(self) -> None:
        controls = self.controls
        if controls.has_news:
            self.say(link="inputs", buttons=sorted(controls.known_buttons), axes=sorted(controls.known_axes))
            controls.has_news = False
        self.say(link="end", frame=self.world.frame)
        self.flush()
        if self.tester:
            self.tester.end_frame(self.world.frame, controls.hold)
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
                edits.obey(command, self.census)
                self.look()
                self.world.write("(edit)")
                self.say(link="reply")
            except Exception as error:
                self.say(link="reply", error=str(error))

    def take_picture(self) -> None:
        surface = self.controls.surface()
        may_draw = self.always_draws or not self.is_headless
        if not (self.sends_picture and may_draw and surface and self.world.frame % FRAMES_A_PICTURE == 1):
            return
        image = io.BytesIO()
        pygame.image.save(surface, image, "picture.png")
        x, y = self.camera()[:2] if self.camera else (-self.art.shift[0], -self.art.shift[1])
        width, height = self.art.view_size or surface.get_size()
        self.world.event(type="Picture", png=base64.b64encode(image.getvalue()).decode(), min=[x, y], max=[x + width, y + height])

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
        self.art.is_on = self.art.skips = False
        self.wire.close()
        if self.is_headless:
            sys.stdout.flush()
            os._exit(0)  # A game may catch SystemExit.

    def finish(self) -> None:
        """Sends the part of a frame that the game played before it exited."""
        if self.is_closed:
            return
        if self.world.events:
            self.guard(lambda: self.enter(GAME))
        try:
            self.wire.send("".join(self.world.lines))
            if isinstance(self.wire, Socket):
                self.wire.finish()
        except OSError:
            pass
