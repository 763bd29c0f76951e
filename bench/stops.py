#!/usr/bin/env python3
"""Measures schedules of fleets with stops beside a prioritized planner, and prints a Markdown table.

Each FILE is a site (`.geojson` or `.xml`) or a MovingAI map. PEER is a Python module whose `read` gives such a file's
board, and whose `Traffic` has `send`, `release`, `arrived` and `stops`. Both planners get that same board. A cell of
the table has the makespan, the sum of arrivals and the length, each as a multiple of what the vehicles need alone.
"""

import importlib.util
import json
import math
import random
import statistics
import sys
import time
from collections import defaultdict
from dataclasses import astuple, dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from timing import arguments, head, row, saved, solve_checked

CLEARANCE = 0.8
LOADING = 30
Puzzle = dict[str, Any]


@dataclass
class Figures:
    makespan: float
    arrivals: float
    length: float

    def over(self, bounds: "Figures") -> "Figures":
        return Figures(*(figure / bound for figure, bound in zip(astuple(self), astuple(bounds), strict=True)))


def load_peer(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location("peer", path)
    if spec is None or spec.loader is None:
        raise SystemExit(f"{path} is no Python module")
    peer = sys.modules["peer"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(peer)
    return peer


def fleet_on_site(board: dict[str, Any], rng: random.Random) -> Puzzle:
    """Ten vehicles with 3 to 6 stops each, which load at every other one. Stops are dead ends, if there are many."""
    cells = sorted(board["xy"])
    neighbours = defaultdict(set)
    for tail, end, _ in board["arcs"]:
        neighbours[tail].add(end)
        neighbours[end].add(tail)
    dead_ends = [cell for cell in cells if len(neighbours[cell]) == 1]
    stations = dead_ends if len(dead_ends) >= 6 else cells
    starts: list[str] = []
    for cell in rng.sample(cells, len(cells)):
        if len(starts) < 10 and all(math.dist(board["xy"][cell], board["xy"][other]) > CLEARANCE for other in starts):
            starts.append(cell)
    start = {f"v{number}": [cell] for number, cell in enumerate(starts)}
    stops = {}
    for vehicle in start:
        visited = enumerate(rng.sample(stations, rng.randint(3, 6)))
        stops[vehicle] = [{"at": cell, "wait": 0 if number % 2 else LOADING} for number, cell in visited]
    return {"board": board, "clearance": CLEARANCE, "start": start, "stops": stops, "goal": {"*": "?"}}


def fleet_on_map(diagram: str, rng: random.Random) -> Puzzle:
    """200 agents with 3 stops each, on any cells."""
    rows = diagram.split("/")
    cells = [(x, y) for y, line in enumerate(rows) for x, mark in enumerate(line) if mark == "."]
    board = "/".join("".join("." if mark == "." else "#" for mark in line) for line in rows)
    start = {f"v{number}": [cell] for number, cell in enumerate(rng.sample(cells, 200))}
    stops = {agent: [{"at": cell} for cell in rng.sample(cells, 3)] for agent in start}
    return {"board": board, "start": start, "stops": stops, "goal": {"*": "?"}}


def by_peer(peer: ModuleType, puzzle: Puzzle) -> Figures:
    """Drives each move as soon as the peer releases it. A vehicle arrives when its last move and wait are over."""
    traffic = peer.Traffic(puzzle)
    arcs = [] if isinstance(puzzle["board"], str) else puzzle["board"]["arcs"]
    thousandths = {(tail, end): round(1000 * length) for tail, end, length in arcs}
    for vehicle, stops in puzzle["stops"].items():
        traffic.send(vehicle, stops)
    ends: dict[str, int] = {}
    arrivals: dict[str, float] = {}
    now = driven = 0
    while any(map(traffic.stops, puzzle["stops"])):
        for vehicle, source, target in traffic.release(now / 1000):
            ends[vehicle] = now + thousandths.get((source, target), 1000)
            driven += ends[vehicle] - now
        waits = [vehicle.last.free for vehicle in traffic.vehicles.values()]
        now = min(event for event in [now + 1000, *ends.values(), *waits] if event > now)
        for vehicle in [vehicle for vehicle, end in ends.items() if end == now]:
            ahead = len(traffic.stops(vehicle))
            traffic.arrived(vehicle, ends.pop(vehicle) / 1000)
            is_on_last_stop = ahead > 0 and not traffic.stops(vehicle)
            arrivals[vehicle] = now / 1000 + (puzzle["stops"][vehicle][-1].get("wait", 0) if is_on_last_stop else 0)
    return Figures(max(arrivals.values()), sum(arrivals.values()), driven / 1000)


def by_fewest(fewest: str, puzzle: Puzzle, gap: float, seconds: float) -> tuple[Figures, Figures, float]:
    """The schedule's figures, what the vehicles need alone, and the seconds that it took."""
    with saved(json.dumps(puzzle)) as path:
        answer, run, _ = solve_checked(fewest, path, seconds, solving=["--schedule", "--gap", str(gap)])
    if "schedule" not in answer:
        raise SystemExit(f"no schedule in {seconds} s: {answer['status']}")
    schedule = answer["schedule"]
    waiting = sum(stop.get("wait", 0) for stops in puzzle["stops"].values() for stop in stops)
    bounds = Figures(schedule["makespan_bound"], schedule["arrivals_bound"], schedule["arrivals_bound"] - waiting)
    return Figures(schedule["makespan"], schedule["arrivals"], answer["cost"]), bounds, run.seconds


def means(results: list[Figures]) -> str:
    return ", ".join(f"{statistics.mean(column):.3f}" for column in zip(*map(astuple, results), strict=True))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("peer", type=Path, metavar="PEER")
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--fleets", type=int, default=6, help="on each site; a map gets a third as many")
    parser.add_argument("--seconds", type=float, default=2, help="on a site; a map gets five times as long")
    parser.add_argument("--seed", type=int, default=0, help="of the first fleet")
    given = parser.parse_args()
    peer = load_peer(given.peer)
    head("Board", "Vehicles", "Fleets", "`--gap`", "`fewest`", "Seconds", "The peer", "Seconds")
    for path in given.files:
        board = peer.read(path)
        is_map = isinstance(board, str)
        draw, fleets = (fleet_on_map, math.ceil(given.fleets / 3)) if is_map else (fleet_on_site, given.fleets)
        gap, limit = (1, 5 * given.seconds) if is_map else (5, given.seconds)
        ours, theirs, seconds, peer_seconds = [], [], [], []
        for seed in range(given.seed, given.seed + fleets):
            puzzle = draw(board, random.Random(seed))
            figures, bounds, took = by_fewest(given.fewest, puzzle, gap, limit)
            ours.append(figures.over(bounds))
            seconds.append(took)
            began = time.process_time()
            theirs.append(by_peer(peer, puzzle).over(bounds))
            peer_seconds.append(time.process_time() - began)
        times = [f"{statistics.mean(each):.1f}" for each in (seconds, peer_seconds)]
        row(path.stem, len(puzzle["start"]), fleets, gap, means(ours), times[0], means(theirs), times[1])


if __name__ == "__main__":
    main()
