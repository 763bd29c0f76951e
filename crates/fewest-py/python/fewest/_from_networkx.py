"""A NetworkX graph as a puzzle's `board`."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from ._nodes import Names, by_key, name_of, paths

# The attributes that are read beside an edge's length. All but a node's `level` are keys of a puzzle's file.
LANE_KEYS = ("cost", "via", "speed", "speed_percent", "loaded", "vehicle", "id")
NODE_KEYS = ("xy", "level")
GRAPH_KEYS = ("no_turn", "stations", "clearance", "exclusive")
ATTRIBUTES = (*LANE_KEYS, *NODE_KEYS, *GRAPH_KEYS)
# Those that forbid, price or slow a move.
_BINDING = frozenset(ATTRIBUTES) - {"id", "stations", *NODE_KEYS}
# The value of `graph.graph["creator"]` by which a graph from `Puzzle.to_networkx` is known.
CREATOR = "fewest"


def chosen_attributes(
    graph: Any, asked: bool | Iterable[str] | None, length: str | None, has_vehicles: bool
) -> set[str]:
    """The attributes to read. In a plain graph a name such as `cost` may mean anything, so none is read unasked."""
    if asked is None and (has_vehicles or _is_ours(graph)):
        asked = True
    if asked is None:
        present = {key for *_, data in graph.edges(data=True) for key in data} | graph.graph.keys()
        if unread := sorted(_BINDING & present - {length}):
            advice = "pass `attributes=True` to obey, or `attributes=False` to ignore"
            warnings.warn(f"the graph has {', '.join(map(repr, unread))}, which is not read; {advice}", stacklevel=3)
        return set()
    if isinstance(asked, bool):
        return set(ATTRIBUTES) - {length} if asked else set()
    chosen = {asked} if isinstance(asked, str) else set(asked)
    if unknown := chosen.difference(ATTRIBUTES):
        raise ValueError(f"`attributes` has {min(map(repr, unknown))}, and can have only {', '.join(ATTRIBUTES)}")
    return chosen


def graph_key(graph: Any, key: str, given: object, attributes: set[str]) -> object:
    """The argument, or else the graph's own attribute of that name."""
    return graph.graph.get(key) if given is None and key in attributes else given


def board(graph: Any, names: Names, keys: Mapping[str, Any], attributes: set[str]) -> dict[str, object]:
    """`keys` are the arguments `length`, `xy`, `no_turn`, `stations` and `vehicle`."""
    return {
        "cells": list(names.values()),
        "arcs" if graph.is_directed() else "edges": _lanes(graph, names, keys["length"], attributes),
        "xy": _places(graph, names, keys["xy"], attributes),
        "no_turn": paths(graph_key(graph, "no_turn", keys["no_turn"], attributes), names),
        "stations": by_key(graph_key(graph, "stations", keys["stations"], attributes), names),
        "vehicle": keys["vehicle"],
    }


def _is_ours(graph: Any) -> bool:
    return bool(graph.graph.get("creator") == CREATOR)


def _lanes(graph: Any, names: Names, length: str | None, attributes: set[str]) -> list[object]:
    """The reader judges the lengths, so they go to it as texts."""
    edges = list(graph.edges(data=True))
    stated = [data.get(length or ("length" if _is_ours(graph) else "weight")) for *_, data in edges]
    if length is not None and edges and all(amount is None for amount in stated):
        raise ValueError(f"no edge of the graph has the attribute {length!r}")
    details = [_details(graph, data, attributes) for *_, data in edges]
    has_tables = any(details)
    if has_tables or _is_ours(graph) or any(amount is not None and amount != 1 for amount in stated):
        lengths = [None if amount is None else str(amount) for amount in stated]
    else:
        lengths = [None] * len(edges)
    lanes: list[object] = []
    for (source, target, _), amount, keys in zip(edges, lengths, details):
        ends = [names[source], names[target]]
        if has_tables:
            lanes.append({"from": ends[0], "to": ends[1], "length": amount, **keys})
        else:
            lanes.append(ends if amount is None else [*ends, amount])
    return lanes


def _details(graph: Any, data: Mapping[str, Any], attributes: set[str]) -> dict[str, object]:
    details = {key: data[key] for key in LANE_KEYS if key in attributes and data.get(key) is not None}
    if isinstance(details.get("via"), Iterable):
        details["via"] = list(details["via"])
        if len(details["via"]) > 1 and not graph.is_directed():
            raise ValueError("an undirected edge has no first end for the points of its `via`; use a `DiGraph`")
    return details


def _places(graph: Any, names: Names, xy: object, attributes: set[str]) -> object:
    if xy is None and "xy" in attributes:
        xy = {node: data["xy"] for node, data in graph.nodes(data=True) if data.get("xy") is not None} or None
    if not isinstance(xy, Mapping):
        return xy
    levels = dict(graph.nodes(data="level")) if "level" in attributes else {}

    def with_level(node: object, place: object) -> object:
        if not isinstance(place, Iterable) or isinstance(place, str):
            return place
        parts = list(place)
        return [*parts, levels[node]] if len(parts) == 2 and levels.get(node) is not None else parts

    return {name_of(node, names): with_level(node, place) for node, place in xy.items()}
