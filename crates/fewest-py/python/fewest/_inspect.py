"""Describing a board before anything is planned on it."""

import json
import os
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from . import _foreign, _native
from ._arguments import limits
from ._drawing import Drawable
from ._puzzle import Puzzle

# The keys under which the report has one cell, and a list of cells or of lanes.
_ONE_CELL = frozenset({"cell", "junction", "from", "to", "name"})
_CELL_LISTS = frozenset({"cells", "closed"})
_LANE_LISTS = frozenset({"lanes", "no_return"})


class BoardKeys(NamedTuple):
    clearance: float | None
    vehicle: str | None
    lift: float | None
    ignore: list[str]
    one_way: bool


@dataclass(frozen=True)
class Inspection(Drawable):
    """What `inspect` found. `str` gives the text that the command line prints, and a notebook shows the board.

    The lists hold dicts with the keys of the program's JSON. Lengths and distances are `Decimal`.

    Attributes:
        source: What the board was read from.
        size: Its `cells`, `lanes`, `one_way` lanes, their `length`, its `extent` and its `levels`.
        clearance: The least distance between two vehicles' centres that was applied.
        is_default_clearance: Whether that is a site's default.
        stations: Each name that stands for cells, with those cells.
        dead_ends: Each `cell` with one neighbour, with the `depth` of its aisle and the `junction` where that begins.
        reach: For each kind of vehicle, the `parts` that it cannot reach or leave, and the lanes of `no_return`.
        zones: The `cells` and `lanes` of each zone that holds one vehicle at a time.
        near_cells: The pairs of `cells` that are nearer than the clearance, with their `distance`.
        blocked_lanes: Each `cell` that is nearer than the clearance to a `lane` between two others.
        near_lanes: The pairs of `lanes` that share no cell and come nearer than the clearance.
        levels: The names of the levels.
        vehicle_types: The names of the vehicle types.
        no_turn: The three `cells` of each forbidden turn, with its `vehicle` type if it is for one. None on a grid.
        cells: Each cell's `name`, with its `xy` and `level` if it has them. None on a grid.
        lanes: Each one-way lane, with the keys of a lane's table. None on a grid.
    """

    source: Literal["site", "map", "edge_list", "board", "puzzle"]
    size: dict[str, Any]
    clearance: Decimal
    is_default_clearance: bool = field(repr=False)
    stations: dict[str, list[Any]] = field(repr=False)
    dead_ends: list[dict[str, Any]] = field(repr=False)
    reach: list[dict[str, Any]] = field(repr=False)
    zones: list[dict[str, Any]] = field(repr=False)
    near_cells: list[dict[str, Any]] = field(repr=False)
    blocked_lanes: list[dict[str, Any]] = field(repr=False)
    near_lanes: list[dict[str, Any]] = field(repr=False)
    levels: list[str] = field(repr=False)
    vehicle_types: list[str] = field(repr=False)
    no_turn: list[dict[str, Any]] | None = field(repr=False)
    cells: list[dict[str, Any]] | None = field(repr=False)
    lanes: list[dict[str, Any]] | None = field(repr=False)
    _json: str = field(repr=False)
    _text: str = field(repr=False)
    _puzzle: Puzzle = field(repr=False, compare=False)
    _given_clearance: float | None = field(repr=False, compare=False)
    _title: str | None = field(repr=False, compare=False)

    def to_json(self) -> str:
        """The line that `fewest inspect --json` prints."""
        return self._json

    def _draw(self, *, as_html: bool) -> str:
        return _native.Board(self._puzzle._native, self.source).draw(self._given_clearance, self._title, as_html)

    def __str__(self) -> str:
        return self._text


def inspect(
    board: Any,
    *,
    clearance: float | Decimal | None = None,
    vehicle: str | int | None = None,
    lift: float | Decimal | None = None,
    ignore: str | Iterable[str] = (),
    one_way: bool = False,
    time_limit: float | None = 30,
    memory_limit: int | None = None,
) -> Inspection:
    """Reports a board's size, stations, dead ends, traps and tight places.

    Args:
        board: A `Puzzle`, a NetworkX graph, or the path of a site, a MovingAI map, an edge list or a puzzle.
        clearance: The least distance between two vehicles' centres. Default the puzzle's own, which on a site is 1.
        vehicle: For a site's own file, the vehicle type or graph that is read.
        lift: For a site's own file, the length of a change of level.
        ignore: For a site's own file or an edge list, the properties that need not be obeyed.
        one_way: Whether each line of an edge list is a one-way lane. That always holds if its name ends in `.arcs`.
        time_limit: In seconds. None is no limit.
        memory_limit: In MiB. Default half of the machine's, or its cgroup's.

    Raises:
        ValueError: The board cannot be read or is endless, or an argument is not valid or has no meaning for it.
        TimeoutError: The time limit came first.
        MemoryError: The memory limit came first.

    >>> inspect(Puzzle(board={"arcs": [["a", "b"], ["b", "a"], ["b", "c"]]}, start={"x": "a"})).reach[0]["no_return"]
    [('b', 'c')]
    """
    seconds, memory = limits(time_limit, memory_limit)
    started = time.monotonic()
    keys = BoardKeys(
        clearance=_length("clearance", clearance),
        vehicle=None if vehicle is None else str(vehicle),
        lift=_length("lift", lift),
        ignore=[ignore] if isinstance(ignore, str) else [str(name) for name in ignore],
        one_way=bool(one_way),
    )
    file = None
    if isinstance(board, (str, os.PathLike)):
        file = os.fsencode(board).decode(errors="replace")
        native = _native.Board.load(board, keys, (seconds, memory))
        puzzle = Puzzle._of(native.puzzle)
    else:
        puzzle = board
        if _foreign.is_graph(board):
            puzzle = _with_a_piece(board, keys.ignore)
            keys = keys._replace(ignore=[])
        if not isinstance(puzzle, Puzzle):
            raise TypeError(f"expected a fewest.Puzzle, a graph or a path, and found a {type(board).__name__}")
        native = _native.Board(puzzle._native, "puzzle" if puzzle is board else "board")
        native.admit(keys)
    if seconds is not None:
        seconds = max(0.0, seconds - (time.monotonic() - started))
    line, text = native.inspect(keys.clearance, file, (seconds, memory))

    def cell(name: Any) -> Any:
        return tuple(name) if isinstance(name, list) else puzzle._own_cell(name)

    report = json.loads(line, parse_float=Decimal)
    findings = ("dead_ends", "reach", "zones", "near_cells", "blocked_lanes", "near_lanes", "no_turn", "cells", "lanes")
    return Inspection(
        **{key: _converted(None, report[key], cell) for key in findings},
        **{key: report[key] for key in ("source", "is_default_clearance", "levels", "vehicle_types")},
        size=_converted(None, report["size"], cell),
        clearance=Decimal(report["clearance"]),
        stations={name: [*map(cell, cells)] for name, cells in report["stations"].items()},
        _json=line,
        _text=text,
        _puzzle=puzzle,
        _given_clearance=keys.clearance,
        _title=None if file is None else PurePath(file).stem,
    )


def _length(name: str, value: Any) -> float | None:
    try:
        return None if value is None else float(value)
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"invalid `{name}`: expected a length from 0, such as 0.8") from None


def _with_a_piece(graph: Any, ignore: list[str]) -> Puzzle:
    """The graph as a puzzle. Its one piece stands for nothing, and may have any of the graph's vehicle types."""
    if len(graph) == 0:
        raise ValueError("the graph has no node")
    vehicle = next((name for *_, name in graph.edges(data="vehicle") if name is not None), None)
    if isinstance(turns := graph.graph.get("no_turn"), dict):
        vehicle = next((name for name in turns if name != "*"), vehicle)
    return Puzzle(board=graph, start={"vehicle": [next(iter(graph))]}, vehicle=vehicle, attributes=True, ignore=ignore)


def _converted(key: str | None, value: Any, cell: Callable[[Any], Any]) -> Any:
    """A part of the report with the caller's own cells, exact amounts, and places as floats."""
    if value is None:
        return None
    if isinstance(value, dict):
        return {name: _converted(name, item, cell) for name, item in value.items()}
    if key in _ONE_CELL:
        return cell(value)
    if key in ("distance", "length", "cost", "wait"):
        return Decimal(value)
    if key in ("xy", "at", "extent"):
        return tuple(map(float, value))
    if not isinstance(value, list):
        return value
    if key == "via":
        return [tuple(map(float, point)) for point in value]
    if key in _CELL_LISTS:
        return [cell(name) for name in value]
    if key in _LANE_LISTS:
        return [tuple(map(cell, lane)) if isinstance(lane, list) else _converted(None, lane, cell) for lane in value]
    return [_converted(None, item, cell) for item in value]
