"""Hitstop adapter for pygame: each frame's input, as the events and the state that the game reads.

The player's own events are first made into Controls, and the game is played from those. So a replay gives it just the same events.
"""

from __future__ import annotations

import re
from typing import Iterable

import pygame
from pygame.event import Event
from pygame.surface import Surface

from . import source
from .player import HAT_SIDES, KEYS, MOUSE_BUTTONS, SCANCODES, Input, Player, key_code, usual_character

MODIFIERS = {name: getattr(pygame, "KMOD_" + name.upper()) for name in ("lshift", "rshift", "lctrl", "rctrl", "lalt", "ralt")}
MODIFIERS.update(lgui=pygame.KMOD_LGUI, rgui=pygame.KMOD_RGUI, lmeta=pygame.KMOD_LGUI, rmeta=pygame.KMOD_RGUI,
                 lsuper=pygame.KMOD_LGUI, rsuper=pygame.KMOD_RGUI)
BUTTON_NUMBERS = {name: number for number, name in MOUSE_BUTTONS.items()}
MOUSE_AXES = ("mouseX", "mouseY")
PAD = re.compile(r"pad(\d+)(?::(button|axis|hat)(\d+)([lrud]?))?")
TOUCH = re.compile(r"touch(\d+)")
WHEEL_UP, WHEEL_DOWN = 4, 5
# What the old ACTIVEEVENT calls the keyboard's focus.
INPUT_FOCUS = 2


class Controls:
    def __init__(self) -> None:
        self.player = Player(self.window_size)
        # The surface of a pygame.Window, for a game that has no other.
        self.window: Surface | None = None
        # This frame's input, if the inspector has given it, and whether the game has been told of it.
        self.given: Input | None = None
        self.is_played = False
        # What is recorded.
        self.hold: set[str] = set()
        self.axes: dict[str, float] = {}
        # The buttons that are down, and those that went down and up in this frame.
        self.down: set[str] = set()
        self.pressed: set[str] = set()
        self.released: set[str] = set()
        self.pointer: tuple[int, int] | None = None
        # The motion since the game last asked for it.
        self.unread_motion = (0, 0)
        self.scancodes: dict[str, int] = {}
        # What the game passes through button() and axis().
        self.own: set[str] = set()
        # The events that the game has yet to get, and the player's types that it does not want.
        self.queue: list[Event] = []
        self.blocked: set[int] = set()
        self.known_buttons: set[str] = set()
        self.known_axes: set[str] = set()
        self.has_news = False

    def surface(self) -> Surface | None:
        return pygame.display.get_surface() or self.window

    def window_size(self) -> tuple[int, int]:
        surface = self.surface()
        return surface.get_size() if surface else (2, 2)

    def learn(self, buttons: Iterable[str], axes: Iterable[str] = ()) -> None:
        """Notes inputs that the game asks about. Escape usually quits, so a hunt is not told of it."""
        before = len(self.known_buttons) + len(self.known_axes)
        self.known_buttons.update(name for name in buttons if name != "escape")
        self.known_axes.update(axes)
        self.has_news |= len(self.known_buttons) + len(self.known_axes) > before

    def learn_from_source(self) -> None:
        """A game that reads keys from events shows them in no other way. The second form is Pygame Zero's."""
        self.learn({name.lower() for name in source.find_all(r"\b(?:K_|keyboard\.|keys\.)(\w+)")} & KEYS.keys())
        if source.find_all(r"MOUSEBUTTON|MOUSEMOTION|on_mouse_"):
            self.learn(["mouse1"], MOUSE_AXES)

    def begin(self, given: Input | None) -> None:
        self.given, self.is_played = given, False
        self.pressed, self.released = set(), set()
        self.hold = {name for name in self.hold if not name.startswith(("tap:", "text:", "repeat:", "unicode:", "scancode:"))}
        self.axes = {name: value for name, value in self.axes.items() if not name.startswith(("wheel", "mouseD"))}

    def play(self) -> None:
        """Sends the events for this frame's input. It waits until the game first reads any, so that the player's are fresh."""
        if self.is_played:
            return
        self.is_played = True
        players = self.player.take()
        frame = players if self.given is None else self.given
        old_axes, was_down = self.axes, self.down
        self.hold, self.axes = set(frame.get("hold") or ()), {name: value for name, value in (frame.get("axes") or {}).items() if value}
        if self.given is None:
            self.hold |= was_down & self.own
        once = sorted(name for name in self.hold if name.startswith(("tap:", "text:", "repeat:", "unicode:", "scancode:")))
        self.down = self.hold.difference(once)
        self.down |= {name.partition(":")[0] for name in (*self.down, *self.axes) if PAD.fullmatch(name)}
        self.tell_changes(was_down, old_axes, [(entry.partition(":")[0], entry.partition(":")[2]) for entry in once])

    def tell_changes(self, was_down: set[str], old_axes: dict[str, float], once: list[tuple[str, str]]) -> None:
        characters = {entry.partition("=")[0]: entry.partition("=")[2] for kind, entry in once if kind == "unicode"}
        places = [entry.partition("=") for kind, entry in once if kind == "scancode"]
        self.scancodes.update((name, int(code)) for code, _, name in places if code.isdigit())
        text = "".join(entry for kind, entry in once if kind == "text")
        self.tell_motion(old_axes, was_down)
        changes = [(name, False) for name in sorted(was_down - self.down)]
        presses = [[(name, True)] for name in sorted(self.down - was_down)]
        presses += [[(name, name not in self.down), (name, name in self.down)] for kind, name in once if kind == "tap"]
        presses += [[(name, True)] for kind, name in once if kind == "repeat"]
        # Keys that typed in one frame come in the order of the text.
        presses.sort(key=lambda each: text.find(characters.get(each[0][0], each[0][0])))
        for name, is_down in changes + [change for each in presses for change in each]:
            self.tell(name, is_down, characters.get(name))
        for character in text:
            self.send(pygame.TEXTINPUT, text=character, window=None)

    def send(self, kind: int, **values: object) -> None:
        if kind not in self.blocked:
            self.queue.append(Event(kind, values))

    def tell(self, name: str, is_down: bool, character: str | None) -> None:
        (self.pressed if is_down else self.released).add(name)
        code, pad, touch = key_code(name), PAD.fullmatch(name), TOUCH.fullmatch(name)
        if name in BUTTON_NUMBERS:
            self.click(BUTTON_NUMBERS[name], is_down)
        elif code is not None:
            self.send(pygame.KEYDOWN if is_down else pygame.KEYUP, key=code, mod=self.mods(), window=None,
                      scancode=self.scancodes.get(name, SCANCODES.get(code, 0)),
                      unicode=usual_character(code) if character is None else character)
        elif touch:
            self.touch(pygame.FINGERDOWN if is_down else pygame.FINGERUP, name, {})
        elif pad:
            self.tell_pad(pad, is_down)
        elif name == "unfocused":
            self.send(pygame.ACTIVEEVENT, gain=int(not is_down), state=INPUT_FOCUS)
            self.send(pygame.WINDOWFOCUSLOST if is_down else pygame.WINDOWFOCUSGAINED, window=None)

    def click(self, button: int, is_down: bool) -> None:
        kind = pygame.MOUSEBUTTONDOWN if is_down else pygame.MOUSEBUTTONUP
        self.send(kind, pos=self.mouse_position(), button=button, touch=False, window=None)

    def touch(self, kind: int, name: str, old_axes: dict[str, float]) -> None:
        x, y = ((self.axes.get(name + axis, 0) + 1) / 2 for axis in "XY")
        old_x, old_y = ((old_axes.get(name + axis, 0) + 1) / 2 for axis in "XY") if old_axes else (x, y)
        self.send(kind, touch_id=1, finger_id=int(name[len("touch"):]), x=x, y=y, dx=x - old_x, dy=y - old_y, pressure=1.0)

    def hat(self, pad: int, hat: int) -> tuple[int, int]:
        ways = [way for side, way in HAT_SIDES.items() if f"pad{pad + 1}:hat{hat}{side}" in self.down]
        return sum(way for axis, way in ways if axis == 0), sum(way for axis, way in ways if axis == 1)

    def tell_pad(self, match: re.Match[str], is_down: bool) -> None:
        index = int(match[1]) - 1
        if not match[2] and is_down:
            self.send(pygame.JOYDEVICEADDED, device_index=index, guid="0" * 32)
        elif not match[2]:
            self.send(pygame.JOYDEVICEREMOVED, instance_id=index)
        elif match[2] == "hat":
            self.send(pygame.JOYHATMOTION, joy=index, instance_id=index, hat=int(match[3]), value=self.hat(index, int(match[3])))
        else:
            self.send(pygame.JOYBUTTONDOWN if is_down else pygame.JOYBUTTONUP, joy=index, instance_id=index, button=int(match[3]))

    def tell_motion(self, old_axes: dict[str, float], was_down: set[str]) -> None:
        axes, before = self.axes, self.pointer
        self.pointer = None
        x, y = self.pointer = self.mouse_position()
        motion = (x - before[0], y - before[1]) if before else (0, 0)
        if "mouseDX" in axes or "mouseDY" in axes:
            motion = (round(axes.get("mouseDX", 0)), round(axes.get("mouseDY", 0)))
        if motion != (0, 0):
            self.unread_motion = (self.unread_motion[0] + motion[0], self.unread_motion[1] + motion[1])
            buttons = tuple(int(MOUSE_BUTTONS[number] in was_down) for number in (1, 2, 3))
            self.send(pygame.MOUSEMOTION, pos=(x, y), rel=motion, buttons=buttons, touch=False, window=None)
        wheel_x, wheel_y = round(axes.get("wheelX", 0)), round(axes.get("wheelY", 0))
        for is_down in (True, False) * abs(wheel_y):
            self.click(WHEEL_UP if wheel_y > 0 else WHEEL_DOWN, is_down)
        if wheel_x or wheel_y:
            self.send(pygame.MOUSEWHEEL, x=wheel_x, y=wheel_y, precise_x=float(wheel_x), precise_y=float(wheel_y),
                      flipped=False, touch=False)
        moved = sorted(name for name in axes.keys() | old_axes.keys() if axes.get(name) != old_axes.get(name))
        for finger in dict.fromkeys(name[:-1] for name in moved if name[:-1] in was_down & self.down and TOUCH.match(name)):
            self.touch(pygame.FINGERMOTION, finger, old_axes)
        for pad in filter(None, map(PAD.fullmatch, moved)):
            index = int(pad[1]) - 1
            self.send(pygame.JOYAXISMOTION, joy=index, instance_id=index, axis=int(pad[3] or 0), value=axes.get(pad[0], 0.0))

    def mods(self) -> int:
        return sum({bit for name, bit in MODIFIERS.items() if name in self.down})

    def mouse_position(self) -> tuple[int, int]:
        x, y = self.pointer or (round((self.axes.get(name, 0) + 1) * size / 2) for name, size in zip(MOUSE_AXES, self.window_size()))
        return x, y

    def button(self, name: str, is_down: bool) -> bool:
        self.learn([name])
        self.own.add(name)
        if self.given is None and is_down != (name in self.down):
            self.down ^= {name}
            self.hold ^= {name}
        return name in self.down

    def axis(self, name: str, value: float) -> float:
        self.learn([], [name])
        if self.given is None:
            self.axes[name] = self.player.axes[name] = value
        return self.axes.get(name, 0)

    def unknown_names(self) -> list[str]:
        """The buttons that have been played, and that no event or state can give the game."""
        others = self.pressed - {*BUTTON_NUMBERS, *self.own, "unfocused"}
        return sorted(name for name in others if key_code(name) is None and not PAD.fullmatch(name) and not TOUCH.fullmatch(name))

    def record(self) -> Input:
        return {"hold": sorted(self.hold), "axes": {name: value for name, value in sorted(self.axes.items()) if value}}
