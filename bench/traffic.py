#!/usr/bin/env python3
"""Measures `Traffic` on shifts of orders and on a crowd with ever new goals, and prints a Markdown table.

Each FILE is a site, or a MovingAI map. The peer is a Python file with a class `Traffic` that has the same calls, and
takes a puzzle as a dict. Both get a site as straight lanes with lengths. It needs the Python package and NetworkX.
"""

import argparse
import importlib
import importlib.util
import math
import random
import statistics
import sys
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from timing import head, row

import fewest

networkx = importlib.import_module("networkx")
Maker: TypeAlias = Callable[[dict[str, Any]], Any]

VEHICLES, ORDERS, CLEARANCE = 10, 200, 0.8
# In seconds.
LOADING, BETWEEN_ORDERS = 30, 10
BREAKDOWN, CLOSURE = (600, 900), (300, 1500)
# A shift in which nothing has moved for so long never ends, and its time is infinite.
LOCKED = 2000
AGENTS, STEPS = 400, 200


class Order(NamedTuple):
    time: float
    pickup: str
    dropoff: str


class Outcome(NamedTuple):
    seconds: float
    metres: float


@dataclass
class Shift:
    """Orders between a site's stations other than chargers, or between its dead ends if it has no stations."""

    site: Any
    seed: int

    def __post_init__(self) -> None:
        rng, site = random.Random(self.seed), self.site
        named = sorted(site.graph.get("stations", {}).items())
        stations = [nodes[0] for name, nodes in named if nodes and not name.startswith("Recharge")]
        stations = stations or [node for node in sorted(site) if len(set(networkx.all_neighbors(site, node))) == 1]
        self.orders: list[Order] = []
        due = 0.0
        for _ in range(ORDERS):
            due += rng.expovariate(1 / BETWEEN_ORDERS)
            self.orders.append(Order(round(due, 3), *rng.sample(stations, 2)))
        self.xy = dict(site.nodes(data="xy"))
        self.starts: dict[str, str] = {}
        for node in rng.sample(sorted(site), len(site)):
            is_clear = all(math.dist(self.xy[node], self.xy[other]) > CLEARANCE for other in self.starts.values())
            if is_clear and len(self.starts) < VEHICLES:
                self.starts[f"v{len(self.starts)}"] = node
        self.closed_lane = next(lane for lane in rng.sample(sorted(site.edges), len(site.edges)) if self.spares(lane))
        self.distances = dict(networkx.all_pairs_dijkstra_path_length(site, weight="length"))

    def spares(self, lane: tuple[str, str]) -> bool:
        """Whether every node can still be reached without this lane."""
        return bool(networkx.is_strongly_connected(networkx.restricted_view(self.site, [], [lane, lane[::-1]])))

    def puzzle(self, names: list[str]) -> dict[str, Any]:
        board = {"arcs": [(*ends, float(length)) for *ends, length in self.site.edges(data="length")], "xy": self.xy}
        return {"board": board, "clearance": CLEARANCE, "start": {name: [self.starts[name]] for name in names}}

    def without_traffic(self) -> Outcome:
        alone = {name: ours(self.puzzle([name]), None) for name in self.starts}
        return self.run(alone, is_rough=False)

    def with_traffic(self, make: Maker, is_rough: bool) -> Outcome:
        return self.run(dict.fromkeys(self.starts, make(self.puzzle(list(self.starts)))), is_rough)

    def run(self, traffic_of: dict[str, Any], is_rough: bool) -> Outcome:
        """The nearest idle vehicle takes the oldest order. In a rough shift each move is up to 30% late."""
        rng, waiting, cells, first = random.Random(self.seed), deque(self.orders), dict(self.starts), traffic_of["v0"]
        events = [(BREAKDOWN[0], first.halt, "v0"), (BREAKDOWN[1], first.resume, "v0")]
        events += [(CLOSURE[0], first.close, self.closed_lane), (CLOSURE[1], first.open, self.closed_lane)]
        troubles = deque(sorted(events, key=lambda event: event[0]) if is_rough else [])
        arrivals: dict[str, float] = {}
        loaded_at = dict.fromkeys(cells, 0.0)
        loading: set[str] = set()
        now = metres = last_move = 0.0
        while now < last_move + LOCKED:
            while troubles and troubles[0][0] <= now:
                _, call, argument = troubles.popleft()
                call(argument)
            idle = [name for name in cells if not traffic_of[name].stops(name)]
            if len(idle) == len(cells) and not waiting:
                return Outcome(now, metres)
            while idle and waiting and waiting[0].time <= now:
                _, pickup, dropoff = waiting.popleft()
                _, name = min((self.distances[cells[name]][pickup], name) for name in idle)
                traffic_of[name].send(name, [{"at": pickup, "wait": LOADING}, dropoff])
                idle.remove(name)
                loading.add(name)
            for traffic in dict.fromkeys(traffic_of.values()):
                for name, source, target in traffic.release(now):
                    length = float(self.site.edges[source, target]["length"])
                    arrivals[name] = round(now + length * (rng.uniform(1, 1.3) if is_rough else 1), 3)
                    cells[name] = target
                    metres += length
                    last_move = now
            for name in [name for name in loading if len(traffic_of[name].stops(name)) < 2]:
                loaded_at[name] = round(now + LOADING, 3)
                loading.remove(name)
            due = [now + 1, *arrivals.values(), *loaded_at.values(), waiting[0].time if waiting else 0]
            now = min(moment for moment in due if moment > now)
            for name in [name for name, end in arrivals.items() if end <= now]:
                traffic_of[name].arrived(name, arrivals.pop(name))
        return Outcome(math.inf, metres)


def goals_a_step(path: Path, make: Maker, seed: int) -> float:
    rng, rows = random.Random(seed), path.read_text().splitlines()[4:]
    cells = [(x, y) for y, marks in enumerate(rows) for x, mark in enumerate(marks) if mark == "."]
    board = "/".join("".join("." if mark == "." else "#" for mark in marks) for marks in rows)
    starts = {str(number): [cell] for number, cell in enumerate(rng.sample(cells, AGENTS))}
    traffic, sent = make({"board": board, "start": starts}), 0
    for now in range(STEPS):
        for name in [name for name in starts if not traffic.stops(name)]:
            traffic.send(name, [rng.choice(cells)])
            sent += 1
        for move in traffic.release(now):
            traffic.arrived(move.piece, now + 1)
    return (sent - sum(bool(traffic.stops(name)) for name in starts)) / STEPS


def ours(puzzle: dict[str, Any], time_limit: float | None) -> fewest.Traffic:
    return fewest.Traffic(fewest.Puzzle(**puzzle), time_limit=time_limit)


def load_peer(path: Path) -> Any:
    spec = importlib.util.spec_from_file_location("peer", path)
    if spec is None or spec.loader is None:
        raise SystemExit(f"{path} is no Python file")
    module = sys.modules["peer"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.Traffic


def site_rows(path: Path, makers: dict[str, Maker], seeds: range) -> None:
    site = fewest.inspect(path, clearance=0)
    start = {"v": (site.cells or [])[0]["name"]}
    graph = networkx.DiGraph(fewest.Puzzle(board={"site": path}, start=start).to_networkx())
    shifts = [Shift(graph, seed) for seed in seeds]
    least = [shift.without_traffic() for shift in shifts]
    for is_rough in (False, True):
        for planner, make in makers.items():
            started = time.process_time()
            outcomes = [shift.with_traffic(make, is_rough) for shift in shifts]
            cpu = (time.process_time() - started) / len(seeds)
            times = statistics.mean(got.seconds / best.seconds for got, best in zip(outcomes, least))
            lengths = statistics.mean(got.metres / best.metres for got, best in zip(outcomes, least))
            work = f"A {'rough' if is_rough else 'smooth'} shift on `{path.stem}`"
            row(work, planner, f"{times:.2f}", f"{lengths:.3f}", "", f"{cpu:.1f}")


def map_rows(path: Path, makers: dict[str, Maker], seeds: range) -> None:
    for planner, make in makers.items():
        started = time.process_time()
        goals = statistics.mean(goals_a_step(path, make, seed) for seed in seeds)
        cpu = (time.process_time() - started) / len(seeds)
        row(f"{AGENTS} agents on `{path.stem}`", planner, "", "", f"{goals:.2f}", f"{cpu:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+", metavar="FILE")
    parser.add_argument("--peer", type=Path, metavar="PATH")
    parser.add_argument("--runs", type=int, default=4, help="for each row, with the seeds from 1")
    given = parser.parse_args()
    peer = given.peer and load_peer(given.peer)
    head("Work", "Planner", "Time", "Length", "Goals a step", "CPU seconds", words=2)
    for path in given.files:
        is_map = path.suffix == ".map"
        makers: dict[str, Maker] = {"`fewest`": partial(ours, time_limit=0.25 if is_map else 0.02)}
        if peer:
            # The peer's improvement would take minutes for a crowd.
            makers["The peer"] = partial(peer, tries=0) if is_map else peer
        (map_rows if is_map else site_rows)(path, makers, range(1, given.runs + 1))


if __name__ == "__main__":
    main()
