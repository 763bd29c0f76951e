"""A puzzle, from keyword arguments, a file or a text."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, NoReturn, TypeAlias

from . import _foreign, _native
from ._arguments import optional
from ._drawing import Drawable
from ._encode import encode

StrPath: TypeAlias = str | PathLike[str]


class Puzzle(Drawable):
    """A board, its pieces, the way they move, a start and a goal. It never changes once it is made.

    The arguments are the keys of a puzzle's file. Where that has a list, any iterable will do.

    Args:
        start: A diagram such as `"A.B/#.#"`, a 2-D NumPy array of a diagram's marks, or a dict from label to cells.
        goal: The same, where `"?"` frees a piece. Only `explore` does without one.
        board: Left out if `start` is a diagram. Else `"8x8"`, `"line"`, `"plane"`, a diagram, `{"map": path}`,
            `{"edges": [...], "arcs": [...]}`, `{"site": path}`, a NetworkX `Graph` or `DiGraph`, or a NumPy mask that
            is true at `[y, x]` where `(x, y)` is a cell.
        length: The attribute that holds the lengths of a NetworkX graph's edges. Default `"weight"`.
        xy: For pictures of a NetworkX graph, a dict from node to `(x, y)`.
        keep_out: A dict from a label or a side to the cells that it may not enter.
        moves: A rule such as `"knight"` or `{"leap": (1, 3)}`, a list of rules, or a dict from label to rule.
            Default `"step"`.
        count: `"moves"`; `"runs"`, where consecutive moves of one piece count as one; or `"length"`, which is the
            default where lanes have lengths.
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
        **unknown: NoReturn,
    ) -> None:
        # The name that the library knows each node of a NetworkX graph by.
        self._names: dict[Hashable, str] = {}
        closed: object = keep_out
        if _foreign.is_graph(board):
            self._names = _foreign.node_names(board)
            board = _foreign.graph_board(board, self._names, length, xy)
            start, goal, closed = (_foreign.on_graph(cells, self._names) for cells in (start, goal, keep_out))
        elif length is not None or xy is not None:
            raise ValueError("`length` and `xy` go with a NetworkX graph; any other board has them in its own table")
        elif _foreign.is_array(board):
            board = _foreign.mask_diagram(board)
        start, goal = (_foreign.array_diagram(end) if _foreign.is_array(end) else end for end in (start, goal))
        keys = {"start": start, "goal": goal, "board": board, "moves": moves, "count": count, "sides": sides}
        keys |= {"alternate": alternate, "no_attack": no_attack, "title": title, "format": format, "keep_out": closed}
        given = {key: value for key, value in keys.items() if value is not None}
        self._native = _native.Puzzle.parse(encode(given | unknown), is_users=False)

    @classmethod
    def _of(cls, native: _native.Puzzle) -> Puzzle:
        puzzle = cls.__new__(cls)
        puzzle._native, puzzle._names = native, {}
        return puzzle

    @property
    def title(self) -> str | None:
        """The title, if it was given one."""
        return self._native.title

    @cached_property
    def _nodes(self) -> dict[str, Hashable]:
        return {name: node for node, name in self._names.items()}

    def _own_cell(self, cell: Any) -> Any:
        """A cell that the library named, as the caller knows it."""
        return self._nodes[cell] if self._names else cell

    def _named_cell(self, cell: Any) -> Any:
        return _foreign.name_of(cell, self._names) if self._names else cell

    def _draw(self, *, as_html: bool) -> str:
        return self._native.draw(as_html)

    def __repr__(self) -> str:
        return "<fewest.Puzzle>" if self.title is None else f"<fewest.Puzzle {self.title!r}>"

    def __eq__(self, other: object) -> bool:
        return self.__getstate__() == other.__getstate__() if isinstance(other, Puzzle) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._native.to_bytes())

    def __getstate__(self) -> tuple[bytes, dict[Hashable, str]]:
        return self._native.to_bytes(), self._names

    def __setstate__(self, state: tuple[bytes, dict[Hashable, str]]) -> None:
        self._native, self._names = _native.Puzzle.from_bytes(state[0]), state[1]


def load(
    path: StrPath, *, agents: int | None = None, map: StrPath | None = None, interchangeable: bool = False
) -> Puzzle:
    """Reads the one puzzle in a TOML, JSON or MovingAI scenario file.

    Args:
        path: The file. The files that it names are relative to it.
        agents: Of a scenario, take the first so many rows. Default all.
        map: A scenario's map. Default the one that its rows name, beside it.
        interchangeable: In a scenario, let any agent take any goal.

    Raises:
        ValueError: The file cannot be read or is not valid. The message is the command line's.
    """
    return Puzzle._of(_native.Puzzle.load(path, optional("agents", agents, 1), map, bool(interchangeable)))


def load_all(path: StrPath) -> list[Puzzle]:
    """Reads every puzzle in a file, such as one of JSON Lines. Raises `ValueError` at the first that is not valid."""
    return [Puzzle._of(native) for native in _native.Puzzle.load_all(path)]


def loads(text: str) -> Puzzle:
    """Reads a puzzle from TOML or JSON. Raises `ValueError` if it is not valid.

    >>> loads('title = "Two steps" \\n start = "A.." \\n goal = "..A"')
    <fewest.Puzzle 'Two steps'>
    """
    return Puzzle._of(_native.Puzzle.parse(text, is_users=True))


def native_of(puzzle: Puzzle, *, needs_goal: bool) -> _native.Puzzle:
    if not isinstance(puzzle, Puzzle):
        raise TypeError(f"expected a fewest.Puzzle, and found a {type(puzzle).__name__}; `fewest.load` reads a file")
    if needs_goal and not puzzle._native.has_goal:
        raise ValueError("the key `goal` is missing; only `explore` does without one")
    return puzzle._native
