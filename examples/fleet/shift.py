"""Simulates a shift, in which the nearest idle vehicle takes each order. It needs NetworkX.

The orders are a CSV with the columns `time`, `pickup`, `dropoff` and `loading`. Times are in seconds.
"""

import argparse
import csv
import importlib
import json
import math
import random
import sys
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from sheet import place, read_rows

import fewest

networkx = importlib.import_module("networkx")
COLUMNS = ("time", "pickup", "dropoff", "loading")
# A shift in which nothing has moved for so many seconds, beyond any wait, will not end.
PATIENCE = 600


class Order(NamedTuple):
    time: float
    pickup: str
    dropoff: str
    loading: float

    def stops(self) -> list[Any]:
        return [{"at": self.pickup, "wait": self.loading, "loaded": True}, {"at": self.dropoff, "loaded": False}]


@dataclass
class Shift:
    """When it was over, its moves in the order of their release, and each vehicle's stops."""

    end: float = 0
    moves: list[fewest.Move] = field(default_factory=list)
    stops: dict[str, list[Any]] = field(default_factory=dict)


def read_orders(path: Path, site: Any) -> list[Order]:
    places = {*site, *site.graph.get("stations", ())}
    orders = []
    for line, (time, pickup, dropoff, loading) in read_rows(path, COLUMNS):
        pickup, dropoff = place(pickup, places), place(dropoff, places)
        if unknown := [name for name in (pickup, dropoff) if name not in places]:
            raise ValueError(f"{path}:{line}: {unknown[0]!r} is no node or station of the site")
        orders.append(Order(seconds(time, f"{path}:{line}"), pickup, dropoff, seconds(loading, f"{path}:{line}")))
    return sorted(orders, key=lambda order: order.time)


def seconds(text: str, where: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise ValueError(f"{where}: {text!r} is no number of seconds, such as 30 or 12.5")


def nearest(site: Any, cells: dict[str, str], pickup: str) -> str:
    """Of the vehicles on these cells, the one with the shortest way to a node or a station."""
    nodes = {pickup} if pickup in site else set(site.graph["stations"][pickup])
    distances = networkx.multi_source_dijkstra_path_length(site.reverse(copy=False), nodes)
    return min(cells, key=lambda vehicle: distances.get(cells[vehicle], math.inf))


def run(puzzle: fewest.Puzzle, orders: list[Order], time_limit: float | None = 0.02, seed: int = 0) -> Shift:
    site, keys, rng = puzzle.to_networkx(), json.loads(puzzle.to_json()), random.Random(seed)
    traffic = fewest.Traffic(puzzle, time_limit=time_limit)
    cells = {name: starts[0] for name, starts in puzzle.start.items() if len(starts) == 1}
    shift = Shift(stops={name: list(keys.get("stops", {}).get(name, [])) for name in cells})
    fleet = [name for name in cells if by_label(keys, "moves", name, "step") != "none"]
    longest_wait = max((order.loading for order in orders), default=0)
    waiting, now = deque(orders), 0.0
    arrivals: dict[str, float] = {}

    while waiting or arrivals or any(traffic.stops(name) for name in fleet):
        while waiting and waiting[0].time <= now and (idle := [name for name in fleet if not traffic.stops(name)]):
            order = waiting.popleft()
            name = nearest(site, {name: cells[name] for name in idle}, order.pickup)
            traffic.send(name, order.stops())
            shift.stops[name] += order.stops()

        for move in traffic.release(now):
            # Here a real controller would tell the vehicle. A simulated one is up to a fifth late.
            lasts = duration(site, move, by_label(keys, "speed", move.piece, 1))
            arrivals[move.piece] = now + lasts * rng.uniform(1, 1.2)
            cells[move.piece] = move.target
            shift.moves.append(move)

        now = min([now + 1, *arrivals.values()])
        for name in [name for name, time in arrivals.items() if time <= now]:
            traffic.arrived(name, now)
            del arrivals[name]
            shift.end = now
        if now > shift.end + longest_wait + PATIENCE and not arrivals and (traffic.stuck or not fleet):
            raise ValueError(f"the shift cannot be finished: {'; '.join(traffic.stuck.values()) or 'nobody can move'}")
    return shift


def by_label(keys: dict[str, Any], key: str, label: str, default: Any) -> Any:
    """A key of the puzzle that is one value for all vehicles, or a table by label."""
    value = keys.get(key, default)
    return value.get(label, value.get("*", default)) if isinstance(value, dict) else value


def duration(site: Any, move: fewest.Move, speed: float) -> float:
    edge = site[move.source][move.target]
    lanes = list(edge.values()) if site.is_multigraph() else [edge]
    lane = next((lane for lane in lanes if lane.get("id") == move.lane), lanes[0])
    speed = min(speed * lane.get("speed_percent", 100) / 100, lane.get("speed", math.inf))
    return float(lane.get("length", 1) / speed + lane.get("wait", 0))


def write(puzzle: fewest.Puzzle, shift: Shift, folder: Path) -> None:
    """The shift as a puzzle and a plan, for `fewest check` and `fewest show`."""
    stops = {name: stops for name, stops in shift.stops.items() if stops}
    keys = json.loads(puzzle.to_json()) | {"stops": stops, "goal": dict.fromkeys(puzzle.start, "?")}
    plan = [{"piece": move.piece, "from": move.source, "to": move.target, "lane": move.lane} for move in shift.moves]
    folder.mkdir(exist_ok=True)
    (folder / "puzzle.json").write_text(json.dumps(keys))
    (folder / "plan.json").write_text(json.dumps({"plan": plan}))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vehicles", type=Path, help="a puzzle that names the site and places the vehicles")
    parser.add_argument("orders", type=Path)
    parser.add_argument("folder", type=Path, help="where puzzle.json and plan.json are written")
    given = parser.parse_args()
    try:
        puzzle = fewest.load(given.vehicles)
        orders = read_orders(given.orders, puzzle.to_networkx())
        shift = run(puzzle, orders)
        write(puzzle, shift, given.folder)
    except (OSError, ValueError, csv.Error) as error:
        parser.error(str(error))
    print(f"{len(orders)} orders were done in {shift.end:.0f} s, with {len(shift.moves)} moves")
    return 0


if __name__ == "__main__":
    sys.exit(main())
