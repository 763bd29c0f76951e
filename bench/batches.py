#!/usr/bin/env python3
"""Times `fewest solve` on batches that share a board, rules and goal, and `generate`, and prints Markdown tables."""

import json
import random
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import arguments, head, measure, row

SIDE = 1000
# So many answers of each batch are compared with the answer to that puzzle alone, and checked.
SAMPLED = 20
Keys = dict[str, object]


def eight_puzzles(rng: random.Random) -> Iterator[Keys]:
    """Half of all shuffles have no solution."""
    while True:
        marks = "".join(rng.sample("12345678.", 9))
        yield {"start": f"{marks[:3]}/{marks[3:6]}/{marks[6:]}", "goal": "123/456/78."}


def knights(rng: random.Random, folder: Path) -> Iterator[Keys]:
    """A fifth of the map is walls."""
    rows = [rng.choices("@.", [1, 4], k=SIDE) for _ in range(SIDE)]
    rows[SIDE // 2][SIDE // 2] = "."
    lines = ["type octile", f"height {SIDE}", f"width {SIDE}", "map", *map("".join, rows), ""]
    (folder / "field.map").write_text("\n".join(lines))
    shared: Keys = {"board": {"map": "field.map"}, "moves": "knight", "goal": {"N": [SIDE // 2] * 2}}
    while True:
        x, y = rng.randrange(SIDE), rng.randrange(SIDE)
        if rows[y][x] == ".":
            yield shared | {"start": {"N": [x, y]}}


def confirm(fewest: str, folder: Path, puzzles: list[str], answers: list[str]) -> None:
    if len(answers) != len(puzzles):
        raise SystemExit(f"{len(puzzles)} puzzles got {len(answers)} answers")
    puzzle, answer = folder / "one.json", folder / "answer.json"
    for index in range(len(puzzles) - 1, 0, -max(1, len(puzzles) // SAMPLED)):
        puzzle.write_text(puzzles[index])
        answer.write_text(answers[index])
        alone = json.loads(measure([fewest, "solve", puzzle, "--json"]).output)
        if alone["cost"] != json.loads(answers[index])["cost"] or measure([fewest, "check", puzzle, answer]).exit != 0:
            raise SystemExit(f"{puzzles[index]} got {answers[index]}")


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--count", type=int, default=100_000, metavar="N", help="puzzles in a batch (default: 100000)")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="of which the median counts (default: 3)")
    flags, rng = parser.parse_args(), random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        batch = folder / "batch.jsonl"
        head("Batch, with `--no-plan --json --threads 2`", "Puzzles", "Impossible", "Seconds", "Peak MiB")
        families = {
            "Random 8-puzzles": eight_puzzles(rng),
            f"Lone knights on a {SIDE}×{SIDE} map": knights(rng, folder),
        }
        for title, source in families.items():
            puzzles = [json.dumps(next(source)) for _ in range(flags.count)]
            batch.write_text("\n".join(puzzles))
            command = [flags.fewest, "solve", batch, "--no-plan", "--json", "--threads", "2"]
            runs = [measure(command) for _ in range(flags.runs)]
            confirm(flags.fewest, folder, puzzles, runs[0].output.splitlines())
            seconds, impossible = statistics.median(run.seconds for run in runs), runs[0].output.count('"impossible"')
            row(title, f"{flags.count:,}", f"{impossible:,}", f"{seconds:.2f}", f"{runs[0].peak_mib:.0f}")

        head("`generate`, the hardest start of", "Optimum", "Seconds", "Peak MiB", words=2)
        klotski = {
            "blocks": True,
            "count": "runs",
            "start": "aAAb/aAAb/cdde/cfge/h..i",
            "goal": "????/????/????/?AA?/?AA?",
        }
        eleven = {"start": "aaab/bbcc/dde.", "goal": "aaab/bbcc/dde."}
        for title, keys in {
            "The 8-puzzle": next(eight_puzzles(rng)),
            "Klotski": klotski,
            "Tiles of five colours on 4×3": eleven,
        }.items():
            batch.write_text(json.dumps(keys))
            run = measure([flags.fewest, "generate", batch])
            row(title, json.loads(run.output)["title"], f"{run.seconds:.2f}", f"{run.peak_mib:.0f}")


if __name__ == "__main__":
    main()
