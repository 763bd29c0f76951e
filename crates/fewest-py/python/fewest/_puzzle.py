"""A puzzle, from keyword arguments, a file or a text."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from os import PathLike
from typing import Any, NoReturn, TypeAlias

from . import _foreign, _from_networkx, _native, _nodes
from ._arguments import optional
from ._drawing import Drawable
from ._encode import encode
from ._move import Move
from ._schedule import length as exact_length
from ._to_networkx import to_networkx

StrPath: TypeAlias = str | PathLike[str]


class Puzzle(Drawable):
    """A board, its pieces, the way they move, a start and a goal. It never changes once it is made.

    The arguments are the keys of a puzzle's file. Where that has a list, any iterable will do.

    Args:
        start: A diagram such as `"A.B/#.#"`, a 2-D NumPy array of a diagram's marks, or a dict from label to cells.
        goal: The same, where `"?"` frees a piece, or a list of goals of which any will do. In a dict, a label may
            have `{"any_of": cells}` or `{"exit": cells}`, and `"*": "?"` frees the rest. Where a rule captures,
            `{"left": n}` says how many pieces survive.
            `explore` and `Traffic` need no goal.
        anywhere: Whether the goal is a diagram that may stand anywhere on the board.
        blocks: Whether the cells with one label are one rigid piece.
        alike: Lists of blocks of one shape that may take each other's places in the goal.
        walls: Walls between neighbouring cells: pairs of cells, or a drawing in `+`, `-` and `|`.
        board: Left out if `start` is a diagram. Else `"8x8"`, `"line"`, `"plane"`, a diagram, `{"map": path}`,
            `{"edges": [...], "arcs": [...]}`, `{"site": path}`, a NetworkX `Graph` or `DiGraph`, or a NumPy mask that
            is true at `[y, x]` where `(x, y)` is a cell.
        lattice: `"hex"` gives each cell six neighbours. A diagram is then drawn as it looks, with a space between
            cells, and `x` counts its characters. Default `"square"`.
        length: The attribute that holds the lengths of a NetworkX graph's edges. Default `"weight"` or `"length"`.
        ignore: The attributes of a NetworkX graph that play no part. Any other that speaks of direction or closure is
            obeyed or refused, and so is one of numbers where no length is named.
        xy: For a NetworkX graph, a dict from node to `(x, y)` or `(x, y, level)`.
        no_turn: For a NetworkX graph, triples of nodes that may not follow each other, or a dict from a vehicle type
            to its triples.
        stations: For a NetworkX graph, a dict from a name to the nodes that it stands for.
        vehicle: For a NetworkX graph, the vehicle type, or a dict from label to type.
        attributes: Which of the keys for vehicles are read from a NetworkX graph: True for all, False for none, or
            their names. Edges may have the keys of a lane's table. Nodes may have `xy` and `level`, and both may have
            `keep_out`. The graph may have `no_turn`, `stations`, `clearance` and `exclusive`. By default, those that
            forbid or slow a move are read. All are if the graph is from `to_networkx`, or if `no_turn`, `stations`,
            `vehicle` or one of the next four is given.
        clearance: The least distance between two vehicles' centres. Default 0, and 1 on a site.
        exclusive: Zones that hold one vehicle at a time. Each is a list of cells and lanes, and a lane is a pair.
        loaded: The labels that start with a load.
        came_by: The lanes, as `(source, target)`, by which vehicles came to their starts.
        stops: A dict from a label with one piece to the stops that it makes, in order, before it ends on its goal.
            A stop is a cell, or a dict with `at` or `any_of`, and perhaps `wait` and `loaded`.
        ready: A dict from a label to the time before which its pieces stay on their starts.
        speed: A number, or a dict from label to number. Default 1.
        keep_out: A dict from a label, a side or `"*"` to the cells and lanes that it may not enter.
        moves: A rule such as `"knight"` or `{"leap": (1, 3)}`, a list of rules, or a dict from label to rule.
            Default `"step"`.
        count: `"moves"`; `"runs"`, where consecutive moves of one piece count as one; `"pushes"`; or `"length"`,
            which is the default where lanes have lengths.
        running: Under `"runs"`, the cell of a piece whose run is under way.
        sides: A dict from a side's name to the labels that play together.
        alternate: The sides that must take turns, in order.
        no_attack: Whether no move may leave a piece able to move onto one of another side.
        title: Shown in answers and pictures.
        format: The version of the keys, 1.

    Raises:
        ValueError: The puzzle is not valid. The message is the command line's.

    >>> Puzzle(board="line", moves="mirror", start={"o": [1, 2, 3]}, goal={"o": [0, 3, 5]}, title="Checkers")
    <fewest.Puzzle 'Checkers'>
    """

    def __init__(
        self,
        *,
        start: Any = None,
        goal: Any = None,
        board: Any = None,
        moves: str | Sequence[Any] | Mapping[Any, Any] | None = None,
        count: str | None = None,
        sides: Mapping[str, Any] | None = None,
        alternate: Sequence[str] | None = None,
        no_attack: bool | None = None,
        title: str | None = None,
        format: int | None = None,
        keep_out: Mapping[Any, Any] | None = None,
        length: str | None = None,
        xy: Mapping[Any, Any] | None = None,
        anywhere: bool | None = None,
        blocks: bool | None = None,
        alike: Iterable[Any] | None = None,
        walls: str | Iterable[Any] | None = None,
        clearance: float | Decimal | None = None,
        exclusive: Iterable[Any] | None = None,
        loaded: str | Iterable[Any] | None = None,
        came_by: Iterable[Any] | None = None,
        no_turn: Iterable[Any] | None = None,
        stations: Mapping[Any, Any] | None = None,
        vehicle: str | Mapping[Any, Any] | None = None,
        attributes: bool | Iterable[str] | None = None,
        ignore: str | Iterable[str] | None = None,
        lattice: str | None = None,
        stops: Mapping[Any, Any] | None = None,
        ready: float | Decimal | Mapping[Any, Any] | None = None,
        speed: float | Decimal | Mapping[Any, Any] | None = None,
        running: Any = None,
        **unknown: NoReturn,
    ) -> None:
        # The name that the library knows each node of a NetworkX graph by.
        self._names: dict[Hashable, str] = {}
        traffic: dict[str, object] = {"clearance": clearance, "exclusive": exclusive, "keep_out": keep_out}
        traffic |= {"loaded": loaded, "came_by": came_by, "stops": stops, "ready": ready, "speed": speed}
        for_graph = {"no_turn": no_turn, "stations": stations, "vehicle": vehicle, "length": length, "xy": xy}
        for_graph |= {"ignore": ignore}
        drawn = [board, start, *(goal if isinstance(goal, (list, tuple)) else [goal])]
        if lattice == "hex" and any(map(_foreign.is_array, drawn)):
            raise ValueError('a NumPy array has no meaning with `lattice="hex"`; give a diagram, drawn as it looks')
        if _foreign.is_graph(board):
            names = self._names = _nodes.node_names(board)
            vehicle_keys = (clearance, exclusive, loaded, came_by, no_turn, stations, vehicle)
            has_vehicles = any(value is not None for value in vehicle_keys)
            read = _from_networkx.choose(board, attributes, ignore or (), length, has_vehicles)
            traffic["clearance"] = _from_networkx.graph_key(board, "clearance", clearance, read)
            traffic["exclusive"] = _nodes.zones(_from_networkx.graph_key(board, "exclusive", exclusive, read), names)
            known = {str(name) for table in (start, sides) if isinstance(table, Mapping) for name in table}
            traffic["keep_out"] = _from_networkx.keep_out(board, names, keep_out, known, read)
            traffic["came_by"] = _nodes.paths(came_by, names)
            traffic["stops"] = _nodes.stops(stops, names)
            running = None if running is None else _nodes.name_of(running, names)
            start, goal = _nodes.on_graph(start, names), _nodes.on_graph(goal, names)
            board = _from_networkx.board(board, names, for_graph, read)
        elif length is not None or xy is not None:
            raise ValueError("`length` and `xy` go with a NetworkX graph; any other board has them in its own table")
        elif misplaced := [key for key, value in for_graph.items() if value is not None]:
            raise ValueError(f"`{misplaced[0]}` goes with a NetworkX graph; any other board has it in its own table")
        elif attributes is not None:
            raise ValueError("`attributes` goes with a NetworkX graph")
        elif _foreign.is_array(board):
            board = _foreign.mask_diagram(board)
        start, goal = map(_foreign.with_diagrams, (start, goal))
        keys = {"start": start, "goal": goal, "board": board, "moves": moves, "count": count, "sides": sides}
        keys |= {"alternate": alternate, "no_attack": no_attack, "title": title, "format": format, "lattice": lattice}
        keys |= {"anywhere": anywhere, "blocks": blocks, "alike": alike, "walls": walls, "running": running} | traffic
        given = {key: value for key, value in keys.items() if value is not None}
        self._native = _native.Puzzle.parse(encode(given | unknown), is_users=False, files=None)

    @classmethod
    def _of(cls, native: _native.Puzzle) -> Puzzle:
        puzzle = cls.__new__(cls)
        puzzle._native, puzzle._names = native, {}
        return puzzle

    def _like(self, native: _native.Puzzle) -> Puzzle:
        """Another puzzle on the same board."""
        puzzle = Puzzle._of(native)
        puzzle._names = self._names
        return puzzle

    @property
    def title(self) -> str | None:
        """The title, if it was given one."""
        return self._native.title

    @property
    def clearance(self) -> Decimal | None:
        """The least distance between two vehicles' centres: 0 with zones alone, and None where only cells are held."""
        return exact_length(self._native.clearance)

    @property
    def start(self) -> dict[str, list[Any]]:
        """Each label with its cells, as the argument `start` takes them. A block has all its cells."""
        return self._own_position(self._native.start())

    @property
    def goal(self) -> dict[str, Any] | list[dict[str, Any]] | None:
        """A dict as the argument `goal` takes it, or a list of several: a pattern has one for each of its places."""
        sizes = {label: len(cells) for label, cells in self._native.start()}
        goals = [self._own_goal(parts, sizes) for parts in self._native.goals()]
        return goals[0] if len(goals) == 1 else goals or None

    def _own_goal(self, parts: list[tuple[str, str, list[Any]]], sizes: dict[str, int]) -> dict[str, Any]:
        goal: dict[str, Any] = {}
        for label, kind, named in parts:
            cells, fixed = [self._own_cell(cell) for cell in named], goal.setdefault(label, [])
            if kind == "at":
                fixed += cells
            elif kind == "?":
                goal[label] = fixed + ["?"] * (sizes[label] - len(fixed)) if fixed else "?"
            else:
                table = {kind: cells[0] if kind == "left" else cells}
                goal[label] = fixed | table if isinstance(fixed, dict) else [*fixed, table] if fixed else table
        return goal

    @property
    def is_solved(self) -> bool:
        """Whether the start meets the goal. Without a goal, every start does."""
        return self._native.is_solved

    def legal_moves(self) -> list[Move]:
        """The single moves that can be made. Raises `ValueError` if they are endless, as a rook's on the plane are.

        Parallel lanes give a move each, and those differ in their `lane`.

        >>> Puzzle(start="A.B", goal=".AB").legal_moves()
        [Move(piece='A', source=(0, 0), target=(1, 0)), Move(piece='B', source=(2, 0), target=(1, 0))]
        """
        return self._native.legal_moves(self._own_move)

    def after(self, move: Sequence[Any]) -> Puzzle:
        """The puzzle that is left after a `Move` or a `(source, target)`. Raises `ValueError` if that is illegal.

        A `Move` takes its `lane` and its `via`. One that has no lane takes the cheapest that is open.
        The stops that are made stay made: the new puzzle has only those that lie ahead, and a wait that is still due.
        A piece that leaves is taken out of the start and the goal, and the order of turns goes on. Where a turn is a
        run, the piece that moved may go on with it at no cost.

        >>> Puzzle(start="A.", goal=".A").after(("a1", "b1")).is_solved
        True
        """
        match move:
            case (piece, source, target):
                pass
            case (source, target):
                piece = ""
            case _:
                raise ValueError(f"a move is a `Move` or `(source, target)`, and {move!r} is neither")
        stated = move if isinstance(move, Move) else Move(piece, source, target)
        lists = ([source, target], stated.via, stated.pushes, stated.captures)
        # As strings of digits, integers may be of any size.
        cells = json.loads(encode([map(self._named_cell, cells) for cells in lists]), parse_int=str)
        lane = None if stated.lane is None else str(stated.lane)
        return self._like(self._native.after(str(piece), json.dumps(cells), lane))

    def to_toml(self) -> str:
        """The puzzle as the text of a file, with its map or graph in it, which `loads` and the program read."""
        return self._native.to_toml()

    def to_json(self) -> str:
        """The same as one line of JSON, without a newline."""
        return self._native.to_json()

    def to_networkx(self) -> Any:
        """The board as it was read: a `networkx.DiGraph`, or a `MultiDiGraph` if it has parallel lanes.

        A two-way lane is two edges. An edge has the keys of its lane's table, and as `weight` its cost or else its
        length. A node has its `xy` and its `level`. Both have as `keep_out` the labels that they are closed to.
        `graph.graph` has `clearance`, `exclusive`, `stations` and `no_turn`. On a grid, edges join neighbouring cells.

        Raises:
            ImportError: NetworkX is not installed.
            ValueError: The board is endless.
        """
        return to_networkx(self._native.graph_json(), self._own_cell)

    @cached_property
    def _nodes(self) -> dict[str, Hashable]:
        return {name: node for node, name in self._names.items()}

    def _own_cell(self, cell: Any) -> Any:
        """A cell that the library named, as the caller knows it."""
        return self._nodes[cell] if self._names else cell

    def _own_move(self, piece: str, source: Any, target: Any, *details: Any) -> Move:
        """Only a grid has landings, pushes and captures, so the details name no node."""
        return Move(piece, self._own_cell(source), self._own_cell(target), *details)

    def _own_position(self, position: list[tuple[str, list[Any]]]) -> dict[str, list[Any]]:
        return {label: [self._own_cell(cell) for cell in cells] for label, cells in position}

    def _named_cell(self, cell: Any) -> Any:
        return _nodes.name_of(cell, self._names) if self._names else cell

    def _draw(self, *, as_html: bool) -> str:
        return self._native.draw(as_html)

    def __repr__(self) -> str:
        return "<fewest.Puzzle>" if self.title is None else f"<fewest.Puzzle {self.title!r}>"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Puzzle):
            return NotImplemented
        if self._names != other._names:
            return False
        try:
            # The text does not depend on the order in which a diagram's pieces were first met.
            return self._native.to_bytes() == other._native.to_bytes() or self.to_json() == other.to_json()
        except ValueError:
            return False

    def __hash__(self) -> int:
        return hash((self.title, frozenset((label, frozenset(cells)) for label, cells in self._native.start())))

    def __getstate__(self) -> tuple[bytes, dict[Hashable, str]]:
        return self._native.to_bytes(), self._names

    def __setstate__(self, state: tuple[bytes, dict[Hashable, str]]) -> None:
        self._native, self._names = _native.Puzzle.from_bytes(state[0]), state[1]


def load(
    path: StrPath,
    *,
    level: int | None = None,
    by: str | None = None,
    agents: int | None = None,
    map: StrPath | None = None,
    interchangeable: bool = False,
) -> Puzzle:
    """Reads the one puzzle in a TOML, JSON, Sokoban or MovingAI scenario file.

    Args:
        path: The file. The files that it names are relative to it.
        level: Of a file with several puzzles, take this one, from 1.
        by: Count `"moves"`, `"pushes"`, `"runs"` or `"length"`. Default the puzzle's own count.
        agents: Of a scenario, take the first so many rows. Default all.
        map: A scenario's map. Default the one that its rows name, beside it.
        interchangeable: In a scenario, let any agent take any goal.

    Raises:
        ValueError: The file cannot be read or is not valid. The message is the command line's.
    """
    agents = optional("agents", agents, 1)
    return Puzzle._of(_native.Puzzle.load(path, agents, map, bool(interchangeable), optional("level", level, 1), by))


def load_all(path: StrPath, *, by: str | None = None) -> list[Puzzle]:
    """Reads every puzzle in a file of JSON Lines, Sokoban levels or Rush Hour boards.

    `by` is as for `load`. Raises `ValueError` at the first bad puzzle; `load` with `level` reads any other.
    """
    return [Puzzle._of(native) for native in _native.Puzzle.load_all(path, by)]


def loads(text: str, *, level: int | None = None, by: str | None = None, files: StrPath | None = None) -> Puzzle:
    """Reads a puzzle from TOML, JSON or Sokoban levels. Raises `ValueError` if it is not valid.

    Args:
        text: Anybody may have written it.
        level: Of several puzzles, take this one, from 1.
        by: As for `load`.
        files: The puzzle names only files below this folder, and no error quotes them. Default the working folder.

    >>> loads('title = "Two steps" \\n start = "A.." \\n goal = "..A"')
    <fewest.Puzzle 'Two steps'>
    """
    folder = "." if files is None else files
    return Puzzle._of(_native.Puzzle.parse(text, is_users=True, files=folder, level=optional("level", level, 1), by=by))


def native_of(puzzle: Puzzle, *, needs_goal: bool) -> _native.Puzzle:
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a fewest.Puzzle, and found a {type(puzzle).__name__}; `fewest.load` reads a file")
    if needs_goal and not puzzle._native.has_goal:
        raise ValueError("the key `goal` is missing; only `explore` does without one")
    return puzzle._native
