"""Hitstop adapter for pygame: obeys the inspector's "set" and "destroy"."""

from __future__ import annotations

from typing import Any, TypedDict

from pygame.sprite import Sprite

from . import variables
from .body import Body
from .census import Census
from .layout import shift
from .player import Input


class Command(TypedDict, total=False):
    do: str
    input: Input
    dt: float
    entity: str
    component: str
    field: str
    value: Any
    error: str


def obey(command: Command, census: Census) -> None:
    """Raises an error that says why, if it cannot."""
    if command.get("do") not in ("set", "destroy"):
        raise ValueError(f"the game cannot {command.get('do')}")
    body = next((body for body in census.world.bodies.values() if str(body.id) == command.get("entity")), None)
    if not body:
        raise ValueError(f"there is no entity {command.get('entity')} that can be changed")
    if command["do"] == "destroy":
        return destroy(body, census)
    values = {command["field"]: command["value"]} if "field" in command else command["value"]
    if command.get("component") == "Transform" and body.state and values.keys() == {"position"}:
        x, y = map(float, values["position"])
        shift(body.get(), x - body.state[0], y - body.state[1])
    elif command.get("component") == "Vars" and body.watch:
        set_variables(body, values)
    else:
        raise ValueError("only a position and variables can be set")
    return census.world.read([body])


def set_variables(body: Body, values: dict[str, object]) -> None:
    for name, value in values.items():
        if body.scope is not None and name not in body.scope:
            raise ValueError(f"{name} is a local of a running function, which Python lets nobody else set")
        if body.getters and name in body.getters.vectors and isinstance(value, dict):
            set_axes(body.getters.get(body.get(), name), body.getters.vectors[name], value)
            continue
        for holder in (body.get(),) if body.scope is None else (body.get(), body.scope):
            variables.write(holder, name, value, body.getters is not None and name in body.getters.names)


def set_axes(vector: object, old: dict[str, object], new: dict[str, object]) -> None:
    for axis, value in new.items():
        if value != old.get(axis):
            variables.write(vector, axis, value, is_property=True)


def destroy(body: Body, census: Census) -> None:
    thing = body.get()
    given = [things for tracked in census.tracked.values() for things in tracked.things]
    lists = [each for each in given + [node.value for node in census.finder.graph.reached] if isinstance(each, list)]
    holders = [things for things in lists if any(each is thing for each in things)]
    for things in holders:
        things[:] = [each for each in things if each is not thing]
    if isinstance(thing, Sprite) and Sprite.alive(thing):
        thing.kill()
    elif not holders:
        raise ValueError(f"{body.label} is in no group and no list")
