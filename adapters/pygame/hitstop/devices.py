"""Hitstop adapter for pygame: the event queue, the keyboard, the mouse and the joysticks, which answer from the frame's Controls."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable, Iterable, Iterator

import pygame
from pygame.event import Event

from .clock import real_sleep
from .controls import MOUSE_AXES
from .patches import Call, replace, surround
from .player import KEY_NAMES, MOUSE_BUTTONS, key_code, key_name
from .session import TICK_RATE, Session

# A game that reads its events this often in one frame is waiting for one.
BUSY_POLLS = 100
# A pad that the game has not opened this many frames after it is first played will not be read.
PATIENT_FRAMES = 2
PAD_AXES, PAD_BUTTONS = 6, 16

real_get = pygame.event.get
real_mouse_position = pygame.mouse.get_pos
RealJoystick = pygame.joystick.Joystick
real_joystick_count = pygame.joystick.get_count


class Keys:
    """What key.get_pressed returns."""

    def __init__(self, names: Iterable[str], on_ask: Callable[[int], None]) -> None:
        self.codes = set(map(key_code, names))
        self.on_ask = on_ask

    def __getitem__(self, code: int) -> bool:
        self.on_ask(code)
        return code in self.codes

    def __iter__(self) -> Iterator[bool]:
        return (code in self.codes for code in KEY_NAMES)

    def __len__(self) -> int:
        return len(KEY_NAMES)


def types_in(given: int | Iterable[int]) -> set[int]:
    return {given} if isinstance(given, int) else set(given)


class Devices:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.controls = session.controls
        self.asked: set[int] = set()
        self.has_pointer = False
        # How often the game has read its events after a sleep, and how long it had slept by the last time.
        self.sleepy_polls = 0
        self.slept = 0.0
        # The real pads by name; the pads that the game has opened; the frame in which each was first played.
        self.real_pads: dict[str, Any] = {}
        self.opened: set[str] = set()
        self.first_played: dict[str, int] = {}
        self.has_counted = False

    def install(self) -> None:
        controls = self.controls
        self.session.before_frame_ends = self.end_frame
        for name in ("get", "pump", "poll", "wait", "peek", "clear", "post"):
            self.answer(pygame.event, name, getattr(self, name), reads_input=False)
        for name in ("set_blocked", "set_allowed", "get_blocked"):
            surround(pygame.event, name, self.with_blocks)
        for name, part in (("get_pressed", "down"), ("get_just_pressed", "pressed"), ("get_just_released", "released")):
            self.answer(pygame.key, name, lambda _, part=part: Keys(getattr(controls, part), self.on_ask))
            self.answer(pygame.mouse, name, partial(self.buttons, part))
        self.answer(pygame.key, "get_mods", lambda _: controls.mods())
        self.answer(pygame.key, "get_focused", lambda _: "unfocused" not in controls.down)
        self.answer(pygame.mouse, "get_focused", lambda _: True)
        self.answer(pygame.mouse, "get_pos", self.position)
        self.answer(pygame.mouse, "get_rel", self.motion)
        self.answer(pygame.mouse, "set_pos", self.warp)
        self.answer(pygame.joystick, "get_count", self.count, reads_input=False)
        joystick = type("Joystick", (Joystick,), {"devices": self})
        for module in (pygame, pygame.joystick):
            if hasattr(module, "Joystick"):
                replace(module, "Joystick", joystick)

    def answer(self, module: object, name: str, answer: Call, reads_input: bool = True) -> None:
        """Has a function of pygame's answered by another while the link is open."""
        def around(original: Call, *values: object, **named: object) -> object:
            if self.session.is_closed or not pygame.display.get_init():
                return original(*values, **named)
            if reads_input:
                self.session.guard(self.read)
            return answer(original, *values, **named)
        surround(module, name, around)

    def collect(self, pumps: bool = True) -> None:
        """Empties the real queue. The player's events wait to be made into a frame's input."""
        player = self.controls.player
        for event in real_get(pump=pumps):
            (player.waiting if event.type in player.takers else self.controls.queue).append(event)

    def read(self) -> None:
        session = self.session
        if not session.has_started:
            return
        if not self.controls.is_played:
            self.collect()
            self.open_real_pads()
            if not self.has_pointer and self.controls.surface():
                self.has_pointer = True
                self.controls.player.place(real_mouse_position())
            self.controls.play()

    def end_frame(self) -> None:
        """Played input takes even in a frame in which the game reads none. What cannot reach the game is reported."""
        controls, world = self.controls, self.session.world
        if controls.given is None or not pygame.display.get_init():
            return
        self.read()
        for name in controls.unknown_names():
            world.problem(f'the input "{name}" was played, and pygame has none of that name', 'use a key such as "left", or "mouse1"')
        for name in controls.pressed:
            if name.startswith("pad") and ":" in name:
                self.first_played.setdefault(name.partition(":")[0], world.frame)
        for name, frame in self.first_played.items():
            if self.has_counted and name not in self.opened and world.frame - frame == PATIENT_FRAMES:
                world.problem(f"{name} was played, but the game counted its joysticks only as it loaded, before that was known",
                              "open the joystick on the event JOYDEVICEADDED", "error")

    def begin_poll(self, pumps: bool = True) -> None:
        """A loop that neither shows a picture nor ticks a clock ends its frames here."""
        session = self.session
        session.start()
        has_slept = session.polls > 0 and session.time.slept > self.slept
        self.sleepy_polls = self.sleepy_polls + 1 if has_slept else 0 if session.polls == 0 else self.sleepy_polls
        if session.polls > BUSY_POLLS and not session.is_held:
            real_sleep(1 / TICK_RATE)
        if session.polls > BUSY_POLLS or has_slept and self.sleepy_polls > 1:
            session.end_frame()
        self.slept = session.time.slept
        session.polls += 1
        session.has_polled = True
        self.read()
        self.collect(pumps)

    def select(self, eventtype: Any, exclude: Any = None) -> list[Event]:
        wanted, unwanted = None if eventtype is None else types_in(eventtype), set() if exclude is None else types_in(exclude)
        return [event for event in self.controls.queue if (wanted is None or event.type in wanted) and event.type not in unwanted]

    def take(self, events: list[Event]) -> list[Event]:
        taken = set(map(id, events))
        self.controls.queue = [event for event in self.controls.queue if id(event) not in taken]
        return events

    def get(self, _: Call, eventtype: Any = None, pump: bool = True, exclude: Any = None) -> list[Event]:
        self.session.guard(lambda: self.begin_poll(pump))
        return self.take(self.select(eventtype, exclude))

    def pump(self, _: Call) -> None:
        self.session.guard(self.begin_poll)
        # A game that only pumps never empties the queue, which SDL would stop filling.
        del self.controls.queue[:-1000]

    def poll(self, _: Call) -> Event:
        if not self.controls.queue or not self.controls.is_played:
            self.session.guard(self.begin_poll)
        return self.controls.queue.pop(0) if self.controls.queue else Event(pygame.NOEVENT)

    def wait(self, original: Call, timeout: int = 0) -> Event:
        """Plays empty frames until an event comes, so that timers fire and the inspector is obeyed."""
        session = self.session
        session.guard(session.start)
        until = session.time.now + timeout / 1000
        while not session.is_closed:
            event = self.poll(original)
            if event.type != pygame.NOEVENT or (timeout and session.time.now >= until):
                return event
            if not session.is_held:
                real_sleep(1 / TICK_RATE)
            session.guard(session.end_frame)
        event = original(timeout)
        return event

    def peek(self, _: Call, eventtype: Any = None, pump: bool = True) -> object:
        self.session.guard(lambda: self.begin_poll(pump))
        found = self.select(eventtype)
        return bool(found) if eventtype is not None else found[0] if found else Event(pygame.NOEVENT)

    def clear(self, _: Call, eventtype: Any = None, pump: bool = True) -> None:
        self.session.guard(self.read)
        self.collect(pump)
        self.take(self.select(eventtype))

    def post(self, original: Call, event: Event) -> object:
        """A key event that the game posts to itself is not the player's."""
        if getattr(event, "type", None) not in self.controls.player.takers:
            return original(event)
        self.collect(False)
        self.controls.send(event.type, **event.dict)
        return event.type not in self.controls.blocked

    def with_blocks(self, original: Call, *values: object) -> object:
        """The state of the keys is worked out from their events, so those are blocked only for the game."""
        if self.session.is_closed:
            return original(*values)
        if self.controls.blocked:
            real_set_blocked(list(self.controls.blocked))
        result = original(*values)
        self.controls.blocked = set(filter(real_get_blocked, self.controls.player.takers))
        real_set_allowed(list(self.controls.player.takers))
        return result

    def on_ask(self, code: int) -> None:
        if code not in self.asked:
            self.asked.add(code)
            self.controls.learn([key_name(code)] if code in KEY_NAMES else [])

    def buttons(self, part: str, original: Call, *values: object, **named: object) -> tuple[bool, ...]:
        names, real = getattr(self.controls, part), original(*values, **named)
        self.controls.learn(["mouse1"], MOUSE_AXES)
        return tuple(name in names for name in MOUSE_BUTTONS.values())[:len(real)]

    def position(self, real: Call, *values: object, **named: object) -> tuple[int, int]:
        real(*values, **named)  # It refuses bad arguments.
        self.controls.learn([], MOUSE_AXES)
        return self.controls.mouse_position()

    def motion(self, _: Call) -> tuple[int, int]:
        self.controls.learn([], ("mouseDX", "mouseDY"))
        motion, self.controls.unread_motion = self.controls.unread_motion, (0, 0)
        return motion

    def warp(self, real: Call, *values: Any) -> None:
        x, y = values[0] if len(values) == 1 else values
        self.controls.pointer = (int(x), int(y))
        self.controls.player.place(self.controls.pointer)
        if self.controls.given is None and not self.session.is_headless:
            real(*values)

    def open_real_pads(self) -> None:
        """A run that starts held is a replay, to which a real pad must make no difference."""
        if self.session.is_held or not pygame.joystick.get_init() or real_joystick_count() == len(self.real_pads):
            return
        pads = [RealJoystick(index) for index in range(real_joystick_count())]
        self.real_pads = {self.controls.player.plug_in(pad.get_instance_id()): pad for pad in pads}
        if not self.session.has_started:
            self.controls.down |= self.real_pads.keys()

    def count(self, real: Call) -> int:
        real()  # It refuses if the module has not been started.
        self.has_counted = True
        self.open_real_pads()
        return max((int(name[3:]) for name in self.controls.down if name.startswith("pad") and name[3:].isdigit()), default=0)


real_set_blocked, real_set_allowed, real_get_blocked = pygame.event.set_blocked, pygame.event.set_allowed, pygame.event.get_blocked


class Joystick:
    """Stands in for a joystick, so that a replay needs no real one."""

    devices: Devices

    def __new__(cls, index: int) -> Any:
        return RealJoystick(index) if cls.devices.session.is_closed else super().__new__(cls)

    def __init__(self, index: int) -> None:
        self.index, self.name = index, f"pad{index + 1}"
        if index >= self.devices.count(real_joystick_count) or index < 0:
            raise pygame.error("Invalid joystick device number")
        self.devices.opened.add(self.name)

    def __getattr__(self, method: str) -> Any:
        real = self.devices.real_pads.get(self.name)
        if real:
            return getattr(real, method)
        if method not in ABSENT:
            raise AttributeError(method)
        return lambda *_: ABSENT[method]

    def is_real(self) -> bool:
        self.devices.session.guard(self.devices.read)
        return self.devices.session.is_closed and self.name in self.devices.real_pads

    def get_id(self) -> int:
        return self.index

    get_instance_id = get_id

    def get_button(self, button: int) -> bool:
        name = f"{self.name}:button{button}"
        self.devices.controls.learn([name])
        return bool(self.devices.real_pads[self.name].get_button(button)) if self.is_real() else name in self.devices.controls.down

    def get_axis(self, axis: int) -> float:
        name = f"{self.name}:axis{axis}"
        self.devices.controls.learn([], [name])
        return float(self.devices.real_pads[self.name].get_axis(axis)) if self.is_real() else self.devices.controls.axes.get(name, 0.0)

    def get_hat(self, hat: int) -> tuple[int, ...]:
        return tuple(self.devices.real_pads[self.name].get_hat(hat)) if self.is_real() else self.devices.controls.hat(self.index, hat)


# What a pad answers when there is no real one behind it.
ABSENT = {
    "init": None, "quit": None, "get_init": True, "get_name": "Hitstop", "get_guid": "0" * 32, "get_power_level": "wired",
    "get_numaxes": PAD_AXES, "get_numbuttons": PAD_BUTTONS, "get_numhats": 1, "get_numballs": 0, "rumble": False, "stop_rumble": None,
}
