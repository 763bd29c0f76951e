#!/usr/bin/env python3
"""Measures fleets on real sites' lanes, and on a large one-way grid, as whole processes, and prints Markdown tables.

FOLDER holds Nav2 route graphs (`.geojson`) and lists of one-way lanes with their lengths (`.arcs`). Trips are random,
within a site's largest strongly connected part. A proof counts only if `fewest check` confirms it. It needs NetworkX.
"""

import importlib
import json
import math
import random
import subprocess
import tempfile
from pathlib import Path

from timing import arguments, head, row, solve_checked

Lane = tuple[str, str, float]
SECONDS = 2


def read_lanes(path: Path) -> list[Lane]:
    if path.suffix == ".arcs":
        return [(tail, head, float(length)) for tail, head, length in map(str.split, path.read_text().splitlines())]
    features = [(own["properties"], own["geometry"]) for own in json.loads(path.read_text())["features"]]
    xy = {keys["id"]: shape["coordinates"][:2] for keys, shape in features if shape["type"] == "Point"}
    ends = [(keys["startid"], keys["endid"]) for keys, shape in features if shape["type"] != "Point"]
    return [(str(tail), str(head), max(round(math.dist(xy[tail], xy[head]), 3), 0.001)) for tail, head in ends]


def write_fleet(path: Path, board: object, trips: list[tuple[str, str]]) -> Path:
    start, goal = ({f"v{number}": trip[end] for number, trip in enumerate(trips)} for end in (0, 1))
    path.write_text(json.dumps({"board": board, "clearance": 0, "start": start, "goal": goal}))
    return path


def random_trips(cells: list[str], vehicles: int, rng: random.Random) -> list[tuple[str, str]]:
    return list(zip(rng.sample(cells, vehicles), rng.sample(cells, vehicles), strict=True))


def peer_length(peer: Path, lanes: list[Lane], trips: list[tuple[str, str]]) -> float | None:
    number = {cell: index for index, cell in enumerate(sorted({end for lane in lanes for end in lane[:2]}))}
    lines = [f"{len(number)} {len(lanes)} {len(trips)}"]
    lines += [f"{number[tail]} {number[head]} {round(length * 1000)}" for tail, head, length in lanes]
    lines += [f"{number[start]} {number[goal]}" for start, goal in trips]
    found = subprocess.check_output([peer, str(SECONDS)], input="\n".join(lines), text=True).split()[1]
    return None if found == "none" else int(found) / 1000


def site_table(fewest: str, sites: list[Path], fleets: range, peer: Path | None, scratch: Path) -> None:
    networkx = importlib.import_module("networkx")
    head("Site", "Vehicles", "Plans", "Proved", "Most above the bound", "Length, as a share of the peer's")
    for site in sites:
        lanes = read_lanes(site)
        cells = sorted(
            max(networkx.strongly_connected_components(networkx.DiGraph(lane[:2] for lane in lanes)), key=len)
        )
        board = {"arcs" if site.suffix == ".arcs" else "site": str(site.resolve())}
        for vehicles in (count for count in (5, 10, 20) if 2 * count <= len(cells)):
            gaps, pairs = [], []
            for trips in (random_trips(cells, vehicles, random.Random(f"{site.name} {seed}")) for seed in fleets):
                answer, *_ = solve_checked(fewest, write_fleet(scratch / "fleet.json", board, trips), SECONDS)
                if answer["cost"] is not None:
                    gaps.append(answer["cost"] / answer["lower_bound"] - 1)
                    pairs += [(answer["cost"], peer and peer_length(peer, lanes, trips))]
            both = [(ours, theirs) for ours, theirs in pairs if theirs]
            share = f"{sum(pair[0] for pair in both) / sum(pair[1] for pair in both):.4f}" if both else "-"
            row(
                site.stem,
                vehicles,
                f"{len(gaps)} of {len(fleets)}",
                gaps.count(0),
                f"{max(gaps, default=0):.2%}",
                share,
            )


def grid_table(fewest: str, scratch: Path, side: int = 100, vehicles: int = 500) -> None:
    """Rows go left and right by turns, and columns up and down, so that the rim is a ring."""
    arcs = []
    for line in range(side):
        for ends in ((at, at + 1) if line % 2 else (at + 1, at) for at in range(side - 1)):
            arcs += [[f"{at},{line}" for at in ends], [f"{line},{at}" for at in reversed(ends)]]
    trips = random_trips([f"{x},{y}" for x in range(side) for y in range(side)], vehicles, random.Random(0))
    puzzle = write_fleet(scratch / "grid.json", {"arcs": arcs}, trips)
    head(f"{vehicles} vehicles on a one-way {side}×{side} grid", "Plan", "Bound", "Seconds", "MiB")
    for name, flags in (("First plan", ["--gap", "1000"]), (f"After {SECONDS} s", [])):
        answer, run, _ = solve_checked(fewest, puzzle, SECONDS, solving=flags)
        row(name, answer["cost"], answer["lower_bound"], f"{run.seconds:.2f}", f"{run.peak_mib:.0f}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--peer", type=Path, metavar="PATH", help="a planner that reads the input of `peer_length`")
    parser.add_argument("--fleets", type=int, default=6, help="for each site and size")
    parser.add_argument("--seed", type=int, default=0, help="of the first fleet")
    given = parser.parse_args()
    sites = sorted(given.folder.glob("*.arcs")) + sorted(given.folder.glob("*.geojson"))
    with tempfile.TemporaryDirectory() as scratch:
        site_table(given.fewest, sites, range(given.seed, given.seed + given.fleets), given.peer, Path(scratch))
        grid_table(given.fewest, Path(scratch))


if __name__ == "__main__":
    main()
