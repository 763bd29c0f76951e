#!/usr/bin/env python3
"""Measures `fewest` on MovingAI scenarios, as whole processes, and prints Markdown tables.

FOLDER holds the maps and their `MAP-random-N.scen`. A proof counts only if `fewest check` confirms it.
The first table also runs the conflict-based search of w9-pathfinding: `pip install w9-pathfinding`.
"""

import argparse
import importlib
import multiprocessing
import random
import resource
import shutil
import statistics
import tempfile
import time
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path

from timing import arguments, head, row, solve_checked

Place = tuple[int, int]  # x, y

SECONDS = 10
RANDOM, ROOM, MAZE, WAREHOUSE = "random-32-32-20", "room-32-32-4", "maze-32-32-2", "warehouse-10-20-10-2-1"

# A map, the agents, and how many scenarios.
PROOFS = [(name, agents, 5) for name in (RANDOM, ROOM, MAZE, WAREHOUSE) for agents in (10, 20, 50, 100)]
PROOFS.insert(4, (RANDOM, 200, 5))
CROWDS = [(RANDOM, 400), (ROOM, 300), (MAZE, 300), (WAREHOUSE, 1000), ("den520d", 1000)]


@dataclass
class Result:
    cost: int | None
    bound: int
    distances: int
    seconds: float
    peak_mib: float
    check_seconds: float


def solve(fewest: str, scenario: Path, *options: str, seconds: float = SECONDS) -> Result:
    answer, run, check = solve_checked(fewest, scenario, seconds, options)
    distances = answer["reason"].get("distances", answer["lower_bound"])
    return Result(answer["cost"], answer["lower_bound"], distances, run.seconds, run.peak_mib, check.seconds)


def read_map(path: Path) -> list[list[bool]]:
    return [[mark in ".GS" for mark in line] for line in path.read_text().splitlines()[4:] if line]


def run_rival(scenario: Path, agents: int, pipe: Connection) -> None:
    """Sends the processor time that a solution took. The limits end the process if there is none."""
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS + 1, SECONDS + 1))
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
    envs, mapf = (importlib.import_module(f"w9_pathfinding.{name}") for name in ("envs", "mapf"))
    rows = [line.split("\t") for line in scenario.read_text().splitlines()[1 : agents + 1]]
    free = read_map(scenario.with_name(rows[0][1]))
    weights = [[1 if cell else -1 for cell in line] for line in free]
    grid = envs.Grid(weights, pause_weights=[[0] * len(line) for line in free], edge_collision=True)
    starts, goals = ([(int(fields[x]), int(fields[x + 1])) for fields in rows] for x in (4, 6))
    began = time.process_time()
    paths = mapf.CBS(grid).mapf(starts, goals, max_length=2 * (len(free) + len(free[0])), max_time=100 * SECONDS)
    if paths and (seconds := time.process_time() - began) <= SECONDS:
        pipe.send(seconds)


def rival_seconds(scenario: Path, agents: int) -> float | None:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=run_rival, args=(scenario, agents, sender))
    process.start()
    process.join()
    return float(receiver.recv()) if receiver.poll() else None


def proof_table(fewest: str, folder: Path, with_rival: bool) -> None:
    titles = ["Map", "Agents", "Proved", "Median s", "Slowest s", "Slowest `check` s"]
    head(*titles, *(["w9 solved", "w9 slowest s"] if with_rival else []))
    # More agents only make a scenario harder, so the rival is not given one again that it has failed.
    lost: set[Path] = set()
    for name, agents, count in PROOFS:
        scenarios = [folder / f"{name}-random-{number}.scen" for number in range(1, count + 1)]
        results = [solve(fewest, scenario, "--agents", str(agents)) for scenario in scenarios]
        times = [result.seconds for result in results]
        cells = [f"{sum(result.cost == result.bound for result in results)} of {count}"]
        slowest_check = max(result.check_seconds for result in results)
        cells += [f"{seconds:.3f}" for seconds in (statistics.median(times), max(times), slowest_check)]
        if with_rival:
            tries = {scenario: rival_seconds(scenario, agents) for scenario in scenarios if scenario not in lost}
            lost |= {scenario for scenario, seconds in tries.items() if seconds is None}
            solved = [seconds for seconds in tries.values() if seconds is not None]
            cells += [f"{len(solved)} of {count}", f"{max(solved):.3f}" if solved else "-"]
        row(name, agents, *cells)


def crowd_head() -> None:
    head("Map", "Agents", "Distances", "Bound", "Plan", "Above distances", "Solve s", "MiB", "`check` s")


def crowd_row(name: str, agents: int, result: Result) -> None:
    plan = (result.cost, f"{result.cost / result.distances - 1:.2%}") if result.cost else ("none", "-")
    figures = (f"{result.seconds:.2f}", f"{result.peak_mib:.0f}", f"{result.check_seconds:.2f}")
    row(name, agents, result.distances, result.bound, *plan, *figures)


def crowd_table(fewest: str, folder: Path) -> None:
    crowd_head()
    for name, agents in CROWDS:
        crowd_row(name, agents, solve(fewest, folder / f"{name}-random-1.scen", "--agents", str(agents)))
    result = solve(fewest, folder / "den520d-random-1.scen", "--agents", "1000", "--interchangeable")
    crowd_row("den520d, interchangeable", 1000, result)


def second_table(fewest: str, folder: Path) -> None:
    """What one second gives on each 32×32 map, with all the rows of each scenario."""
    head("Map", "Agents", "Plans after 1 s", "Most above distances")
    for board in sorted(folder.glob("*-32-32-*.map")):
        scenarios = sorted(folder.glob(f"{board.stem}-random-[1-5].scen"))
        results = [solve(fewest, scenario, seconds=1) for scenario in scenarios]
        excess = [result.cost / result.distances - 1 for result in results if result.cost]
        agents = len(scenarios[0].read_text().splitlines()) - 1
        row(board.stem, agents, f"{len(excess)} of {len(results)}", f"{max(excess):.2%}" if excess else "-")


def open_table(fewest: str, scratch: Path) -> None:
    board = scratch / "open.map"
    board.write_text("type octile\nheight 500\nwidth 500\nmap\n" + ("." * 500 + "\n") * 500)
    write_scenario(scratch / "open.scen", board, 5000, random.Random(0))
    crowd_head()
    crowd_row("open 500×500", 5000, solve(fewest, scratch / "open.scen"))


def largest_component(free: list[list[bool]]) -> list[Place]:
    left = {(x, y) for y, line in enumerate(free) for x, cell in enumerate(line) if cell}
    components = []
    while left:
        cells = [left.pop()]
        for x, y in cells:
            beside = left & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
            left -= beside
            cells += beside
        components.append(sorted(cells))
    return max(components, key=len)


def write_scenario(path: Path, board: Path, most_agents: int, rng: random.Random) -> None:
    """Random starts and goals on up to half of the cells, as in MovingAI's own."""
    free = read_map(board)
    cells = largest_component(free)
    starts, goals = (rng.sample(cells, min(most_agents, len(cells) // 2)) for _ in range(2))
    rows = [(0, board.name, len(free[0]), len(free), *a, *b, 0) for a, b in zip(starts, goals, strict=True)]
    path.write_text("version 1\n" + "".join("\t".join(map(str, fields)) + "\n" for fields in rows))


def write_fresh(folder: Path, scratch: Path, seed: int) -> None:
    for board in folder.glob("*.map"):
        shutil.copy(board, scratch)
        for number in range(1, 6):
            name = f"{board.stem}-random-{number}.scen"
            write_scenario(scratch / name, board, 1000, random.Random(f"{seed} {name}"))


def options() -> argparse.Namespace:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--only", choices=["proofs", "crowds", "second", "open"], help="print one table")
    parser.add_argument("--fresh", type=int, metavar="SEED", help="make new scenarios on the folder's maps")
    parser.add_argument("--alone", action="store_true", help="leave w9-pathfinding out")
    given = parser.parse_args()
    if given.only in (None, "proofs") and not given.alone:
        try:
            importlib.import_module("w9_pathfinding")
        except ImportError:
            parser.error("run `pip install w9-pathfinding`, or give --alone")
    return given


def main() -> None:
    given = options()
    with tempfile.TemporaryDirectory() as name:
        scratch, folder = Path(name), given.folder
        if given.fresh is not None:
            write_fresh(folder, scratch, given.fresh)
            folder = scratch
        if given.only in (None, "proofs"):
            proof_table(given.fewest, folder, not given.alone)
        if given.only in (None, "crowds"):
            crowd_table(given.fewest, folder)
        if given.only in (None, "second"):
            second_table(given.fewest, folder)
        if given.only in (None, "open"):
            open_table(given.fewest, scratch)


if __name__ == "__main__":
    main()
