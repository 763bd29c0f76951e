"""NumPy's arrays and NetworkX's views as a puzzle's keys. Neither library is imported here."""

import sys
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
