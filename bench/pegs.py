#!/usr/bin/env python3
"""Measures peg solitaire and Chinese checkers as whole processes, beside a specialist.

FOLDER holds `puzzles.tsv`, with the columns name, lattice, start, goal, captures (yes or no) and moves, where -1 is
impossible. Every count must come out as stated, and `check` must confirm it.
"""

import csv
import json
from dataclasses import dataclass, field
from pathlib import Path

from timing import Run, arguments, check, head, measure, row, saved, solve

Record = dict[str, str]
# The peer has a bit of one word for each cell.
MOST_CELLS = 64


@dataclass
class Runs:
    solved: list[Run] = field(default_factory=list)
    checked: list[Run] = field(default_factory=list)
    peer: list[Run] = field(default_factory=list)

    def add(self, other: "Runs") -> None:
        self.solved += other.solved
        self.checked += other.checked
        self.peer += other.peer

    def print(self, work: str) -> None:
        row(work, len(self.solved), *figures(self.solved), *figures(self.checked), *figures(self.peer))


def figures(runs: list[Run]) -> tuple[str, str]:
    """The summed seconds, and the greatest memory."""
    if not runs:
        return "", ""
    return f"{sum(run.seconds for run in runs):.2f}", f"{max(run.peak_mib for run in runs):.0f}"


def puzzle(record: Record) -> str:
    captures = record["captures"] == "yes"
    jump = {"jump": [0, 1], "chain": True, "capture": captures}
    ends = {key: record[key] for key in ("lattice", "start", "goal")}
    return json.dumps({**ends, "moves": jump if captures else [jump, "step"]})


def is_small(record: Record) -> bool:
    return sum(mark in "o." for mark in record["start"]) <= MOST_CELLS


def settle(fewest: str, peer: str | None, record: Record) -> Runs:
    with saved(puzzle(record)) as file:
        answer, solved = solve(fewest, file, 300)
        found = {"optimal": str(answer["cost"]), "impossible": "-1"}.get(answer["status"])
        if found != record["moves"]:
            raise SystemExit(f"{record['name']}: expected {record['moves']}, and got {solved.output}")
        checked = check(fewest, file, solved, ["--time-limit", "300"])
        if checked.exit != 0:
            raise SystemExit(f"{record['name']}: {checked.output}")
    runs = Runs([solved], [checked])
    if peer:
        with saved("\t".join(record[key] for key in ("lattice", "start", "goal", "captures")) + "\n") as line:
            runs.peer.append(measure([peer], line))
    return runs


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--peer", metavar="PATH", help="reads a puzzle a line: lattice, start, goal and captures")
    parser.add_argument("--seconds", type=float, default=30, help="for each puzzle of more than 64 cells")
    args = parser.parse_args()
    with (args.folder / "puzzles.tsv").open(encoding="utf-8", newline="") as file:
        records = list(csv.DictReader(file, delimiter="\t"))

    head("Work", "Puzzles", "Seconds", "MiB", "`check`, seconds", "MiB", "Peer, seconds", "MiB")
    families: dict[str, Runs] = {}
    total = Runs()
    for record in filter(is_small, records):
        runs = settle(args.fewest, args.peer, record)
        if not total.solved:
            runs.print(record["name"])
        families.setdefault(record["name"].split()[0], Runs()).add(runs)
        total.add(runs)
    for family, runs in families.items():
        runs.print(f"{family}, all")
    total.print("All")

    head("Larger", "Published", "Plan", "Bound", "Seconds", "MiB")
    for record in (record for record in records if not is_small(record)):
        with saved(puzzle(record)) as path:
            answer, run = solve(args.fewest, path, args.seconds)
        published = int(record["moves"])
        if not answer["lower_bound"] <= published <= (answer["cost"] or published):
            raise SystemExit(f"{record['name']}: expected {published}, and got {run.output}")
        usage = (f"{run.seconds:.0f}", f"{run.peak_mib:.0f}")
        row(record["name"], published, answer["cost"], answer["lower_bound"], *usage)


if __name__ == "__main__":
    main()
