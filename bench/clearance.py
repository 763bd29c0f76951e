#!/usr/bin/env python3
"""Measures fleets that keep a clearance, on Nav2 route graphs and a large generated site, and prints Markdown tables.

FOLDER holds the route graphs (`.geojson`). Trips are random, within a site's largest strongly connected part, and no
two starts or goals are too near. A proof counts only if `fewest check` confirms it. It needs NetworkX.
"""

import importlib
import json
import math
import random
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from timing import arguments, head, measure, row, solve_checked

Trip = tuple[str, str]
SECONDS = 2
CLEARANCES = (0.8, 1.0)


@dataclass
class Site:
    path: Path
    xy: dict[str, list[float]]
    lanes: list[tuple[str, str]]

    @staticmethod
    def read(path: Path) -> "Site":
        features = [(item["properties"], item["geometry"]) for item in json.loads(path.read_text())["features"]]
        xy = {str(keys["id"]): shape["coordinates"][:2] for keys, shape in features if shape["type"] == "Point"}
        ends = [(str(keys["startid"]), str(keys["endid"])) for keys, shape in features if shape["type"] != "Point"]
        return Site(path, xy, [(tail, head) for tail, head in ends if tail != head])

    def main_part(self) -> list[str]:
        networkx = importlib.import_module("networkx")
        return sorted(max(networkx.strongly_connected_components(networkx.DiGraph(self.lanes)), key=len))

    def apart(self, cells: list[str], count: int, clearance: float, rng: random.Random) -> list[str]:
        """Up to so many random cells, of which no two are too near."""
        chosen: list[str] = []
        for cell in rng.sample(cells, len(cells)):
            if len(chosen) < count and all(math.dist(self.xy[cell], self.xy[other]) >= clearance for other in chosen):
                chosen.append(cell)
        return chosen

    def trips(self, vehicles: int, clearance: float, rng: random.Random) -> list[Trip] | None:
        cells = self.main_part()
        starts, goals = (self.apart(cells, vehicles, clearance, rng) for _ in range(2))
        has_room = len(starts) == len(goals) == vehicles and 5 * vehicles <= 3 * len(self.xy)
        return list(zip(starts, goals, strict=True)) if has_room else None

    def write_fleet(self, path: Path, trips: list[Trip], clearance: float) -> Path:
        start, goal = ({f"v{number}": trip[end] for number, trip in enumerate(trips)} for end in (0, 1))
        board = {"site": str(self.path.resolve())}
        path.write_text(json.dumps({"board": board, "clearance": clearance, "start": start, "goal": goal}))
        return path

    def peer_length(self, peer: Path, trips: list[Trip], clearance: float) -> float | None:
        number = {cell: index for index, cell in enumerate(self.xy)}
        lines = [f"{len(number)} {len(self.lanes)} {len(trips)} {clearance}"]
        lines += [f"{x} {y}" for x, y in self.xy.values()]
        for tail, end in self.lanes:
            lines.append(f"{number[tail]} {number[end]} {max(1, round(1000 * math.dist(self.xy[tail], self.xy[end])))}")
        lines += [f"{number[start]} {number[goal]}" for start, goal in trips]
        found = subprocess.check_output([peer, str(SECONDS)], input="\n".join(lines), text=True).split()[1]
        return None if found == "none" else int(found) / 1000


def site_row(
    fewest: str, site: Site, clearance: float, fleets: list[list[Trip]], peer: Path | None, scratch: Path
) -> None:
    answers = [solve_checked(fewest, site.write_fleet(scratch, trips, clearance), SECONDS)[0] for trips in fleets]
    costs = [answer["cost"] for answer in answers]
    theirs = [site.peer_length(peer, trips, clearance) if peer else None for trips in fleets]
    both = [(cost, other) for cost, other in zip(costs, theirs, strict=True) if cost and other]
    only_theirs = sum(cost is None and other is not None for cost, other in zip(costs, theirs, strict=True))
    statuses = [answer["status"] for answer in answers]
    row(
        site.path.stem,
        clearance,
        len(fleets[0]),
        f"{len(costs) - costs.count(None)} of {len(fleets)}",
        statuses.count("optimal"),
        statuses.count("impossible"),
        len(theirs) - theirs.count(None) if peer else "-",
        only_theirs if peer else "-",
        f"{sum(pair[0] for pair in both) / sum(pair[1] for pair in both):.4f}" if both else "-",
    )


def site_table(fewest: str, paths: list[Path], seeds: range, peer: Path | None, scratch: Path) -> None:
    columns = ["Plans", "Proved optimal", "Proved impossible", "The peer's plans", "Only the peer's"]
    head("Site", "Clearance", "Vehicles", *columns, "Length, as a share of the peer's")
    for site in map(Site.read, paths):
        for clearance in CLEARANCES:
            for vehicles in (5, 10, 20):
                drawn = (site.trips(vehicles, clearance, random.Random(f"{site.path.name} {seed}")) for seed in seeds)
                if fleets := [trips for trips in drawn if trips]:
                    site_row(fewest, site, clearance, fleets, peer, scratch)


def generated_site(path: Path, side: int) -> Site:
    """Nodes lie about 1.5 m apart and a little askew, so that many are near other lanes. Some diagonals cross."""
    rng = random.Random(side)
    xy = {
        str(y * side + x): [round(1.5 * part + rng.uniform(-0.4, 0.4), 3) for part in (x, y)]
        for y in range(side)
        for x in range(side)
    }
    edges = [(node, node + 1) for node in range(side * side) if (node + 1) % side]
    edges += [(node, node + side) for node in range(side * side - side)]
    for node in rng.sample([node for node in range(side * side - side) if (node + 1) % side], side * side // 10):
        edges += [(node, node + side + 1), (node + 1, node + side)]
    lanes = [(str(tail), str(end)) for edge in edges for tail, end in (edge, edge[::-1])]
    features = [
        {"properties": {"id": int(node)}, "geometry": {"type": "Point", "coordinates": xy[node]}} for node in xy
    ]
    for number, (tail, end) in enumerate(lanes, len(xy)):
        keys = {"id": number, "startid": int(tail), "endid": int(end)}
        features.append({"properties": keys, "geometry": {"type": "LineString", "coordinates": [xy[tail], xy[end]]}})
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return Site(path, xy, lanes)


def large_table(fewest: str, scratch: Path, vehicles: int = 500) -> None:
    site = generated_site(scratch / "large.geojson", 100)
    puzzle = site.write_fleet(scratch / "fleet.json", site.trips(vehicles, 1.0, random.Random(0)) or [], 1.0)
    head(f"{vehicles} vehicles on {len(site.xy):,} nodes", "Plan", "Bound", "Makespan", "Its bound", "Seconds", "MiB")
    runs = [("First plan", 10, ["--gap", "1000"]), ("After 10 s", 10, []), ("With a schedule", 10, ["--schedule"])]
    for name, seconds, flags in runs:
        answer, run, _ = solve_checked(fewest, puzzle, seconds, solving=flags)
        times = [answer.get("schedule", {}).get(key, "-") for key in ("makespan", "makespan_bound")]
        row(name, answer["cost"], answer["lower_bound"], *times, f"{run.seconds:.2f}", f"{run.peak_mib:.0f}")


def scaling_table(fewest: str, scratch: Path) -> None:
    head("Nodes", "Seconds to read a site, and find all that is near")
    for side in (32, 100, 316):
        site = generated_site(scratch / "large.geojson", side)
        row(f"{len(site.xy):,}", f"{measure([fewest, 'inspect', '--json', site.path]).seconds:.2f}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--peer", type=Path, metavar="PATH", help="a planner that reads the input of `peer_length`")
    parser.add_argument("--fleets", type=int, default=6, help="for each site, clearance and size")
    parser.add_argument("--seed", type=int, default=0, help="of the first fleet")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.fleets)
    with tempfile.TemporaryDirectory() as scratch:
        site_table(given.fewest, sorted(given.folder.glob("*.geojson")), seeds, given.peer, Path(scratch, "fleet.json"))
        large_table(given.fewest, Path(scratch))
        scaling_table(given.fewest, Path(scratch))


if __name__ == "__main__":
    main()
