"""Drives a schedule's CSV under random delays. A vehicle makes a move once all of that move's `after` have ended.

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
    after: tuple[int, ...] = ()


class Accident(Exception):
    """A collision or a deadlock."""


def read_moves(lines: Iterable[str]) -> list[Move]:
    """The rows of `fewest solve --format csv`, for a graph or a grid."""

    def cell(row: dict[str, str], key: str) -> str:
        return row[key] if key in row else f"[{row[key + '_x']}, {row[key + '_y']}]"

    moves = []
    for row in csv.DictReader(lines):
        lasts = float(row["end"]) - float(row["start"])
        after = tuple(int(number) for number in row["after"].split())
        moves.append(Move(cell(row, "from"), cell(row, "to"), lasts, after))
    return moves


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
    ended: set[int] = set()
    now = 0.0
    waiting = list(routes)
    under_way: list[tuple[float, int, deque[int]]] = []
    while waiting or under_way:
        for route in list(waiting):
            move = moves[route[0]]
            may_go = move.target not in held if by_sight else ended.issuperset(move.after)
            if not may_go:
                continue
            if move.target in held:
                raise Accident(f"collision on {move.target}")
            held.add(move.target)
            waiting.remove(route)
            delay = move.lasts * rng.expovariate(2)
            heapq.heappush(under_way, (now + move.lasts + delay, route.popleft(), route))
        if not under_way:
            cells = sorted(moves[route[0]].source for route in waiting)
            raise Accident(f"deadlock: vehicles wait on {', '.join(cells)}")
        now, index, route = heapq.heappop(under_way)
        held.remove(moves[index].source)
        ended.add(index)
        if route:
            waiting.append(route)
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
