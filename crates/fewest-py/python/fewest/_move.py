"""One piece's move."""

from __future__ import annotations

from typing import Any, NamedTuple


class _Triple(NamedTuple):
    piece: str
    source: Any
    target: Any


class Move(_Triple):
    """The piece with the label `piece` goes from the cell `source` to the cell `target`.

    A cell is `(x, y)` on a grid or the plane, an integer on the line, a name on a graph, or a NetworkX graph's node.
    A block is named by the first of its cells in reading order.

    A move is a tuple of those three, and is compared as one. `lane` and `leaves` are attributes beside them.

    >>> move = Move("ada", "dock", "hall", lane="e7")
    >>> piece, source, target = move
    >>> move.lane, move == ("ada", "dock", "hall")
    ('e7', True)
    """

    # Most moves keep these defaults, and so need no dict of their own. Pickle saves the dict of any other.
    _lane: str | None = None
    _leaves: bool = False

    def __new__(cls, piece: str, source: Any, target: Any, lane: str | None = None, leaves: bool = False) -> Move:
        move = tuple.__new__(cls, (piece, source, target))
        if lane is not None:
            move._lane = lane
        if leaves:
            move._leaves = True
        return move

    @property
    def lane(self) -> str | None:
        """The id of the lane that it takes, if that has one. A move without one takes the cheapest that is open."""
        return self._lane

    @property
    def leaves(self) -> bool:
        """Whether `target` is the piece's exit, so that it is gone from the board afterwards."""
        return self._leaves

    def _replace(self, /, **changes: Any) -> Move:
        """A copy with these fields or attributes changed."""
        parts = {**self._asdict(), "lane": self.lane, "leaves": self.leaves}
        if unknown := changes.keys() - parts.keys():
            raise ValueError(f"Got unexpected field names: {sorted(unknown)!r}")
        return type(self)(**parts | changes)

    __replace__ = _replace

    def __repr__(self) -> str:
        lane = "" if self.lane is None else f", lane={self.lane!r}"
        leaves = ", leaves=True" if self.leaves else ""
        return f"Move(piece={self.piece!r}, source={self.source!r}, target={self.target!r}{lane}{leaves})"
