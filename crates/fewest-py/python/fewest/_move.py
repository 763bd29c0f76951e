"""One piece's move."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

_ATTRIBUTES = ("lane", "leaves", "stops", "via", "pushes", "captures")


class _Triple(NamedTuple):
    piece: str
    source: Any
    target: Any


class Move(_Triple):
    """The piece with the label `piece` goes from the cell `source` to the cell `target`.

    A cell is `(x, y)` on a grid or the plane, an integer on the line, a name on a graph, or a NetworkX graph's node.
    A block is named by the first of its cells in reading order.

    A move is a tuple of those three, and is compared as one. `lane`, `leaves`, `stops`, `via`, `pushes` and
    `captures` are attributes beside them.

    >>> move = Move("ada", "dock", "hall", lane="e7")
    >>> piece, source, target = move
    >>> move.lane, move == ("ada", "dock", "hall")
    ('e7', True)
    """

    # Most moves keep these defaults, and so need no dict of their own. Pickle saves the dict of any other.
    _lane: str | None = None
    _leaves: bool = False
    _stops: int | None = None
    _via: tuple[Any, ...] = ()
    _pushes: tuple[Any, ...] = ()
    _captures: tuple[Any, ...] = ()

    def __new__(
        cls,
        piece: str,
        source: Any,
        target: Any,
        lane: str | None = None,
        leaves: bool = False,
        stops: int | None = None,
        via: Iterable[Any] | None = None,
        pushes: Iterable[Any] | None = None,
        captures: Iterable[Any] | None = None,
    ) -> Move:
        move = tuple.__new__(cls, (piece, source, target))
        if lane is not None:
            move._lane = lane
        if leaves:
            move._leaves = True
        if stops is not None:
            move._stops = stops
        if via is not None:
            move._via = tuple(via)
        if pushes is not None:
            move._pushes = tuple(pushes)
        if captures is not None:
            move._captures = tuple(captures)
        return move

    @property
    def lane(self) -> str | None:
        """The id of the lane that it takes, if that has one. A move without one takes the cheapest that is open."""
        return self._lane

    @property
    def leaves(self) -> bool:
        """Whether `target` is the piece's exit, so that it is gone from the board afterwards."""
        return self._leaves

    @property
    def stops(self) -> int | None:
        """If stops are made after this move, the number that its piece has then made. Else None."""
        return self._stops

    @property
    def via(self) -> list[Any]:
        """A chain's landings before the last."""
        return list(self._via)

    @property
    def pushes(self) -> list[Any]:
        """The cells on which the pieces that it pushes stood, the nearest first."""
        return list(self._pushes)

    @property
    def captures(self) -> list[Any]:
        """The cells of the pieces that it removes, in the order in which it meets them."""
        return list(self._captures)

    def _replace(self, /, **changes: Any) -> Move:
        """A copy with these fields or attributes changed."""
        parts = self._asdict() | {name: getattr(self, name) for name in _ATTRIBUTES}
        if unknown := changes.keys() - parts.keys():
            raise ValueError(f"Got unexpected field names: {sorted(unknown)!r}")
        return type(self)(**parts | changes)

    __replace__ = _replace

    def __repr__(self) -> str:
        values = {name: getattr(self, name) for name in _ATTRIBUTES}
        stated = "".join(f", {name}={value!r}" for name, value in values.items() if value not in (None, False, []))
        return f"Move(piece={self.piece!r}, source={self.source!r}, target={self.target!r}{stated})"
