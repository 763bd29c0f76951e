"""One piece's move."""

from typing import Any, NamedTuple


class Move(NamedTuple):
    """The piece with the label `piece` goes from the cell `source` to the cell `target`.

    A cell is `(x, y)` on a grid or the plane, an integer on the line, a name on a graph, or a NetworkX graph's node.
    A block is named by the first of its cells in reading order.
    """

    piece: str
    source: Any
    target: Any
