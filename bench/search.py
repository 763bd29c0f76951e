#!/usr/bin/env python3
"""Times exact search and `explore` as whole processes, beside two peers, and prints Markdown tables.

PUZZLES is a folder with `korf100.tsv`: Korf's 15-puzzles, in the columns `id`, `tiles` and `moves`.
The peers need `cargo`, and `pip install up-fast-downward`.
"""

import csv
import importlib.util
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import tomllib
from timing import Command, Run, arguments, head, measure, row

ROOT = Path(__file__).resolve().parent.parent
LEAPS = {"step": (0, 1), "knight": (1, 2)}
TILES = "123456789abcdefghijklmnopqrstuvwxyz"

# Goals in which each `x` is a tile of its own, with the rule and the number of random starts.
BOARDS = {
    "15-puzzle": ("xxxx/xxxx/xxxx/xxx.", "step", 100),
    "4×4 with a wall inside": ("xxxx/x#xx/xxxx/xxx.", "step", 20),
    "4×4 without a corner": ("#xxx/xxxx/xxxx/xxx.", "step", 20),
    "5×3": ("xxxxx/xxxxx/xxxx.", "step", 20),
    "8×2": ("xxxxxxxx/xxxxxxx.", "step", 5),
    "4×4 with two holes": ("xxxx/xxxx/xxxx/xx..", "step", 5),
    "4×4 in four colours": ("AAAA/BBBB/CCCC/DDD.", "step", 20),
    "15 distinct knights on 4×4": ("xxxx/xxxx/xxxx/xxx.", "knight", 20),
    "24 knights in two colours on 5×5": ("WWWWW/BWWWW/BB.WW/BBBBW/BBBBB", "knight", 20),
}

DOMAIN = """(define (domain pebbles)
  (:predicates (at ?label ?cell) (empty ?cell) (edge ?from ?to))
  (:action move :parameters (?label ?from ?to)
    :precondition (and (at ?label ?from) (empty ?to) (edge ?from ?to))
    :effect (and (at ?label ?to) (empty ?from) (not (at ?label ?from)) (not (empty ?to)))))
"""


@dataclass
class Pebbles:
    """A puzzle on a grid, with one character for each cell."""

    rule: str
    width: int
    start: str
    goal: str

    @staticmethod
    def example(name: str) -> "Pebbles":
        keys = tomllib.loads((ROOT / "examples" / f"{name}.toml").read_text())
        start, goal = keys["start"].split(), keys["goal"].split()
        return Pebbles(keys.get("moves", "step"), len(start[0]), "".join(start), "".join(goal))

    def edges(self) -> Iterator[tuple[int, int]]:
        cells = [cell for cell, mark in enumerate(self.goal) if mark != "#"]
        for a in cells:
            for b in cells:
                offset = abs(a % self.width - b % self.width), abs(a // self.width - b // self.width)
                if tuple(sorted(offset)) == LEAPS[self.rule]:
                    yield a, b

    def shuffled(self, rng: random.Random) -> "Pebbles":
        marks, edges = list(self.goal), list(self.edges())
        for a, b in rng.choices(edges, k=200_000):
            if marks[b] == ".":
                marks[a], marks[b] = marks[b], marks[a]
        return Pebbles(self.rule, self.width, "".join(marks), self.goal)

    def write(self, path: Path) -> Path:
        start, goal = ("/".join(re.findall("." * self.width, marks)) for marks in (self.start, self.goal))
        path.write_text(json.dumps({"moves": self.rule, "start": start, "goal": goal}))
        return path

    def pddl(self) -> str:
        def pieces(marks: str) -> list[str]:
            return [f"(at l{ord(mark)} c{cell})" for cell, mark in enumerate(marks) if mark not in ".#"]

        names = [f"c{cell}" for cell in range(len(self.goal))] + sorted({f"l{ord(mark)}" for mark in self.goal})
        facts = pieces(self.start) + [f"(empty c{cell})" for cell, mark in enumerate(self.start) if mark == "."]
        facts += [f"(edge c{a} c{b})" for a, b in self.edges()]
        return (
            f"(define (problem puzzle) (:domain pebbles) (:objects {' '.join(names)})"
            f" (:init {' '.join(facts)}) (:goal (and {' '.join(pieces(self.goal))})))"
        )


@dataclass
class Bench:
    fewest: str
    puzzles: Path
    scratch: Path
    rows: str
    peer: str | None
    peer_limit: int

    def wants(self, name: str) -> bool:
        return re.search(self.rows, name) is not None

    def solve(self, files: list[Path], cold: bool = True) -> tuple[Run, list[int | None]]:
        """One run over all the files, and each optimum. `None` is a proof that no plan exists."""
        if cold:
            shutil.rmtree(self.scratch / "fewest", ignore_errors=True)
        run = measure([self.fewest, "solve", "--json", *files])
        answers = [json.loads(line) for line in run.output.splitlines()]
        if len(answers) != len(files) or any(answer["status"] not in ("optimal", "impossible") for answer in answers):
            raise SystemExit(f"not all were settled: {files[0]} and the rest")
        return run, [answer["cost"] for answer in answers]

    def korf(self) -> list[tuple[Pebbles, int]]:
        with (self.puzzles / "korf100.tsv").open() as file:
            lines = list(csv.DictReader(file, delimiter="\t"))
        marks = "." + TILES[:15]
        starts = ["".join(marks[int(tile)] for tile in line["tiles"].split()) for line in lines]
        return [(Pebbles("step", 4, start, marks), int(line["moves"])) for start, line in zip(starts, lines)]

    def files(self, puzzles: list[Pebbles]) -> list[Path]:
        return [puzzle.write(self.scratch / f"{number}.json") for number, puzzle in enumerate(puzzles)]

    def pathfinding(self, method: str, puzzle: Pebbles) -> Command:
        if self.peer is None:
            build = ["cargo", "bench", "-p", "fewest", "--bench", "search_peer", "--no-run", "--message-format=json"]
            messages = subprocess.run(build, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
            self.peer = re.findall(r'"executable":"([^"]*search_peer[^"]*)"', messages)[0]
        return [self.peer, method, puzzle.rule, str(puzzle.width), puzzle.start, puzzle.goal]

    def fast_downward(self, puzzle: Pebbles) -> Command:
        package = importlib.util.find_spec("up_fast_downward")
        if package is None or package.origin is None:
            raise SystemExit("run `pip install up-fast-downward` first")
        domain, problem = self.scratch / "domain.pddl", self.scratch / "problem.pddl"
        domain.write_text(DOMAIN)
        problem.write_text(puzzle.pddl())
        driver = Path(package.origin).parent / "downward/fast-downward.py"
        outputs = [f"--sas-file={self.scratch}/task", f"--plan-file={self.scratch}/plan"]
        search = f"astar(ipdb(max_time={self.peer_limit / 4}))"
        return [sys.executable, driver, *outputs, domain, problem, "--search", search]

    def race(self, command: Command, pattern: str, optimum: int | None) -> str:
        """A peer's time and memory. `pattern` finds the cost in its output."""
        run = measure(["timeout", str(self.peer_limit), *command])
        if run.exit == 124:
            return f"over {self.peer_limit} s"
        if re.findall(pattern, run.output) != [str(optimum)]:
            raise SystemExit(f"{command[0]} did not find the optimum of {optimum}")
        return figures(run)


def figures(run: Run) -> str:
    time = f"{run.seconds * 1e3:.0f} ms" if run.seconds < 1 else f"{run.seconds:.1f} s"
    return f"{time}, {run.peak_mib:.0f} MiB"


def classics(bench: Bench) -> None:
    head("Example", "Optimum", "`solve`", "`check`")
    for line in (ROOT / "examples/expected.tsv").read_text().splitlines()[1:]:
        name, expected = line.split("\t")[:2]
        file = ROOT / "examples" / name
        if file.suffix == ".toml" and bench.wants(name):
            run, [cost] = bench.solve([file])
            if ("impossible" if cost is None else str(cost)) != expected:
                raise SystemExit(f"{name}: {cost}, and not {expected}")
            (bench.scratch / "answer.json").write_text(run.output)
            check = measure([bench.fewest, "check", file, bench.scratch / "answer.json"])
            row(file.stem, expected, figures(run), figures(check) if check.exit == 0 else f"exit {check.exit}")


def peers(bench: Bench) -> None:
    head("Puzzle", "Optimum", "`fewest`", "`pathfinding` A*", "Fast Downward")
    names = ["guarini", "six-knights", "eleventh-hour", "eight-puzzle", "mandarin", "knights-5x5"]
    for name, puzzle in [*((name, Pebbles.example(name)) for name in names), ("Korf's first", bench.korf()[0][0])]:
        if bench.wants(name):
            run, [cost] = bench.solve(bench.files([puzzle]))
            has_one_hole = puzzle.start.count(".") == 1
            astar = bench.race(bench.pathfinding("astar", puzzle), r"\d+", cost) if has_one_hole else ""
            row(name, cost, figures(run), astar, bench.race(bench.fast_downward(puzzle), r"Plan cost: (\d+)", cost))


def korf(bench: Bench) -> None:
    head("Instances", "`fewest`, cold", "`fewest`, warm", "`pathfinding` IDA*")
    for name, most in (("All", 80), ("Up to 44 moves", 44)):
        puzzles, optima = zip(*(instance for instance in bench.korf() if instance[1] <= most))
        (cold, costs), (warm, again) = (bench.solve(bench.files(list(puzzles)), cold) for cold in (True, False))
        runs = [measure(bench.pathfinding("idastar", puzzle)) for puzzle in puzzles if most < 80]
        if not costs == again == list(optima) or any(int(run.output) != cost for run, cost in zip(runs, optima)):
            raise SystemExit("an optimum differs from Korf's")
        theirs = f"{sum(run.seconds for run in runs):.1f} s" if runs else ""
        row(f"{name} ({len(puzzles)})", figures(cold), figures(warm), theirs)


def boards(bench: Bench) -> None:
    head("Board", "Starts", "Mean optimum", "Cold", "Warm")
    for name, (diagram, rule, count) in BOARDS.items():
        if bench.wants(name):
            tiles, rng = iter(TILES), random.Random(name)
            goal = "".join(next(tiles) if mark == "x" else mark for mark in diagram.replace("/", ""))
            home = Pebbles(rule, diagram.index("/"), goal, goal)
            files = bench.files([home.shuffled(rng) for _ in range(count)])
            (cold, costs), (warm, _) = bench.solve(files), bench.solve(files, cold=False)
            row(name, count, f"{sum(cost or 0 for cost in costs) / count:.1f}", figures(cold), figures(warm))


def explore(bench: Bench) -> None:
    head("Puzzle", "Positions", "Farthest", "Optimal solutions", "`explore`")
    eleven = Pebbles("step", 4, "123456789ab.", ".ba987654321")
    for name, puzzle in (("knights-5x5", Pebbles.example("knights-5x5")), ("3×4 sliding puzzle", eleven)):
        run = measure([bench.fewest, "explore", "--json", *bench.files([puzzle])])
        found = json.loads(run.output)
        row(name, f"{found['reachable']:,}", found["farthest"], f"{found['optimal_solutions']:,}", figures(run))


def main() -> None:
    tables = {table.__name__: table for table in (classics, peers, korf, boards, explore)}
    parser = arguments(__doc__)
    parser.add_argument("puzzles", type=Path, metavar="PUZZLES")
    parser.add_argument("--only", choices=tables, help="print one table")
    parser.add_argument("--rows", default="", metavar="REGEX", help="only these rows of classics, peers and boards")
    parser.add_argument("--peer", metavar="PATH", help="a build of benches/search_peer.rs, else cargo makes one")
    parser.add_argument("--peer-limit", type=int, default=20, metavar="SECONDS")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        bench = Bench(given.fewest, given.puzzles, Path(scratch), given.rows, given.peer, given.peer_limit)
        for name in [given.only] if given.only else tables:
            tables[name](bench)


if __name__ == "__main__":
    main()
