#!/usr/bin/env python3
"""Measures `fewest solve --schedule` on MovingAI scenarios, as whole processes, and prints a Markdown table.

FOLDER holds the maps and their `MAP-random-N.scen`. Each cell has the arrivals as a multiple of the sum of distances,
the makespan as a multiple of the longest distance, and the moves beyond those of the plan without a schedule.
"""

import re
import subprocess
import tempfile
from itertools import pairwise
from pathlib import Path

from timing import arguments, head, row, solve_checked

SECONDS = 10
RANDOM, WAREHOUSE = "random-32-32-20", "warehouse-10-20-10-2-1"
# A map, the agents, and the gap.
CASES = [
    (RANDOM, 50, 0),
    (RANDOM, 200, 0),
    ("room-32-32-4", 100, 0),
    (WAREHOUSE, 400, 0),
    ("den520d", 1000, 0),
    (WAREHOUSE, 1000, 5),
]

# The sum of arrivals, the makespan and the moves.
Figures = tuple[float, int, int]


def figures_of(lines: list[str]) -> Figures:
    """Of a schedule in the visualizer's format."""
    routes = zip(*(re.findall(r"\(.*?\)", line) for line in lines), strict=True)
    moves = [[time for time, (last, cell) in enumerate(pairwise(route), 1) if last != cell] for route in routes]
    arrivals = [own[-1] for own in moves if own]
    return sum(arrivals), max(arrivals), sum(map(len, moves))


def earliest(plan: list[dict[str, list[int]]], starts: list[tuple[int, ...]]) -> list[str]:
    """A plan's own moves, each as early as their order allows, in the visualizer's format."""
    came = {cell: (agent, 0) for agent, cell in enumerate(starts)}
    left: dict[tuple[int, ...], int] = {}
    steps: dict[int, list[tuple[int, tuple[int, ...]]]] = {}
    for source, target in ((tuple(entry["from"]), tuple(entry["to"])) for entry in plan):
        agent, time = came.pop(source)
        left[source] = time = max(time + 1, left.get(target, 0))
        came[target] = agent, time
        steps.setdefault(time, []).append((agent, target))
    cells, lines = [f"({x},{y})," for x, y in starts], []
    for time in range(len(steps) + 1):
        for agent, (x, y) in steps.get(time, []):
            cells[agent] = f"({x},{y}),"
        lines.append(f"{time}:{''.join(cells)}")
    return lines


def by_retime(program: Path, board: Path, lines: list[str], distances: int) -> Figures:
    printed = subprocess.check_output([program, board, "8"], input="\n".join(lines), text=True)
    moves, arrivals, makespan = re.findall(r"moves=(\d+) arrivals=([\d.]+) makespan=(\d+)", printed)[-1]
    return float(arrivals) * distances, int(makespan), int(moves)


def by_lacam3(program: Path, board: Path, scenario: Path, agents: int) -> Figures:
    with tempfile.NamedTemporaryFile("r") as log:
        words = ["-m", str(board), "-i", str(scenario), "-N", str(agents), "-t", str(SECONDS), "-o", log.name]
        subprocess.run([program, *words], check=True, stdout=subprocess.DEVNULL)
        return figures_of(log.read().split("solution=\n")[1].splitlines())


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--scenario", type=int, default=1, metavar="N")
    parser.add_argument("--retime", type=Path, metavar="PATH", help="a program that shortens a visualizer's schedule")
    parser.add_argument("--lacam3", type=Path, metavar="PATH", help="the `main` of Kei18's lacam3")
    given = parser.parse_args()
    head("Map", "Agents", "Gap", "Without", "`--schedule`", "Seconds", "`retime`", "lacam3")
    for name, agents, gap in CASES:
        board, scenario = given.folder / f"{name}.map", given.folder / f"{name}-random-{given.scenario}.scen"
        reading = ["--agents", str(agents)]
        plain, *_ = solve_checked(given.fewest, scenario, SECONDS, reading)
        answer, run, _ = solve_checked(given.fewest, scenario, SECONDS, reading, ["--schedule", "--gap", str(gap)])
        starts = [tuple(map(int, line.split()[4:6])) for line in scenario.read_text().splitlines()[1 : agents + 1]]
        own, lines = answer["schedule"], earliest(plain["plan"], starts)
        distances, longest = own["arrivals_bound"], own["makespan_bound"]
        results = [
            figures_of(lines),
            (own["arrivals"], own["makespan"], answer["cost"]),
            given.retime and by_retime(given.retime, board, lines, distances),
            given.lacam3 and by_lacam3(given.lacam3, board, scenario, agents),
        ]
        cells = [
            f"{one[0] / distances:.3f}, {one[1] / longest:.2f}, {one[2] / plain['cost'] - 1:+.1%}" if one else "-"
            for one in results
        ]
        row(name, agents, f"{gap}%", *cells[:2], f"{run.seconds:.1f}", *cells[2:])


if __name__ == "__main__":
    main()
