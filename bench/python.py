#!/usr/bin/env python3
"""Prints what the Python package adds to a small solve and, given the MovingAI data, how smoothly the player plays.

Needs `pip install .` and `cargo build --release --example time_solving`. The player needs `playwright` and Chromium.
"""

import json
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import timing

import fewest

PUZZLES: dict[str, dict[str, Any]] = {
    "One bishop": {"board": "8x8", "moves": "bishop", "start": {"B": "a1"}, "goal": {"B": "c7"}},
    "Three checkers": {"board": "line", "moves": "mirror", "start": {"o": [1, 2, 3]}, "goal": {"o": [0, 3, 5]}},
    "Two in a pocket": {"start": "A.B/#.#", "goal": "B.A/#.#"},
    "Guarini's knights": {"moves": "knight", "start": "B.B/.../W.W", "goal": "W.W/.../B.B"},
}

# The gaps between 300 frames, in milliseconds.
FRAME_GAPS = """async () => {
  const times = [];
  while (times.length <= 300) times.push(await new Promise(requestAnimationFrame));
  return times.slice(1).map((time, index) => time - times[index]);
}"""


def median_microseconds(work: Callable[[], object]) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(1001)) * 1e6


def overhead_row(name: str, keys: dict[str, Any], in_rust: Path) -> None:
    reading, solving = map(float, subprocess.check_output([in_rust, json.dumps(keys)]).split())
    puzzle = fewest.Puzzle(**keys)
    alone = median_microseconds(lambda: fewest.solve(puzzle))
    whole = median_microseconds(lambda: fewest.solve(fewest.Puzzle(**keys)).plan)
    figures = (solving, alone, alone - solving, reading + solving, whole, whole - reading - solving)
    timing.row(name, *(f"{figure:.1f}" for figure in figures))


def player_table(scenario: Path) -> None:
    from playwright.sync_api import sync_playwright

    answer = fewest.solve(fewest.load(scenario, agents=1000), time_limit=8)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        (file := Path(folder) / "player.html").write_text(answer.to_html(), encoding="utf-8")
        flags = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags).new_page()
        start = time.perf_counter()
        page.goto(file.as_uri())
        seconds, megabytes = time.perf_counter() - start, file.stat().st_size / 1e6
        print(f"\n{scenario.stem}: 1000 agents, {answer.cost} moves, {megabytes:.1f} MB, opens in {seconds:.2f} s")
        timing.head("Playing", "Frames a second", "Longest frame, ms")
        cases = {"Side by side": "", "Zoomed in, with a route": "+ + + n", "One at a time": "0 Escape m"}
        for name, keys in cases.items():
            for key in [*keys.split(), "Home", "Space"]:
                page.keyboard.press(key)
            gaps = page.evaluate(FRAME_GAPS)
            timing.row(name, f"{1000 / statistics.mean(gaps):.0f}", f"{max(gaps):.0f}")


def main() -> None:
    parser = timing.arguments(__doc__)
    parser.add_argument("movingai", type=Path, nargs="?", help="the folder of MovingAI maps and scenarios")
    arguments = parser.parse_args()
    timing.head("Puzzle, µs", "Solve: Rust", "Python", "Added", "With reading: Rust", "Python", "Added")
    for name, keys in PUZZLES.items():
        overhead_row(name, keys, Path(arguments.fewest).parent / "examples/time_solving")
    if arguments.movingai:
        player_table(arguments.movingai / "den520d-random-1.scen")


if __name__ == "__main__":
    main()
