#!/usr/bin/env python3
"""Measures verdicts, first plans, shortened plans and limits on crowded boards, and prints Markdown tables."""

import json
import random
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import Run, arguments, head, measure, row

Cell = tuple[int, int]


def write(path: Path, board: str, starts: list[Cell], goals: list[Cell], rule: str = "step") -> Path:
    ends = {"start": dict(enumerate(starts)), "goal": dict(enumerate(goals))}
    path.write_text(json.dumps({"board": board, "moves": rule, **ends}))
    return path


def walled(folder: Path, side: int) -> tuple[Path, Path]:
    """Half as many pieces as squares, a fifth of which are walls. The first file's goal is met at the start.

    In the second, the pieces of the largest part are shuffled, and two must pass in a sealed corridor. That is the last
    part to be judged, so the verdict has to do all its work.
    """
    rng = random.Random(side)
    free = {(x, y) for y in range(side - 2) for x in range(side) if rng.random() > 0.2 or y == 0}
    part, seen = [(0, 0)], {(0, 0)}
    for x, y in part:
        for cell in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if cell in free and cell not in seen:
                seen.add(cell)
                part.append(cell)
    corridor = [(x, side - 1) for x in range(5)]
    free.update(corridor)
    board = "\n".join("".join("." if (x, y) in free else "#" for x in range(side)) for y in range(side))
    starts, goals = (rng.sample(part, side * side // 2 - 2) for _ in range(2))
    starts += corridor[:2]
    return (
        write(folder / "met.json", board, starts, starts),
        write(folder / "walled.json", board, starts, goals + corridor[1::-1]),
    )


def shuffled(folder: Path, side: int, pieces: int, rule: str = "step") -> Path:
    """Random starts, and the first cells as goals. With one hole, that starts on its goal, and the order is even."""
    rng = random.Random(1)
    cells = [(x, y) for y in range(side) for x in range(side)]
    starts = rng.sample(cells, pieces)
    if pieces == len(cells) - 1:
        starts = cells[:pieces]
        for _ in range(20 * pieces):
            one, other = rng.sample(range(pieces), 2)
            starts[one], starts[other] = starts[other], starts[one]
    return write(folder / "shuffled.json", f"{side}x{side}", starts, cells[:pieces], rule)


def solve(fewest: str, file: Path, *flags: str, interrupt_after: float | None = None) -> tuple[dict[str, Any], Run]:
    """The answer without its plan, and the run."""
    run = measure([fewest, "solve", "--json", file, *flags], interrupt_after=interrupt_after)
    before, found, rest = run.output.partition('"plan":[')
    after = rest.partition('],"reason"')[2]
    return json.loads(f'{before}"plan":null,"reason"{after}' if found else before), run


def verdicts(fewest: str, folder: Path) -> None:
    head("Board", "Pieces", "Reading only, ms", "Reading and verdict, ms")
    for side in (125, 250, 500, 1000):
        runs = [[solve(fewest, file) for _ in range(2)] for file in walled(folder, side)]
        if [tries[0][0]["status"] for tries in runs] != ["optimal", "impossible"]:
            raise SystemExit(f"wrong answer on {side}x{side}")
        reading, whole = (1e3 * min(run.seconds for _, run in tries) for tries in runs)
        row(f"{side}×{side}", f"{side * side // 2:,}", f"{reading:.0f}", f"{whole:.0f}")


def first_plan(fewest: str, file: Path) -> tuple[str, dict[str, Any]]:
    """The lowest of some time limits that leaves a plan, and the answer under it."""
    for limit in ("0.02", "0.05", "0.1", "0.2", "0.5", "1", "2", "5"):
        answer, _ = solve(fewest, file, "--time-limit", limit, "--no-plan")
        if answer["cost"] is not None:
            return limit, answer
    raise SystemExit(f"no plan for {file}")


def plans(fewest: str, folder: Path, seconds: str) -> None:
    head("Puzzle", "First plan within, s", "Moves then", "After 1 s", f"After {seconds} s", "Bound", "Ratio")
    for side, pieces, rule in ((10, 99, "step"), (20, 399, "step"), (24, 560, "step"), (8, 63, "knight")):
        file = shuffled(folder, side, pieces, rule)
        limit, first = first_plan(fewest, file)
        soon, last = (solve(fewest, file, "--time-limit", time)[0] for time in ("1", seconds))
        moves = (f"{number:,}" for number in (first["cost"], soon["cost"], last["cost"], last["lower_bound"]))
        row(f"{pieces} `{rule}` on {side}×{side}", limit, *moves, f"{last['cost'] / last['lower_bound']:.2f}")


def scenarios(fewest: str, movingai: Path) -> None:
    head("Map", "Scenarios", "Most agents", "Every first plan within, s")
    for board in [*sorted(movingai.glob("*-32-32*.map")), movingai / "maze-128-128-1.map"]:
        files = sorted(movingai.glob(f"{board.stem}-*.scen"))
        agents = max(len(file.read_text().splitlines()) - 1 for file in files)
        row(board.stem, len(files), f"{agents:,}", max((first_plan(fewest, file)[0] for file in files), key=float))


def limits(fewest: str, folder: Path) -> None:
    head("Sliding puzzle", "Limit", "Answer", "Stopped by", "Seconds", "Peak MiB", words=4)
    for side, name, flags, interrupt in (
        (20, "Ctrl-C after 1 s", [], 1.0),
        (100, "Ctrl-C after 3 s", [], 3.0),
        (100, "3 s", ["--time-limit", "3"], None),
        (100, "3 s and 128 MiB", ["--time-limit", "3", "--memory-limit", "128"], None),
        (300, "2 s", ["--time-limit", "2"], None),
        (100, "32 MiB", ["--memory-limit", "32"], None),
        (300, "192 MiB", ["--memory-limit", "192"], None),
    ):
        answer, run = solve(fewest, shuffled(folder, side, side * side - 1), *flags, interrupt_after=interrupt)
        said = f"{answer['cost']:,} moves" if answer["cost"] else answer["reason"]["text"].split(",")[0]
        row(f"{side}×{side}", name, said, answer["stopped"], f"{run.seconds:.2f}", f"{run.peak_mib:.0f}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--movingai", type=Path, metavar="FOLDER", help="MovingAI maps, with their scenarios")
    parser.add_argument("--seconds", default="8", help="the longer time limit for shortening")
    parser.add_argument("--only", choices=["verdicts", "plans", "scenarios", "limits"], help="print just one table")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        tables: dict[str, Callable[[], None]] = {
            "verdicts": lambda: verdicts(options.fewest, Path(name)),
            "plans": lambda: plans(options.fewest, Path(name), options.seconds),
            "limits": lambda: limits(options.fewest, Path(name)),
        }
        if options.movingai:
            tables["scenarios"] = lambda: scenarios(options.fewest, options.movingai)
        elif options.only == "scenarios":
            parser.error("the scenarios need --movingai")
        for title, table in tables.items():
            if options.only in (None, title):
                table()


if __name__ == "__main__":
    main()
