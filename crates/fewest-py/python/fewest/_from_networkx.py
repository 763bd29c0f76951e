"""A NetworkX graph as a puzzle's `board`."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._nodes import Names, by_key, name_of, paths

# The attributes that have a meaning of ours. All but a node's `level` are keys of a puzzle's file.
LANE_KEYS = ("cost", "via", "speed", "speed_percent", "wait", "loaded", "load_sets", "vehicle", "id")
NODE_KEYS = ("xy", "level")
GRAPH_KEYS = ("no_turn", "stations", "clearance", "exclusive")
ATTRIBUTES = (*LANE_KEYS, *NODE_KEYS, *GRAPH_KEYS, "keep_out")
# In a plain graph these may mean anything. The library obeys or refuses a `cost` there as it does in a file.
_ONLY_IF_ASKED = frozenset({"cost", "id", "stations", *NODE_KEYS})
# These go into a lane's table as they are. The library reads all other attributes of edges as it reads columns.
_PASSED_ON = ("cost", "via", "load_sets", "id")
# The value of `graph.graph["creator"]` by which a graph from `Puzzle.to_networkx` is known.
CREATOR = "fewest"


@dataclass(frozen=True)
class Choice:
    """Which attributes are read with the meanings of `ATTRIBUTES`, and which play no part at all."""

    read: frozenset[str]
    ignored: list[str]


def choose(
    graph: Any, asked: bool | Iterable[str] | None, ignore: str | Iterable[str], length: str | None, has_vehicles: bool
) -> Choice:
    """`asked`, `ignore` and `length` are the arguments `attributes`, `ignore` and `length`."""
    ignored = _names(ignore)
    if asked is True or (asked is None and (has_vehicles or _is_ours(graph))):
        read = set(ATTRIBUTES)
    elif asked is None:
        read = set(ATTRIBUTES) - _ONLY_IF_ASKED
        has_curves = any(via is not None for *_, via in graph.edges(data="via"))
        if has_curves or graph.graph.get("clearance"):
            read.update(NODE_KEYS)
    else:
        read = set(_names(asked or ()))
        if unknown := read.difference(ATTRIBUTES):
            raise ValueError(f"`attributes` has {min(map(repr, unknown))}, and can have only {', '.join(ATTRIBUTES)}")
        ignored += [name for name in ATTRIBUTES if name not in read]
    return Choice(frozenset(read.difference(ignored) - {length}), ignored)


def graph_key(graph: Any, key: str, given: object, choice: Choice) -> object:
    """The argument, or else the graph's own attribute of that name."""
    return graph.graph.get(key) if given is None and key in choice.read else given


def board(graph: Any, names: Names, keys: Mapping[str, Any], choice: Choice) -> dict[str, object]:
    """`keys` are the arguments `length`, `xy`, `no_turn`, `stations` and `vehicle`."""
    return {
        "cells": list(names.values()),
        **_lanes(graph, names, keys["length"], choice),
        "xy": _places(graph, names, keys["xy"], choice),
        "no_turn": paths(graph_key(graph, "no_turn", keys["no_turn"], choice), names),
        "stations": by_key(graph_key(graph, "stations", keys["stations"], choice), names),
        "vehicle": keys["vehicle"],
    }


def keep_out(graph: Any, names: Names, given: object, known: set[str], choice: Choice) -> object:
    """The argument `keep_out`, with the nodes that attributes close to all, and the places that they close to some.

    `known` are the puzzle's labels and sides. What is closed only to others is open.
    """
    closed: dict[str, list[object]] = defaultdict(list)
    nodes = list(graph.nodes(data=True))
    columns = _columns([data for _, data in nodes], skipped=ATTRIBUTES)
    if columns:
        are_closed = _native.closed_nodes([names[node] for node, _ in nodes], columns, choice.ignored)
        for (node, _), is_closed in zip(nodes, are_closed):
            if is_closed:
                closed["*"].append(names[node])
    if "keep_out" in choice.read:
        for node, data in nodes:
            for label in _labels(data.get("keep_out")):
                closed[label].append(names[node])
        for source, target, labels in graph.edges(data="keep_out"):
            for label in _labels(labels):
                _refuse_partial_closure(graph, source, target, label)
                closed[label].append([names[source], names[target]])
    table = by_key(given, names)
    added = {label: places for label, places in closed.items() if label == "*" or label in known}
    if not added or not isinstance(table, (dict, type(None))):
        return table
    for label, places in (table or {}).items():
        added.setdefault(str(label), []).extend(places if isinstance(places, list) else [places])
    return added


def _labels(value: object) -> list[str]:
    if isinstance(value, bool):
        raise ValueError("the attribute `keep_out` lists labels; to close a place to all, name it `closed`")
    return [] if value is None else _names(value)


def _refuse_partial_closure(graph: Any, source: object, target: object, label: str) -> None:
    """In a puzzle, `keep_out` closes every lane between two cells."""
    for tail, head in [(source, target), (target, source)]:
        if graph.has_edge(tail, head):
            edges = graph[tail][head].values() if graph.is_multigraph() else [graph[tail][head]]
            if any(label not in _labels(data.get("keep_out")) for data in edges):
                why = f"only some of the edges between {source!r} and {target!r} are closed to {label!r}"
                raise ValueError(f"`keep_out` cannot be obeyed: {why}; to plan without it, list it in `ignore`")


def _names(value: object) -> list[str]:
    """One name may stand without its list."""
    return [str(name) for name in value] if isinstance(value, Iterable) and not isinstance(value, str) else [str(value)]


def _is_ours(graph: Any) -> bool:
    return bool(graph.graph.get("creator") == CREATOR)


def _columns(rows: list[Mapping[Any, Any]], skipped: Iterable[str]) -> list[tuple[str, list[tuple[int, str]]]]:
    """The library judges the values, so they go to it as the texts that a file would have."""
    columns: dict[str, list[tuple[int, str]]] = defaultdict(list)
    left_out = set(skipped)
    for number, data in enumerate(rows):
        for name, value in data.items():
            if name not in left_out:
                columns[str(name)].append((number, str(value)))
    return list(columns.items())


def _lanes(graph: Any, names: Names, length: str | None, choice: Choice) -> dict[str, list[object]]:
    """The keys `edges` and `arcs`."""
    edges = list(graph.edges(data=True))
    if length is not None and edges and all(data.get(length) is None for *_, data in edges):
        raise ValueError(f"no edge of the graph has the attribute {length!r}")
    if length is None and _is_ours(graph) and any("length" in data for *_, data in edges):
        length = "length"
    ends = [(names[source], names[target]) for source, target, _ in edges]
    passed_on = [key for key in _PASSED_ON if key in choice.read]
    columns = _columns([data for *_, data in edges], skipped=[*passed_on, "keep_out"])
    is_directed = graph.is_directed()
    reading = _native.read_edges(ends, columns, is_directed, None if length is None else str(length), choice.ignored)
    details = [_details(data, passed_on, is_directed) for *_, data in edges]
    for table, read in zip(details, json.loads(reading.details)):
        table |= {key: value for key, value in read.items() if value not in (None, [])}
    has_tables = any(details)
    keeps_lengths = has_tables or _is_ours(graph) or reading.has_lengths

    lanes: dict[str, list[object]] = {"edges": [], "arcs": []}
    for (source, target), way, amount, table in zip(ends, reading.ways, reading.lengths, details):
        if way == "closed":
            continue
        if way == "backward":
            source, target = target, source
            if isinstance(table.get("via"), list):
                table["via"].reverse()
        listed = lanes["edges" if way == "both" else "arcs"]
        if has_tables:
            listed.append({"from": source, "to": target, "length": amount, **table})
        else:
            listed.append([source, target, amount] if keeps_lengths and amount is not None else [source, target])
    return lanes


def _details(data: Mapping[str, Any], keys: list[str], is_directed: bool) -> dict[str, Any]:
    details = {key: data[key] for key in keys if not _is_missing(data.get(key))}
    if isinstance(details.get("via"), str):
        raise ValueError("`via` cannot be obeyed: it is no list of points; to plan without it, list it in `ignore`")
    if isinstance(details.get("via"), Iterable):
        details["via"] = list(details["via"])
        if len(details["via"]) > 1 and not is_directed:
            raise ValueError("an undirected edge has no first end for the points of its `via`; use a `DiGraph`")
    return details


def _is_missing(value: object) -> bool:
    """pandas writes NaN where a value is missing."""
    return value is None or (isinstance(value, float) and value != value)


def _places(graph: Any, names: Names, xy: object, choice: Choice) -> object:
    if xy is None and "xy" in choice.read:
        xy = {node: data["xy"] for node, data in graph.nodes(data=True) if data.get("xy") is not None} or None
    if not isinstance(xy, Mapping):
        return xy
    levels = dict(graph.nodes(data="level")) if "level" in choice.read else {}

    def with_level(node: object, place: object) -> object:
        if not isinstance(place, Iterable) or isinstance(place, str):
            return place
        parts = list(place)
        return [*parts, levels[node]] if len(parts) == 2 and levels.get(node) is not None else parts

    return {name_of(node, names): with_level(node, place) for node, place in xy.items()}
