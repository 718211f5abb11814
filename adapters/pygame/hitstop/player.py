"""Hitstop adapter for pygame: turns the player's events into each frame's Controls."""

from __future__ import annotations

from collections import Counter, deque
from typing import Callable, TypedDict

import pygame
from pygame.event import Event

# A key's name is its constant's, in small letters and without "K_".
KEYS: dict[str, int] = {name[2:].lower(): getattr(pygame, name) for name in dir(pygame) if name.startswith("K_")}
KEY_NAMES = {code: name for name, code in KEYS.items()}
# Where a US keyboard has each key.
SCANCODES: dict[int, int] = {code: getattr(pygame, "KSCAN_" + name.upper(), 0) for name, code in KEYS.items()}
# By pygame's number for each. Its 4 and 5 are the wheel.
MOUSE_BUTTONS = {1: "mouse1", 2: "mouse3", 3: "mouse2", 6: "mouse4", 7: "mouse5"}
HAT_SIDES = {"l": (0, -1), "r": (0, 1), "d": (1, -1), "u": (1, 1)}
LAST_ASCII = 126


class Input(TypedDict, total=False):
    hold: list[str]
    axes: dict[str, float]


def key_name(code: int) -> str:
    """A key of another layout, such as é, has no constant."""
    return KEY_NAMES.get(code, f"key{code}")


def key_code(name: str) -> int | None:
    return KEYS.get(name, int(name[3:]) if name.startswith("key") and name[3:].isdigit() else None)


def usual_character(code: int) -> str:
    return chr(code) if code <= LAST_ASCII else ""


class Player:
    def __init__(self, window_size: Callable[[], tuple[int, int]]) -> None:
        self.window_size = window_size
        self.waiting: deque[Event] = deque()
        # What lasts from frame to frame.
        self.held: set[str] = set()
        self.axes: dict[str, float] = {}
        # The real pads' instance ids and the fingers' ids, with the name of each.
        self.pads: dict[int, str] = {}
        self.fingers: dict[int, str] = {}
        # What has happened in the frame being made.
        self.changes: Counter[str] = Counter()
        self.once: set[str] = set()
        self.sums: Counter[str] = Counter()
        self.text = ""
        self.has_clicked = False
        # Each takes an event into the frame, and returns False if it must wait for the next.
        self.takers: dict[int, Callable[[Event], bool | None]] = {
            pygame.KEYDOWN: self.key, pygame.KEYUP: self.key, pygame.TEXTINPUT: self.type_text,
            pygame.MOUSEBUTTONDOWN: self.click, pygame.MOUSEBUTTONUP: self.click,
            pygame.MOUSEMOTION: self.motion, pygame.MOUSEWHEEL: self.wheel,
            pygame.FINGERDOWN: self.touch, pygame.FINGERUP: self.touch, pygame.FINGERMOTION: self.touch,
            pygame.JOYBUTTONDOWN: self.pad, pygame.JOYBUTTONUP: self.pad, pygame.JOYAXISMOTION: self.pad, pygame.JOYHATMOTION: self.pad,
            pygame.JOYDEVICEADDED: lambda _: None, pygame.JOYDEVICEREMOVED: self.unplug,
            pygame.WINDOWFOCUSLOST: lambda _: self.press("unfocused", True),
            pygame.WINDOWFOCUSGAINED: lambda _: self.press("unfocused", False),
            pygame.ACTIVEEVENT: lambda _: None,
        }

    def press(self, name: str, is_down: bool) -> bool:
        """Changes a button, unless the frame cannot hold another change of it."""
        if (name in self.held) == is_down:
            return True
        if self.changes[name] == 2:
            return False
        self.held ^= {name}
        self.changes[name] += 1
        return True

    def place(self, position: tuple[float, float]) -> None:
        for name, at, size in zip(("mouseX", "mouseY"), position, self.window_size()):
            self.axes[name] = 2 * at / size - 1

    def key(self, event: Event) -> bool:
        name, is_down = key_name(event.key), event.type == pygame.KEYDOWN
        if is_down and name in self.held:
            self.once.add("repeat:" + name)
        elif not self.press(name, is_down):
            return False
        if is_down and event.unicode != usual_character(event.key):
            self.once.add(f"unicode:{name}={event.unicode}")
        if is_down and event.scancode != SCANCODES.get(event.key, 0):
            self.once.add(f"scancode:{event.scancode}={name}")
        return True

    def type_text(self, event: Event) -> None:
        self.text += event.text

    def click(self, event: Event) -> bool:
        if event.button not in MOUSE_BUTTONS:
            return True
        if not self.press(MOUSE_BUTTONS[event.button], event.type == pygame.MOUSEBUTTONDOWN):
            return False
        if not self.has_clicked:
            self.place(event.pos)
        self.has_clicked = True
        return True

    def motion(self, event: Event) -> bool:
        if not self.has_clicked:
            self.place(event.pos)
            self.sums.update(mouseDX=event.rel[0], mouseDY=event.rel[1])
        return not self.has_clicked

    def wheel(self, event: Event) -> None:
        self.sums.update(wheelX=event.x, wheelY=event.y)

    def touch(self, event: Event) -> bool:
        name = self.fingers.setdefault(event.finger_id, free_name("touch", self.fingers))
        if event.type == pygame.FINGERUP:
            del self.fingers[event.finger_id]
            return self.press(name, False)
        if self.changes[name]:
            return False
        self.axes[name + "X"], self.axes[name + "Y"] = 2 * event.x - 1, 2 * event.y - 1
        return self.press(name, True)

    def plug_in(self, instance: int) -> str:
        name = self.pads.setdefault(instance, free_name("pad", self.pads))
        self.held.add(name)
        return name

    def unplug(self, event: Event) -> None:
        name = self.pads.pop(event.instance_id, "")
        self.held = {each for each in self.held if each.partition(":")[0] != name}
        self.axes = {each: value for each, value in self.axes.items() if each.partition(":")[0] != name}

    def pad(self, event: Event) -> bool:
        name = self.plug_in(event.instance_id)
        if event.type == pygame.JOYAXISMOTION:
            self.axes[f"{name}:axis{event.axis}"] = event.value
        elif event.type == pygame.JOYHATMOTION:
            self.held -= {f"{name}:hat{event.hat}{side}" for side in HAT_SIDES}
            self.held |= {f"{name}:hat{event.hat}{side}" for side, (axis, way) in HAT_SIDES.items() if event.value[axis] == way}
        else:
            return self.press(f"{name}:button{event.button}", event.type == pygame.JOYBUTTONDOWN)
        return True

    def take(self) -> Input:
        """Takes as many of the waiting events as one frame can hold, in order, and returns that frame's input."""
        self.changes, self.once, self.sums, self.text, self.has_clicked = Counter(), set(), Counter(), "", False
        while self.waiting and self.takers[self.waiting[0].type](self.waiting[0]) is not False:
            self.waiting.popleft()
        hold = self.held | self.once | {"tap:" + name for name, count in self.changes.items() if count == 2}
        if self.text:
            hold.add("text:" + self.text)
        touching = self.held | self.changes.keys()
        axes = {name: value for name, value in self.axes.items() if not name.startswith("touch") or name[:-1] in touching}
        return {"hold": list(hold), "axes": {**axes, **self.sums}}


def free_name(prefix: str, taken: dict[int, str]) -> str:
    return next(name for name in (f"{prefix}{number + 1}" for number in range(len(taken) + 1)) if name not in taken.values())
