"""Drives a schedule's CSV under random delays. A vehicle makes its next move once that move's `after` has ended.

It reads no clock, and no time in the file but for how long a move lasts.
"""

import argparse
import csv
import heapq
import random
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Move:
    source: str
    target: str
    lasts: float
    after: int | None = None


class Accident(Exception):
    """A collision or a deadlock."""


def read_moves(lines: Iterable[str]) -> list[Move]:
    """The rows of `fewest solve --format csv`, for a graph or a grid."""

    def cell(row: dict[str, str], key: str) -> str:
        return row[key] if key in row else f"[{row[key + '_x']}, {row[key + '_y']}]"

    return [
        Move(cell(row, "from"), cell(row, "to"), float(row["end"]) - float(row["start"]), after)
        for row in csv.DictReader(lines)
        for after in [int(row["after"]) if row["after"] else None]
    ]


def by_vehicle(moves: list[Move]) -> list[deque[int]]:
    """Each vehicle's moves, in order. Vehicles are told apart by where they stand, since labels may repeat."""
    routes: list[deque[int]] = []
    standing: dict[str, deque[int]] = {}
    for index, move in enumerate(moves):
        if move.source not in standing:
            routes.append(standing.setdefault(move.source, deque()))
        standing[move.target] = standing.pop(move.source)
        standing[move.target].append(index)
    return routes


def drive(moves: list[Move], routes: list[deque[int]], rng: random.Random, *, by_sight: bool = False) -> float:
    """The time at which all have arrived. A vehicle holds both cells of its move until the move ends.

    With `by_sight` a vehicle waits for nothing but its next cell to be free, as one that plans alone does.
    """
    held = {moves[route[0]].source for route in routes}
    ended: set[int | None] = {None}
    now, idle = 0.0, list(routes)
    under_way: list[tuple[float, int, deque[int]]] = []
    while idle or under_way:
        for route in list(idle):
            move = moves[route[0]]
            if move.target not in held if by_sight else move.after in ended:
                if move.target in held:
                    raise Accident(f"collision on {move.target}")
                held.add(move.target)
                idle.remove(route)
                heapq.heappush(under_way, (now + move.lasts * (1 + rng.expovariate(2)), route.popleft(), route))
        if not under_way:
            raise Accident(f"deadlock: vehicles wait on {', '.join(sorted(moves[own[0]].source for own in idle))}")
        now, index, route = heapq.heappop(under_way)
        held.remove(moves[index].source)
        ended.add(index)
        idle += [route] if route else []
    return now


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("schedule", type=Path, help="what `fewest solve --format csv` wrote")
    parser.add_argument("--runs", type=int, default=1000)
    given = parser.parse_args()
    moves = read_moves(given.schedule.read_text(encoding="utf-8-sig").splitlines())
    ends = [drive(moves, by_vehicle(moves), random.Random(seed)) for seed in range(given.runs)]
    print(f"{given.runs} runs with no collision and no deadlock, over at {min(ends):.0f} to {max(ends):.0f}")


if __name__ == "__main__":
    main()
