#!/usr/bin/env python3
"""Measures sliding blocks, Rush Hour and Ricochet Robots as whole processes, beside a specialist for each.

FOLDER holds `sliding.tsv`, `huarong.tsv`, `rush-large.tsv` (name, start, goal and counts), `rush-hour.txt` (slides,
board, positions), and `ricochet.tsv` and `ricochet-hard.tsv` (position, moves). Every count must come out as stated.
"""

import csv
import json
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from timing import Command, Run, arguments, head, measure, row

Puzzle = dict[str, Any]
Record = dict[str, str]
METRICS: dict[str, Puzzle] = {"steps": {}, "slides": {"moves": "rook"}, "runs": {"count": "runs"}}
LIMITS = ["--threads", "2", "--json"]


def records(path: Path) -> list[Record]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def blocks(record: Record, keys: Puzzle) -> Puzzle:
    """Blocks that are no capitals are alike if their shapes are, and a goal says nothing but where blocks stand."""
    cells: dict[str, list[tuple[int, int]]] = {}
    for y, line in enumerate(record["start"].split("/")):
        for x, mark in enumerate(line):
            if mark.isalnum() and not mark.isupper():
                cells.setdefault(mark, []).append((x, y))
    alike: dict[tuple[tuple[int, int], ...], list[str]] = {}
    for label, own in cells.items():
        alike.setdefault(tuple((x - own[0][0], y - own[0][1]) for x, y in own), []).append(label)
    goals = [
        "".join(
            mark if mark.isalnum() else wall if wall in "#/" else "?"
            for mark, wall in zip(goal, record["start"], strict=True)
        )
        for goal in record["goal"].split("|")
    ]
    goal = goals if len(goals) > 1 else goals[0]
    return {"blocks": True, "start": record["start"], "goal": goal, "alike": list(alike.values()), **keys}


def robots(record: Record) -> Puzzle:
    """A hexadecimal digit for each cell's walls (1 north, 2 east, 4 south, 8 west), four robots, and the target."""
    digits, *numbers = record["position"].split()
    *starts, target = ([int(number) % 16, int(number) // 16] for number in numbers)
    sides = [int(digit, 16) for digit in digits]
    walls = [
        [[x, y], [x + dx, y + dy]]
        for y in range(16)
        for x in range(16)
        for dx, dy, own, other in [(1, 0, 2, 8), (0, 1, 4, 1)]
        if max(x + dx, y + dy) < 16 and (sides[16 * y + x] & own or sides[16 * (y + dy) + x + dx] & other)
    ]
    start = dict(zip("RGBY", starts, strict=True))
    return {"board": "16x16", "walls": walls, "moves": "glide", "start": start, "goal": {"R": target, "*": "?"}}


class Bench:
    def __init__(self, fewest: str, folder: Path) -> None:
        self.fewest, self.folder = fewest, folder

    def write(self, name: str, lines: Sequence[str]) -> Path:
        (self.folder / name).write_text("".join(line + "\n" for line in lines))
        return self.folder / name

    def solve(self, puzzles: Path | Sequence[Puzzle], costs: Sequence[str]) -> Run:
        """One process for all, whose answers must be these optima. -1 is "impossible"."""
        file = puzzles if isinstance(puzzles, Path) else self.write("all.jsonl", list(map(json.dumps, puzzles)))
        run = measure([self.fewest, "solve", file, *LIMITS, "--time-limit", "300"])
        found = [json.loads(line) for line in run.output.splitlines()]
        got = [str(own["cost"]) if own["status"] == "optimal" else own["status"] for own in found]
        if got != [cost.replace("-1", "impossible") for cost in costs]:
            raise SystemExit(f"expected {costs}, and got {got}")
        return run

    def compare(self, work: str, ours: Run, peer: Command | None, lines: Sequence[str]) -> None:
        theirs = measure(peer, self.write("peer.txt", lines)) if peer else None
        figures = [(f"{run.seconds:.3f}", f"{run.peak_mib:.0f}") if run else ("", "") for run in (ours, theirs)]
        row(work, *figures[0], *figures[1])

    def reachable(self, puzzle: Puzzle | str, positions: str) -> None:
        file = self.write("one.txt", [puzzle if isinstance(puzzle, str) else json.dumps(puzzle)])
        found = json.loads(measure([self.fewest, "explore", file, *LIMITS]).output)["reachable"]
        if str(found) != positions:
            raise SystemExit(f"expected {positions} positions, and got {found}: {puzzle}")


def verify(bench: Bench, data: Path) -> None:
    """The figures that the table of times leaves out."""
    layouts, rounds = records(data / "huarong.tsv") + records(data / "sliding.tsv"), records(data / "ricochet.tsv")
    boards = [line.split() for line in (data / "rush-hour.txt").read_text().splitlines()]
    head("Also as stated", "Figures", "Seconds")
    for metric in ("steps", "slides"):
        known = [own for own in layouts if own[metric] != "-"]
        run = bench.solve([blocks(own, METRICS[metric]) for own in known], [own[metric] for own in known])
        row(f"Sliding blocks, in {metric}", len(known), f"{run.seconds:.1f}")
    run = bench.solve(list(map(robots, rounds)), [own["moves"] for own in rounds])
    row("`ricochet.tsv`", len(rounds), f"{run.seconds:.1f}")
    sizes: list[tuple[Puzzle | str, str]] = [
        (blocks(own, {}), own["reachable"]) for own in layouts if own["reachable"] != "-"
    ]
    for puzzle, positions in sizes + [(board, positions) for _, board, positions in boards]:
        bench.reachable(puzzle, positions)
    row("Reachable positions", len(sizes) + len(boards), "")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    for name in ("blocks", "rush", "ricochet"):
        parser.add_argument(f"--{name}", metavar="PATH", help=f"the peer `{name}`, which reads one position a line")
    parser.add_argument("--seconds", default="60", help="for each puzzle that no peer settles")
    parser.add_argument("--verify", action="store_true", help="also confirm every other figure in the files")
    args = parser.parse_args()
    data: Path = args.folder
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.fewest, Path(scratch))

        def sliding(work: str, own: Sequence[Record], keys: Puzzle, column: str, peer: Sequence[str]) -> None:
            ours = bench.solve([blocks(record, keys) for record in own], [record[column] for record in own])
            lines = [f"{record['start']} {record['goal']}" for record in own]
            bench.compare(work, ours, args.blocks and peer and [args.blocks, *peer], lines)

        head("Work", "Seconds", "MiB", "Peer, seconds", "MiB")
        lines = (data / "rush-hour.txt").read_text().splitlines()
        ours = bench.solve(data / "rush-hour.txt", [str(int(line.split()[0])) for line in lines])
        bench.compare(f"`rush-hour.txt`, {len(lines)} boards", ours, args.rush and [args.rush], lines)
        sliding("`huarong.tsv`, in runs", records(data / "huarong.tsv"), METRICS["runs"], "runs", ["r"])
        classics, large = records(data / "sliding.tsv"), records(data / "rush-large.tsv")
        named = [own for own in classics if own["name"] in ("Climb 12", "The Time Machine")]
        for own in named:
            sliding(f"{own['name']}, in runs", [own], METRICS["runs"], "runs", ["r"])
        others = [own for own in classics if own not in named and own["runs"].isdigit()]
        sliding(f"The other {len(others)} of `sliding.tsv`, in runs", others, METRICS["runs"], "runs", ["r"])
        rounds = records(data / "ricochet-hard.tsv")
        ours = bench.solve(list(map(robots, rounds)), [own["moves"] for own in rounds])
        bench.compare(
            "`ricochet-hard.tsv`", ours, args.ricochet and [args.ricochet], [own["position"] for own in rounds]
        )
        for own in (own for own in large if own["published_slides"].isdigit()):
            sliding(
                own["name"],
                [own],
                {"moves": "car"},
                "published_slides",
                ["l", "lanes"] if own["measured"] != "-" else [],
            )

        head("Unsettled", "Published", "Plan", "Bound", "Seconds", "MiB", words=2)
        for own, keys, column in [(own, METRICS["runs"], "runs") for own in classics] + [
            (own, {"moves": "car"}, "published_slides") for own in large
        ]:
            if not own[column].isdigit():
                file = bench.write("one.json", [json.dumps(blocks(own, keys))])
                run = measure(
                    [args.fewest, "solve", file, *LIMITS, "--time-limit", args.seconds, "--memory-limit", "4096"]
                )
                answer = json.loads(run.output)
                row(
                    own["name"],
                    own[column],
                    answer["cost"],
                    answer["lower_bound"],
                    f"{run.seconds:.0f}",
                    f"{run.peak_mib:.0f}",
                )
        if args.verify:
            verify(bench, data)


if __name__ == "__main__":
    main()
