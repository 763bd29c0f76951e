"""NumPy's arrays and NetworkX's graphs as a puzzle's keys. Neither library is imported here."""

import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any


def is_array(value: object) -> bool:
    return "numpy" in sys.modules and isinstance(value, sys.modules["numpy"].ndarray)


def is_graph(value: object) -> bool:
    return "networkx" in sys.modules and isinstance(value, sys.modules["networkx"].Graph)


def is_view(value: object) -> bool:
    """`G.nodes`, `G.edges` and `G[v]` are mappings too, but stand for the lists that they yield."""
    return type(value).__module__ in ("networkx.classes.reportviews", "networkx.classes.coreviews")


def listed(view: Any) -> list[Any]:
    # A multigraph's edges come with their keys, which are no lengths.
    has_keys = type(view).__name__.endswith("MultiEdgeView")
    return [item[:2] if has_keys else item for item in view]


def mask_diagram(mask: Any) -> str:
    """The board whose cell (x, y) exists where `mask[y, x]` is true, and not masked."""
    numpy = sys.modules["numpy"]
    mask, is_masked = _table(mask, "a board's mask")
    if mask.dtype.kind in "biuf":
        mask = numpy.where(is_masked, 0, mask)
    if mask.dtype.kind not in "biuf" or not ((mask == 0) | (mask == 1)).all():
        raise ValueError("a board's mask holds only True or 1, for a cell, and False or 0, for a wall")
    marks = numpy.full((mask.shape[0], mask.shape[1] + 1), ord("/"), dtype=numpy.uint8)
    marks[:, :-1] = numpy.where(mask, numpy.uint8(ord(".")), numpy.uint8(ord("#")))
    return str(marks.tobytes()[:-1], "ascii")


def array_diagram(array: Any) -> str:
    """The diagram whose marks are the array's items, with walls where it is masked."""
    array, is_masked = _table(array, "a diagram")
    if array.dtype.kind not in "iuUO":
        raise ValueError(f"a diagram holds integers or texts, and this array holds {array.dtype}")
    both = zip(array.tolist(), is_masked.tolist())
    rows = [["#" if is_wall else str(mark) for mark, is_wall in zip(*row)] for row in both]
    for mark in (mark for row in rows for mark in row):
        # A single column has no separators, so a longer mark would be read as several.
        if mark.split() != [mark] or not set(mark).isdisjoint(",|/") or (len(mark) > 1 and array.shape[1] == 1):
            raise ValueError(f"{mark!r} cannot be one mark of this diagram; give a dict from label to cells")
    return "\n".join(" ".join(row) for row in rows)


def with_diagrams(end: object) -> object:
    """A start, a goal or a list of goals, with diagrams for its arrays."""
    if isinstance(end, (list, tuple)):
        return [array_diagram(goal) if is_array(goal) else goal for goal in end]
    return array_diagram(end) if is_array(end) else end


def _table(array: Any, name: str) -> tuple[Any, Any]:
    """The plain array, and which of its items are masked."""
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"{name} needs rows and columns, and this array has the shape {array.shape}")
    numpy = sys.modules["numpy"]
    return numpy.asarray(array), numpy.ma.getmaskarray(array)


def node_names(graph: Any) -> dict[Hashable, str]:
    """A name of its own for each node: its `str`, unless that is taken or means a free goal."""
    names = {node: str(node) for node in graph}
    uses = Counter([*names.values(), "?"])
    for node, name in names.items():
        if uses[name] > 1 or name.strip() == "?":
            name = repr(node)
            while name in uses:
                name += "'"
            names[node], uses[name] = name, 1
    return names


def graph_board(graph: Any, names: Mapping[Hashable, str], length: str | None, xy: Any) -> dict[str, object]:
    """The reader judges the lengths, so they go to it as texts."""
    lanes = [(names[a], names[b], data.get(length or "weight")) for a, b, data in graph.edges(data=True)]
    if length is not None and lanes and all(own is None for *_, own in lanes):
        raise ValueError(f"no edge of the graph has the attribute {length!r}")
    has_lengths = any(own is not None and own != 1 for *_, own in lanes)
    listed = [(a, b, str(own)) if has_lengths and own is not None else (a, b) for a, b, own in lanes]
    places = {name_of(node, names): place for node, place in xy.items()} if isinstance(xy, Mapping) else xy
    return {"cells": list(names.values()), "arcs" if graph.is_directed() else "edges": listed, "xy": places}


def name_of(node: Any, names: Mapping[Hashable, str]) -> str:
    """What is no node gets a name that no node has, for the reader to refuse."""
    if _is_node(node, names):
        return names[node]
    name, taken = str(node), set(names.values())
    while name in taken:
        name = repr(name)
    return name


def on_graph(placement: object, names: Mapping[Hashable, str]) -> object:
    """A start or a goal, with names for its nodes. A tuple that is a node is one cell, not a list of cells."""

    def cell(value: object) -> str:
        is_free = isinstance(value, str) and value == "?" and value not in names
        return "?" if is_free else name_of(value, names)

    def cells(value: object) -> object:
        if is_view(value):
            value = listed(value)
        if isinstance(value, Mapping):
            return {key: cells(item) for key, item in value.items()}
        if _is_node(value, names) or isinstance(value, str) or not isinstance(value, Iterable):
            return cell(value)
        if isinstance(value, tuple) and not any(_is_node(item, names) for item in value):
            return cell(value)
        named = [cells(item) if isinstance(item, Mapping) else cell(item) for item in value]
        return sorted(named, key=str) if isinstance(value, (set, frozenset)) else named

    if isinstance(placement, (list, tuple)):
        return [on_graph(goal, names) for goal in placement]
    return cells(placement) if isinstance(placement, Mapping) else placement


def _is_node(value: Any, names: Mapping[Hashable, str]) -> bool:
    try:
        return value in names
    except TypeError:
        return False
