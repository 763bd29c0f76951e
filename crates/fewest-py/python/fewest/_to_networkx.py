"""A puzzle's board as a NetworkX graph."""

import json
from collections.abc import Callable
from typing import Any

from ._from_networkx import CREATOR


def to_networkx(text: str, node_of: Callable[[Any], Any]) -> Any:
    """`text` is the library's JSON of the board, and `node_of` gives the caller's node for a cell that it names."""
    try:
        import networkx  # type: ignore[import-untyped]
    except ImportError as error:
        raise ImportError("`to_networkx` needs NetworkX, which `pip install networkx` installs") from error

    def node(name: Any) -> Any:
        return tuple(name) if isinstance(name, list) else node_of(name)

    board = json.loads(text)
    lanes = [(node(lane.pop("from")), node(lane.pop("to")), _lane_attributes(lane)) for lane in board["lanes"]]
    has_parallel_lanes = len({(source, target) for source, target, _ in lanes}) < len(lanes)
    graph = networkx.MultiDiGraph() if has_parallel_lanes else networkx.DiGraph()
    for cell in board["cells"]:
        name = cell.pop("name")
        if "xy" in cell:
            cell["xy"] = tuple(cell["xy"])
        graph.add_node(node(name), **cell)
    graph.add_edges_from(lanes)
    for closure in board["keep_out"]:
        _close(graph, closure, node)

    def zone(places: dict[str, Any]) -> list[Any]:
        # A lane is a list, since a tuple could be a node.
        return [*map(node, places["cells"]), *([node(end) for end in ends] for ends in places["lanes"])]

    graph.graph["creator"] = CREATOR
    graph.graph["clearance"] = board["clearance"]
    graph.graph["exclusive"] = [zone(places) for places in board["zones"]]
    graph.graph["stations"] = {name: [*map(node, cells)] for name, cells in board["stations"].items()}
    graph.graph["no_turn"] = _turns(board, node)
    return graph


def _lane_attributes(lane: dict[str, Any]) -> dict[str, Any]:
    if "via" in lane:
        lane["via"] = [tuple(point) for point in lane["via"]]
    if "length" in lane:
        lane["weight"] = lane.get("cost", lane["length"])
    return lane


def _close(graph: Any, closure: dict[str, Any], node: Callable[[Any], Any]) -> None:
    """Adds some labels to the attribute `keep_out` of the nodes and the edges that are closed to them."""
    closed = [graph.nodes[node(cell)] for cell in closure["cells"]]
    for one, other in closure["lanes"]:
        for source, target in [(node(one), node(other)), (node(other), node(one))]:
            if graph.has_edge(source, target):
                closed += graph[source][target].values() if graph.is_multigraph() else [graph[source][target]]
    labels = tuple(closure["labels"])
    for attributes in closed:
        attributes["keep_out"] = attributes.get("keep_out", ()) + labels


def _turns(board: dict[str, Any], node: Callable[[Any], Any]) -> object:
    """A list, or on a board with several vehicle types a dict from a type, or `*` for all, to its list."""
    has_types = len(board["vehicle_types"]) > 1
    by_type: dict[str, list[tuple[Any, ...]]] = {name: [] for name in ["*", *board["vehicle_types"]]}
    for turn in board["no_turn"]:
        vehicle = turn["vehicle"] if has_types and turn["vehicle"] is not None else "*"
        by_type[vehicle].append(tuple(map(node, turn["cells"])))
    return by_type if has_types else by_type["*"]
