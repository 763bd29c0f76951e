"""A NetworkX graph's nodes, which may be of any type, under the names that the library knows them by."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, TypeAlias, cast

from ._foreign import is_view, listed

Names: TypeAlias = Mapping[Hashable, str]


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


def name_of(node: Any, names: Names) -> str:
    """What is no node gets a name that no node has, for the reader to refuse."""
    if _is_node(node, names):
        return names[node]
    name, taken = str(node), set(names.values())
    while name in taken:
        name = repr(name)
    return name


def on_graph(placement: object, names: Names) -> object:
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


def places(value: object, names: Names) -> object:
    """Cells, stations and lanes, as a zone or `keep_out` lists them. A pair that is no node itself is a lane."""
    items = _items(value, names)
    return name_of(value, names) if items is None else [place(item, names) for item in items]


def zones(value: object, names: Names) -> object:
    """A list of zones. What is no list goes on unchanged, for the reader to refuse."""
    items = _items(value, {})
    return value if items is None else [places(zone, names) for zone in items]


def paths(value: object, names: Names) -> object:
    """Lists of nodes, such as lanes or turns, or a dict of such lists."""
    if isinstance(value, Mapping) and not is_view(value):
        return {key: paths(item, names) for key, item in value.items()}
    items = _items(value, {})
    if items is None:
        return value
    return [path if _items(path, {}) is None else [name_of(node, names) for node in path] for path in items]


def stops(table: object, names: Names) -> object:
    """A dict from a label to its stops."""
    return {label: trip(value, names) for label, value in table.items()} if isinstance(table, Mapping) else table


def trip(stops: object, names: Names) -> object:
    """One piece's stops. Each is a node, a station, or a dict that has those under `at` or `any_of`."""

    def stop(value: object) -> object:
        if _is_node(value, names) or not isinstance(value, Mapping):
            return name_of(value, names)
        readers = {"at": name_of, "any_of": places}
        return {key: readers[key](item, names) if key in readers else item for key, item in value.items()}

    is_one = _is_node(stops, names) or isinstance(stops, (str, Mapping)) or not isinstance(stops, Iterable)
    return [stop(item) for item in ([stops] if is_one else cast(Iterable[object], stops))]


def by_key(table: object, names: Names) -> object:
    """A dict from a label or a station to its places."""
    return {key: places(value, names) for key, value in table.items()} if isinstance(table, Mapping) else table


def place(value: object, names: Names) -> object:
    """A cell, a station or a lane."""
    ends = _items(value, names)
    return name_of(value, names) if ends is None else [name_of(end, names) for end in ends]


def _items(value: object, names: Names) -> list[Any] | None:
    """The items of a value that stands for a list, and None for one that stands for one node."""
    if is_view(value):
        return listed(value)
    if _is_node(value, names) or isinstance(value, str) or not isinstance(value, Iterable):
        return None
    items = list(value)
    # A tuple with no node in it is more likely a node that was mistyped.
    if names and isinstance(value, tuple) and items and not any(_holds_a_name(item, names) for item in items):
        return None
    return sorted(items, key=str) if isinstance(value, (set, frozenset)) else items


def _holds_a_name(value: object, names: Names) -> bool:
    """Whether it is a node, a lane with a node, or a text that may name a station."""
    if isinstance(value, (list, tuple)) and any(_is_node(end, names) for end in value):
        return True
    return isinstance(value, str) or _is_node(value, names)


def _is_node(value: Any, names: Names) -> bool:
    try:
        return value in names
    except TypeError:
        return False
