#!/usr/bin/env python3
"""Times `fewest` on two pebbles, as whole processes, and prints Markdown tables.

BASELINES is a folder with `swap.c`, the program to compare with, and `make_swap.py`, which makes the boards.
Needs `cc`.
"""

import json
import math
import random
import runpy
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from timing import arguments, head, measure, medians, row

Place = tuple[int, int]  # row, column
Maker = Callable[[int, random.Random], tuple[list[bytearray], Place, Place]]

SIDE = 1333


@dataclass
class Board:
    name: str
    rows: list[bytes]
    a: Place
    b: Place

    def transposed(self) -> "Board":
        rows = [bytes(column) for column in zip(*self.rows, strict=True)]
        return Board(f"{self.name}, transposed", rows, self.a[::-1], self.b[::-1])

    def write_swap(self, path: Path) -> Path:
        numbers = (len(self.rows), len(self.rows[0]), *(n + 1 for n in (*self.a, *self.b)))
        path.write_bytes(" ".join(map(str, numbers)).encode() + b"\n" + b"\n".join(self.rows) + b"\n")
        return path

    def write_puzzle(self, path: Path, starts: list[Place], goals: list[Place]) -> Path:
        start, goal = ({"A": [places[0][::-1]], "B": [places[1][::-1]]} for places in (starts, goals))
        path.write_text(json.dumps({"board": b"\n".join(self.rows).decode(), "start": start, "goal": goal}))
        return path

    def free_cells(self, count: int, rng: random.Random, near: Place | None = None) -> list[Place]:
        """Distinct random cells: anywhere, or within 6 rows and columns of `near`."""
        side = len(self.rows)
        spans = [range(max(n - 6, 0), min(n + 7, side)) for n in near] if near else [range(side)] * 2
        cells: list[Place] = []
        while len(cells) < count:
            y, x = (rng.choice(span) for span in spans)
            if self.rows[y][x] == ord(".") and (y, x) not in cells:
                cells.append((y, x))
        return cells


def make(name: str, maker: Maker, side: int, seed: int) -> Board:
    rows, a, b = maker(side, random.Random(seed))
    return Board(name, [bytes(cells) for cells in rows], a, b)


def both_ways(makers: dict[str, Maker], seed: int) -> Iterator[Board]:
    for name, maker in makers.items():
        board = make(name, maker, SIDE, seed)
        yield board
        yield board.transposed()


def judge_table(fewest: str, boards: Iterator[Board], baselines: Path, scratch: Path) -> None:
    baseline, judge = scratch / "swap", [fewest, "judge", "swap"]
    subprocess.run(["cc", "-O2", baselines / "swap.c", "-o", baseline], check=True)
    head("Board", "Answer", "`fewest` ms", "`swap.c` ms", "Speed-up", "Times reading", "Peak MiB")
    ratios = []
    for board in boards:
        file = board.write_swap(scratch / "board.in")
        run = measure(judge, file)
        if run.output != measure([baseline], file).output:
            raise SystemExit(f"the answers differ on {board.name}")
        ours, theirs, reading = medians([judge, [baseline], [baseline, "read"]], 15, file)
        ratios.append((theirs / ours, ours / reading))
        row(board.name, run.output.strip(), *(f"{n:.1f}" for n in (ours, theirs, *ratios[-1], run.peak_mib)))
    means = (statistics.geometric_mean(column) for column in zip(*ratios, strict=True))
    row("**Geometric mean**", "", "", "", *(f"**{mean:.1f}**" for mean in means), "")


def plan_table(fewest: str, boards: Iterator[Board], scratch: Path, seed: int) -> None:
    head("Board", "Exchange, text", "Exchange, JSON", "Crossing, JSON", "Random, JSON")
    for board in boards:
        rng = random.Random(seed)
        here, there = board.free_cells(2, rng, board.a), board.free_cells(2, rng, board.b)
        if set(here) & set(there):
            there = board.free_cells(2, rng)
        anywhere = board.free_cells(4, rng)
        cases = [
            ("text", [board.a, board.b], [board.b, board.a]),
            ("json", [board.a, board.b], [board.b, board.a]),
            ("json", [here[0], there[0]], [there[1], here[1]]),
            ("json", anywhere[:2], anywhere[2:]),
        ]
        times = []
        for style, starts, goals in cases:
            puzzle = board.write_puzzle(scratch / "puzzle.json", starts, goals)
            times += medians([[fewest, "solve", "--format", style, puzzle]], 3)
        row(board.name, *(f"{n:.0f}" for n in times))


def scaling_table(fewest: str, makers: dict[str, Maker], scratch: Path, seed: int) -> None:
    sides = (round(SIDE / math.sqrt(10)) - 1 | 1, SIDE, round(SIDE * math.sqrt(10)) - 1 | 1)
    head("Board", "Command", *(f"{side}×{side}" for side in sides), words=2)
    for name in ("open", "random30", "maze", "spiral"):
        judging, solving = [], []
        for side in sides:
            board = make(name, makers[name], side, seed)
            judging += medians([[fewest, "judge", "swap"]], 5, board.write_swap(scratch / "board.in"))
            puzzle = board.write_puzzle(scratch / "puzzle.json", [board.a, board.b], [board.b, board.a])
            solving += medians([[fewest, "solve", "--json", puzzle]], 1 if side > SIDE else 3)
        for command, times in (("judge swap", judging), ("solve --json", solving)):
            row(name, f"`{command}`", *(f"{n:.1f}" for n in times))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("baselines", type=Path, metavar="BASELINES")
    parser.add_argument("--only", choices=["judge", "plan", "scaling"], help="print one table")
    parser.add_argument("--seed", type=int, default=1, help="for the random boards and goals")
    given = parser.parse_args()
    makers: dict[str, Maker] = runpy.run_path(str(given.baselines / "make_swap.py"))["KINDS"]
    with tempfile.TemporaryDirectory() as folder:
        if given.only in (None, "judge"):
            judge_table(given.fewest, both_ways(makers, given.seed), given.baselines, Path(folder))
        if given.only in (None, "plan"):
            plan_table(given.fewest, both_ways(makers, given.seed), Path(folder), given.seed)
        if given.only in (None, "scaling"):
            scaling_table(given.fewest, makers, Path(folder), given.seed)


if __name__ == "__main__":
    main()
