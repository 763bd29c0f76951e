"""Routes and safe releases for a fleet whose orders keep coming."""

from decimal import Decimal
from typing import Any, SupportsFloat, TypeAlias

from . import _native, _nodes
from ._arguments import limits, optional, whole
from ._encode import encode
from ._move import Move
from ._puzzle import Puzzle, native_of

Label: TypeAlias = str | int


class Traffic:
    """Routes vehicles whose orders keep coming, and says which moves are safe to drive.

    It has no clock and no network, and does not choose who takes an order. Each time is the caller's own, from 0, in
    the unit of the puzzle's speeds. Bad input raises `ValueError`, and leaves the traffic as it was.

    Args:
        puzzle: The board, the vehicles and their keys. Its goal, if it has one, plays no part.
        time_limit: In seconds, for each `release`. With None, the same calls always give the same moves.
        threads: The most threads to use. Default one for each core.
        seed: The seed of the planner's random choices.

    Raises:
        ValueError: The puzzle has no schedule, has an `exit`, or has moving pieces that share a label.

    >>> traffic = Traffic(Puzzle(start="A../#.#"), time_limit=None)
    >>> traffic.send("A", [{"at": "b1", "wait": 30}, "c2"])
    >>> [move.target for move in traffic.release(now=0, ahead=5)]
    [(1, 0), (1, 1)]
    >>> traffic.arrived("A", now=1)
    >>> traffic.arrived("A", now=2)
    >>> traffic.stops("A"), traffic.release(now=31), len(traffic.release(now=32))
    ([(2, 0)], [], 1)
    """

    def __init__(
        self, puzzle: Puzzle, *, time_limit: float | None = 0.1, threads: int | None = None, seed: int = 0
    ) -> None:
        native = native_of(puzzle, needs_goal=False)
        seconds, _ = limits(time_limit, None)
        self._native = _native.Traffic(native, seconds, optional("threads", threads, 1, 1024), whole("seed", seed, 0))
        self._puzzle = puzzle
        self._make_move = puzzle._own_move if puzzle._names else Move

    def send(self, vehicle: Label, stops: Any) -> None:
        """Adds stops to the vehicle's own, written as a puzzle's are. They count from the end of its released moves.

        A stop on the cell where it stands is made at once, and its wait begins with the next `release`.
        """
        if self._puzzle._names:
            stops = _nodes.trip(stops, self._puzzle._names)
        self._native.send(str(vehicle), encode(stops))

    def release(self, now: float | Decimal, ahead: int = 1) -> list[Move]:
        """Plans again if need be, and returns the moves that are newly safe to drive, each vehicle's in their order.

        No vehicle then holds more than `ahead` moves. A released move is never taken back, and is safe however late any
        other runs. Call this after each event, when a wait ends, and now and then while any stop is yet to be made.
        """
        return self._native.release(self._make_move, _time(now), whole("ahead", ahead, 1))

    def arrived(self, vehicle: Label, now: float | Decimal) -> None:
        """Says that the vehicle's oldest released move has ended."""
        self._native.arrived(str(vehicle), _time(now))

    def stops(self, vehicle: Label) -> list[Any]:
        """The stops that the vehicle has yet to make, as `send` takes them. One is made before its wait begins."""
        return [self._stop(*parts) for parts in self._native.stops(str(vehicle))]

    def _stop(self, named: list[Any], wait: float, loaded: bool | None) -> Any:
        # A station's name is no node.
        cells = [self._puzzle._nodes.get(cell, cell) for cell in named]
        stop: dict[str, Any] = {"at": cells[0]} if len(cells) == 1 else {"any_of": cells}
        if wait:
            stop["wait"] = wait
        if loaded is not None:
            stop["loaded"] = loaded
        return cells[0] if stop.keys() == {"at"} else stop

    def route(self, vehicle: Label) -> list[Move]:
        """The moves that are planned for the vehicle but not released. Any later call may change them."""
        return self._native.route(self._make_move, str(vehicle))

    def halt(self, vehicle: Label) -> None:
        """Gives the vehicle no more moves, and routes the others round it. Those that it holds stay reserved."""
        self._native.set_halted(str(vehicle), True)

    def resume(self, vehicle: Label) -> None:
        """Ends a `halt`."""
        self._native.set_halted(str(vehicle), False)

    def close(self, place: Any) -> None:
        """Releases no more moves onto a cell or a station, or along a lane.

        A lane is a pair of cells, and means both ways. A vehicle may leave a closed cell.
        """
        self._native.set_closed(self._place(place), True)

    def open(self, place: Any) -> None:
        """Ends a `close` of the same place."""
        self._native.set_closed(self._place(place), False)

    def _place(self, place: Any) -> str:
        return encode(_nodes.place(place, self._puzzle._names) if self._puzzle._names else place)

    @property
    def stuck(self) -> dict[str, str]:
        """Each vehicle that cannot now reach its next stop, with the reason. It goes on when it can."""
        return dict(self._native.stuck())


def _time(now: object) -> float:
    if isinstance(now, SupportsFloat) and not isinstance(now, bool):
        try:
            return float(now)
        except (TypeError, ValueError, OverflowError):
            pass
    raise ValueError("invalid `now`: expected a time from 0 to 10^12, such as 12.5")
