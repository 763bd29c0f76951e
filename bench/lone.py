#!/usr/bin/env python3
"""Times `fewest` on one piece and on three checkers, as whole processes, and prints Markdown tables."""

import json
import random
import sys
import tempfile
from pathlib import Path

from timing import arguments, head, measure, medians, row

DIGITS = 10_000


def checkers(path: Path, start: list[int], goal: list[int]) -> Path:
    ends = {"start": {"o": [str(cell) for cell in start]}, "goal": {"o": [str(cell) for cell in goal]}}
    path.write_text(json.dumps({"board": "line", "moves": "mirror", **ends}))
    return path


def spread(rng: random.Random, longest_run: int) -> list[int]:
    """Jumps outwards from 0, 1, 2, on each side in turn. Runs of one jump are the worst case: Fibonacci gaps."""
    first, left, right, limit = 0, 1, 1, 10**DIGITS
    while left + right < limit:
        right += rng.randint(1, longest_run) * left
        grown = rng.randint(1, longest_run) * right
        first, left = first - grown, left + grown
    return [first, first + left, first + left + right]


def walled(path: Path, rule: str, side: int, walls: float, rng: random.Random) -> Path:
    """From corner to corner, with both corners clear."""
    rows = [rng.choices("#.", [walls, 1 - walls], k=side) for _ in range(side)]
    for y in range(-8, 8):
        rows[y][slice(8) if y >= 0 else slice(-8, None)] = "." * 8
    board = "\n".join("".join(cells) for cells in rows)
    ends = f"start = {{ B = [0, 0] }}\ngoal = {{ B = [{side - 1}, {side - 1}] }}"
    path.write_text(f'moves = "{rule}"\n{ends}\nboard = """\n{board}\n"""\n')
    return path


def main() -> None:
    fewest = arguments(__doc__).parse_args().fewest
    sys.set_int_max_str_digits(0)
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "input"
        head("Work", "ms")
        queries = (" ".join(rng.choices("12345678", k=4)) for _ in range(10**6))
        file.write_text("\n".join(["1000000", *queries, ""]))
        row("`judge bishop`, a million random queries", f"{medians([[fewest, 'judge', 'bishop']], 5, file)[0]:.0f}")
        for name, longest_run in (("Fibonacci gaps, the worst case", 1), ("runs of 1 to 1,000 jumps", 1000)):
            start, goal = spread(rng, longest_run), [2 - cell for cell in spread(rng, longest_run)]
            command = [fewest, "solve", "--no-plan", checkers(file, start, goal)]
            row(f"Checkers with {DIGITS:,} digits, no plan, {name}", f"{medians([command], 5)[0]:.0f}")

        sides = (474, 1500, 4744)
        head("Rule", "Walls", "Moves on 1500×1500", *(f"{side}×{side}, ms" for side in sides))
        for rule, walls in (("bishop", 0.01), ("bishop", 0.1), ("bishop", 0.3), ("queen", 0.1), ("knight", 0.3)):
            times, cost = [], None
            for side in sides:
                command = [fewest, "solve", "--json", walled(file, rule, side, walls, rng)]
                times += medians([command], 3)
                cost = json.loads(measure(command).output)["cost"] if side == 1500 else cost
            row(rule, f"{walls:.0%}", cost, *(f"{time:.0f}" for time in times))


if __name__ == "__main__":
    main()
