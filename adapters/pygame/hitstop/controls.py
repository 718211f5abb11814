"""Hitstop adapter for pygame: the keyboard and the mouse, recorded as the game reads them, and played back."""

from __future__ import annotations

import os
import re
import sys
from typing import Iterable, Iterator, Sequence, TypedDict

import pygame

# A key's name is its constant's, in small letters and without "K_".
KEYS: dict[str, int] = {name[2:].lower(): getattr(pygame, name) for name in dir(pygame) if name.startswith("K_")}
KEY_NAMES = {code: name for name, code in KEYS.items()}
MODIFIERS = {name: getattr(pygame, "KMOD_" + name.upper()) for name in ("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt")}
# In pygame's order: left, middle, right.
MOUSE_BUTTONS = ("mouse1", "mouse3", "mouse2")
MOUSE_AXES = ("mouseX", "mouseY")
PLAYER_EVENTS = {
    pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT,
    pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION, pygame.MOUSEWHEEL,
}
# The attribute that tells the events that we post from the player's.
OURS = "hitstop"
LAST_ASCII = 126

real_keys = pygame.key.get_pressed
real_mods = pygame.key.get_mods
real_mouse_buttons = pygame.mouse.get_pressed
real_mouse_position = pygame.mouse.get_pos


class Input(TypedDict, total=False):
    hold: list[str]
    axes: dict[str, float]


class Pressed:
    """What key.get_pressed returns to a game that is driven. Posted events do not reach the real one."""

    def __init__(self, hold: set[str]) -> None:
        self.codes = {KEYS[name] for name in hold if name in KEYS}

    def __getitem__(self, code: int) -> bool:
        return code in self.codes

    def __iter__(self) -> Iterator[bool]:
        return (code in self.codes for code in KEY_NAMES)

    def __len__(self) -> int:
        return len(KEY_NAMES)


class Controls:
    def __init__(self) -> None:
        # What the game acts on in this frame.
        self.hold: set[str] = set()
        self.axes: dict[str, float] = {}
        # Keys that went down in this frame, even if they are up again.
        self.taps: set[str] = set()
        # Whether the inspector gives the input, and the player is ignored.
        self.is_driven = False
        self.known_buttons: set[str] = set()
        self.known_axes: set[str] = set()
        self.has_news = False

    def learn(self, buttons: Iterable[str], axes: Iterable[str] = ()) -> None:
        before = len(self.known_buttons) + len(self.known_axes)
        self.known_buttons.update(buttons)
        self.known_axes.update(axes)
        self.has_news |= len(self.known_buttons) + len(self.known_axes) > before

    def learn_from_source(self) -> None:
        """Finds the inputs that the game's own modules mention. Escape usually quits, so a hunt is not told of it."""
        folder = os.path.abspath(sys.path[0])
        for module in list(sys.modules.values()):
            path = os.path.abspath(str(getattr(module, "__file__", "")))
            is_library = "-packages" in path or os.path.dirname(path) == os.path.dirname(os.path.abspath(__file__))
            if path.endswith(".py") and path.startswith(folder + os.sep) and not is_library:
                with open(path, encoding="utf-8", errors="replace") as file:
                    text = file.read()
                self.learn({name.lower() for name in re.findall(r"\bK_(\w+)", text)} & KEYS.keys() - {"escape"})
                if re.search(r"MOUSEBUTTON|MOUSEMOTION|mouse\.get_p", text):
                    self.learn(MOUSE_BUTTONS[:1], MOUSE_AXES)

    def begin(self, given: Input | None) -> None:
        """Sets the frame's input: the inspector's, or else the player's."""
        self.taps.clear()
        if given is None and not self.is_driven:
            return
        before, position = self.hold, self.mouse_position()
        self.hold, self.axes = set((given or {}).get("hold") or ()), dict((given or {}).get("axes") or {})
        if pygame.display.get_init():
            self.is_driven = True
            x, y = self.mouse_position()
            if (x, y) != position:
                post(pygame.MOUSEMOTION, pos=(x, y), rel=(x - position[0], y - position[1]), buttons=self.mouse_buttons())
            for name in sorted(before - self.hold) + sorted(self.hold - before):
                self.post_change(name, name in self.hold)
        self.is_driven = given is not None

    def post_change(self, name: str, is_down: bool) -> None:
        if name in MOUSE_BUTTONS:
            kind = pygame.MOUSEBUTTONDOWN if is_down else pygame.MOUSEBUTTONUP
            post(kind, pos=self.mouse_position(), button=MOUSE_BUTTONS.index(name) + 1)
        elif name in KEYS:
            code = KEYS[name]
            kind = pygame.KEYDOWN if is_down else pygame.KEYUP
            post(kind, key=code, mod=self.mods(), scancode=0, unicode=chr(code) if code <= LAST_ASCII else "")

    def admit(self, events: list[pygame.event.Event]) -> list[pygame.event.Event]:
        """Returns the events that the game may see, and notes what the player holds now that they are read."""
        if self.is_driven:
            return [event for event in events if event.type not in PLAYER_EVENTS or hasattr(event, OURS)]
        for event in events:
            if event.type == pygame.KEYDOWN and event.key in KEY_NAMES and KEY_NAMES[event.key] not in self.hold:
                self.taps.add(KEY_NAMES[event.key])
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button <= len(MOUSE_BUTTONS):
                self.taps.add(MOUSE_BUTTONS[event.button - 1])
        self.learn(self.taps)
        keys, buttons = real_keys(), dict(zip(MOUSE_BUTTONS, real_mouse_buttons()))
        self.hold = self.taps | {
            name for name in self.known_buttons
            if (keys[KEYS[name]] if name in KEYS else buttons.get(name, name in self.hold))
        }
        if MOUSE_AXES[0] in self.known_axes:
            for name, at, size in zip(MOUSE_AXES, real_mouse_position(), window_size()):
                self.axes[name] = 2 * at / size - 1
        return events

    def keys(self) -> Pressed | Sequence[bool]:
        return Pressed(self.hold) if self.is_driven else real_keys()

    def mods(self) -> int:
        return sum(bit for name, bit in MODIFIERS.items() if name in self.hold) if self.is_driven else real_mods()

    def mouse_buttons(self, num_buttons: int = 3) -> tuple[bool, ...]:
        if not self.is_driven:
            return real_mouse_buttons(5) if num_buttons == 5 else real_mouse_buttons(3)
        return tuple(name in self.hold for name in MOUSE_BUTTONS) + (False,) * (num_buttons - len(MOUSE_BUTTONS))

    def mouse_position(self) -> tuple[int, int]:
        if not self.is_driven and pygame.display.get_init():
            return real_mouse_position()
        x, y = (round((self.axes.get(name, 0) + 1) * size / 2) for name, size in zip(MOUSE_AXES, window_size()))
        return x, y

    def button(self, name: str, is_down: bool) -> bool:
        self.learn([name])
        if not self.is_driven:
            self.hold = self.hold | {name} if is_down else self.hold - {name}
        return name in self.hold

    def axis(self, name: str, value: float) -> float:
        self.learn([], [name])
        if not self.is_driven:
            self.axes[name] = value
        return self.axes.get(name, 0)

    def record(self) -> Input:
        return {"hold": sorted(self.hold), "axes": {name: value for name, value in sorted(self.axes.items()) if value}}


def window_size() -> tuple[int, int]:
    surface = pygame.display.get_surface()
    return surface.get_size() if surface else (1, 1)


def post(kind: int, **fields: object) -> None:
    fields[OURS] = True
    pygame.event.post(pygame.event.Event(kind, fields))
