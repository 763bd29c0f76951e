#!/usr/bin/env python3
"""Measures Sokoban as whole processes, beside a specialist.

FOLDER holds `microban1.xsb`, `microban2.xsb`, `sasquatch1.xsb`, `boxoban-hard-000.txt`, and `optima.tsv` with the
columns set, level, pushes and moves. Every optimum, bound and plan must agree with that table.
"""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from timing import arguments, head, measure, row, saved, solve

COLLECTIONS = {"Microban 1": "microban1.xsb", "Microban 2": "microban2.xsb", "Sasquatch": "sasquatch1.xsb"}
BOXOBAN = "boxoban-hard-000.txt"
COUNTS = ("pushes", "moves")


@dataclass
class Bench:
    fewest: str
    peer: str | None
    folder: Path

    def optima(self, file: str, count: str) -> list[int | None]:
        """By level, or None where it is not known."""
        with (self.folder / "optima.tsv").open(encoding="utf-8", newline="") as table:
            rows = [line for line in csv.DictReader(table, delimiter="\t") if file.startswith(line["set"])]
        return [int(line[count]) if line[count].isdigit() else None for line in rows]

    def solve_each(self, file: str, count: str, seconds: float) -> list[Any]:
        """Each level's answer, from a process of its own."""
        answers = []
        for level, optimum in enumerate(self.optima(file, count), 1):
            flags = ["--level", str(level), "--by", count]
            answer, _ = solve(self.fewest, self.folder / file, seconds, flags, mib=4096)
            confirm(answer, optimum, f"{file}, level {level}")
            answers.append(answer)
        return answers

    def proved_by_peer(self, file: str, count: str, seconds: float) -> dict[int, float]:
        """The peer's seconds for each level that it proves, by index."""
        if self.peer is None:
            return {}
        lines = measure([self.peer, count, str(seconds)], self.folder / file).output.splitlines()
        columns = [line.split("\t") for line in lines]
        return {index: float(column[1]) for index, column in enumerate(columns) if column[0] != "-"}

    def solve_together(self, file: str, count: str, levels: list[int]) -> float:
        """The seconds of one process for these levels, as the peer has one for all."""
        text = (self.folder / file).read_text(encoding="utf-8")
        boards = re.findall(r"(?:^ *[#*][#@+$*. ]*\n)+", text + "\n", re.MULTILINE)
        with saved("\n".join(boards[index] for index in levels), "levels.xsb") as chosen:
            return measure([self.fewest, "solve", chosen, "--by", count, "--format", "lurd", "--threads", "2"]).seconds


def confirm(answer: Any, optimum: int | None, level: str) -> None:
    if optimum is None:
        return
    is_possible = answer["status"] != "impossible"
    if not (is_possible and answer["lower_bound"] <= optimum <= (answer["cost"] or optimum)):
        raise SystemExit(f"{level}: the optimum is {optimum}, and the answer is {answer}")


def proofs(bench: Bench, seconds: float) -> None:
    head("Collection", "Count", "Proved", "By the peer", "The peer's levels, seconds", "Peer", words=2)
    for name, file in COLLECTIONS.items():
        for count in COUNTS:
            proved = sum(answer["status"] == "optimal" for answer in bench.solve_each(file, count, seconds))
            theirs = bench.proved_by_peer(file, count, seconds)
            if theirs:
                ours = bench.solve_together(file, count, list(theirs))
                row(name, count, proved, len(theirs), f"{ours:.2f}", f"{sum(theirs.values()):.2f}")
            else:
                row(name, count, proved, "", "", "")


def batch(bench: Bench) -> None:
    head("Boxoban, in one file", "Seconds", "Peer")
    for count in COUNTS:
        ours = measure([bench.fewest, "solve", bench.folder / BOXOBAN, "--by", count, "--json", "--threads", "2"])
        answers = [json.loads(line) for line in ours.output.splitlines()]
        if [answer["cost"] for answer in answers if answer["status"] == "optimal"] != bench.optima(BOXOBAN, count):
            raise SystemExit(f"{BOXOBAN}: some optimum in {count} is wrong or missing")
        theirs = measure([bench.peer, count, "2"], bench.folder / BOXOBAN) if bench.peer else None
        row(count, f"{ours.seconds:.2f}", f"{theirs.seconds:.2f}" if theirs else "")


def plans(bench: Bench, seconds: float) -> None:
    head("Collection", f"Levels with a plan in {seconds:g} s", "Of")
    answers = bench.solve_each(COLLECTIONS["Sasquatch"], "pushes", seconds)
    row("Sasquatch", sum(answer["cost"] is not None for answer in answers), len(answers))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--peer", metavar="PATH", help="run as `PEER pushes|moves SECONDS`, with levels as its input")
    parser.add_argument("--seconds", type=float, default=2, help="for each proof")
    parser.add_argument("--plan-seconds", type=float, default=10, help="for each plan")
    parser.add_argument("--only", choices=["batch", "proofs", "plans"], help="print this table alone")
    args = parser.parse_args()
    bench = Bench(args.fewest, args.peer, args.folder)
    if args.only in (None, "batch"):
        batch(bench)
    if args.only in (None, "proofs"):
        proofs(bench, args.seconds)
    if args.only in (None, "plans"):
        plans(bench, args.plan_seconds)


if __name__ == "__main__":
    main()
