#!/usr/bin/env python3
"""Solves every MovingAI scenario in a folder on a Dask cluster, and writes one CSV row for each run.

Needs `pip install "dask[distributed]"`. Puzzles are read here and sent whole, so the workers need the package
`fewest` but none of the files.
"""

import argparse
import csv
import sys
from collections.abc import Iterator
from pathlib import Path

from distributed import Client

import fewest

COLUMNS = ["scenario", "agents", "status", "cost", "lower_bound", "stopped", "seconds", "error"]
Row = dict[str, object]


def sweep(client: Client, scenarios: list[Path], arguments: argparse.Namespace) -> Iterator[Row]:
    """The rows, in order. A run that fails gets a row with its error, and the others go on."""
    runs: list[tuple[Row, fewest.Puzzle | ValueError]] = []
    for scenario in scenarios:
        for agents in arguments.agents or [None]:
            row: Row = {"scenario": scenario.relative_to(arguments.folder), "agents": agents or "all"}
            try:
                runs.append((row, fewest.load(scenario, agents=agents)))
            except ValueError as error:
                runs.append((row, error))

    def answers_from(first: int) -> Iterator[fewest.Answer]:
        puzzles = (puzzle for _, puzzle in runs[first:] if isinstance(puzzle, fewest.Puzzle))
        limits = {"time_limit": arguments.time_limit, "memory_limit": arguments.memory_limit}
        return fewest.solve_many(puzzles, client.get_executor(pure=False), plan=False, **limits)

    answers = answers_from(0)
    for index, (row, puzzle) in enumerate(runs):
        if isinstance(puzzle, ValueError):
            yield row | {"status": "error", "error": puzzle}
            continue
        try:
            answer = next(answers)
        except Exception as error:
            yield row | {"status": "error", "error": error}
            answers = answers_from(index + 1)
        else:
            found = {key: getattr(answer, key) for key in ("status", "cost", "lower_bound", "stopped")}
            yield row | found | {"seconds": f"{answer.seconds:.3f}"}


def connect(scheduler: str | None, workers: int | None) -> Client:
    if scheduler is not None:
        return Client(scheduler)
    return Client(host="127.0.0.1", n_workers=workers, threads_per_worker=1, dashboard_address=None)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds .scen files, at any depth, each beside its .map")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="such as tcp://HOST:8786 (default: a local cluster)")
    parser.add_argument("--workers", type=int, metavar="N", help="of the local cluster (default: one for each core)")
    parser.add_argument("--agents", type=int, nargs="+", metavar="N", help="a run for each (default: all rows)")
    parser.add_argument("--time-limit", type=float, default=10, metavar="SECONDS", help="of each run (default: 10)")
    parser.add_argument("--memory-limit", type=int, default=2048, metavar="MIB", help="of each run (default: 2048)")
    parser.add_argument("-o", "--output", type=Path, default="sweep.csv", metavar="CSV", help="(default: sweep.csv)")
    arguments = parser.parse_args()
    scenarios = sorted(arguments.folder.rglob("*.scen"))
    if not scenarios:
        parser.error(f"there is no .scen file in {arguments.folder}")

    failures = 0
    with connect(arguments.scheduler, arguments.workers) as client, arguments.output.open("w", newline="") as file:
        table = csv.DictWriter(file, COLUMNS)
        table.writeheader()
        for row in sweep(client, scenarios, arguments):
            table.writerow(row)
            file.flush()
            failures += row["status"] == "error"
            print(row["scenario"], row["agents"], row["status"], row.get("error", ""), file=sys.stderr)
    return 2 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
