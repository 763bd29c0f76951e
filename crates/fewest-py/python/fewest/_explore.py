"""Mapping all that a start can reach."""

import json
import sys
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from ._answer import Count, Stop
from ._arguments import in_units, limits, optional, unless_raised
from ._move import Move
from ._puzzle import Puzzle, native_of
from ._schedule import Amount
from ._solver import Settings


@dataclass(frozen=True)
class Exploration:
    """What `explore` found. `str` gives the text that the command line prints.

    Attributes:
        reachable: The number of positions, the start included. None unless all were seen.
        farthest: The greatest distance from the start. None unless all positions were seen.
        goal_distance: None if the puzzle has no goal, or it was not reached.
        optimal_solutions: The number of shortest sequences of positions to the goal, and 0 if there is none.
            None if the puzzle has no goal, or the work ended before this was known.
        complete: Whether all positions were seen.
        stopped: The limit that ended the work.
        count: The unit of distance.
        layers: How many positions lie at each distance from the start, from 0.
        farthest_positions: Up to ten positions of the last layer. Each can be a puzzle's `start` or `goal`.
        distances: Where lengths are counted, the distance of each layer. Only distances that occur have a layer.
        from_goal: Whether the positions are those that can reach the goal, each at its distance to the goal.
        solutions: Different optimal plans, if they were asked for and no limit came first.
    """

    reachable: int | None
    farthest: Amount | None
    goal_distance: Amount | None
    optimal_solutions: int | None
    complete: bool
    stopped: Stop | None
    count: Count
    layers: list[int] = field(repr=False)
    farthest_positions: list[dict[str, list[Any]]] = field(repr=False)
    _text: str = field(repr=False)
    distances: list[Decimal] | None = field(default=None, repr=False)
    from_goal: bool = field(default=False, repr=False)
    solutions: list[list[Move]] | None = field(default=None, repr=False)

    def __str__(self) -> str:
        return self._text


def explore(
    puzzle: Puzzle,
    *,
    distance: float | Decimal | None = None,
    from_goal: bool = False,
    solutions: int | None = None,
    time_limit: float | None = 30,
    memory_limit: int | None = None,
    threads: int | None = None,
) -> Exploration:
    """Counts the positions at each distance from the start, and the optimal solutions.

    Args:
        puzzle: It needs a goal only for `from_goal` and `solutions`.
        distance: Go no further than this, in the puzzle's own count.
        from_goal: Map every placement of the pieces from which the goal can be reached. A car keeps its lane.
        solutions: Also list up to so many different optimal plans.
        time_limit: In seconds. None is no limit.
        memory_limit: In MiB. Default half of the machine's, or its cgroup's.
        threads: Default one for each core.

    Raises:
        ValueError: An argument is not valid; a piece has endless moves, as a rook on the plane has; or the solutions
            have more than 2**21 moves together.
        MemoryError: The board is too large to be mapped from its goal.
        KeyboardInterrupt: On Ctrl-C. Its attribute `partial` has the layers so far.

    >>> explore(Puzzle(start="A../.../...")).layers
    [1, 2, 3, 2, 1]
    """
    native, within = native_of(puzzle, needs_goal=False), limits(time_limit, memory_limit)
    reach = in_units("distance", distance, is_length=native.counts_length)
    wanted = reach, bool(from_goal), optional("solutions", solutions, 0, sys.maxsize)
    solver = Settings(threads).solver()
    (line, text, positions, count, plans), raised = solver.explore(puzzle._own_move, native, *wanted, within)
    keys = json.loads(line, parse_float=Decimal)
    if keys["count"] == "length":
        keys["distances"] = [Decimal(distance) for distance in keys["distances"]]
        keys |= {key: Decimal(keys[key]) for key in ("farthest", "goal_distance") if keys[key] is not None}
    plain = ("reachable", "farthest", "goal_distance", "complete", "stopped", "count", "layers", "distances")
    found = Exploration(
        **{key: keys.get(key) for key in plain},
        optimal_solutions=count,
        farthest_positions=[puzzle._own_position(position) for position in positions],
        from_goal=bool(from_goal),
        solutions=plans,
        _text=text,
    )
    return unless_raised(found, raised)
