"""What the benchmarks share: finding the program, timing whole processes, and printing Markdown tables."""

import argparse
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]
NOTHING = Path(os.devnull)


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A parser that already takes `--fewest`."""

    def program(text: str) -> str:
        if not Path(text).is_file():
            raise argparse.ArgumentTypeError(f"{text} is missing: run `cargo build --release` first")
        return str(Path(text).resolve())

    parser = argparse.ArgumentParser(description=description)
    built = Path(__file__).resolve().parent.parent / "target/release/fewest"
    parser.add_argument("--fewest", type=program, default=str(built), metavar="PATH", help="the program to measure")
    return parser


def once(command: Command, stdin: Path = NOTHING) -> float:
    """Milliseconds for the whole process, whose output is thrown away. It must exit with 0 or 1."""
    files = [
        (os.POSIX_SPAWN_OPEN, 0, str(stdin), os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    words = [str(word) for word in command]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(words[0], words, {}, file_actions=files), 0)
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        raise SystemExit(f"{' '.join(words)} < {stdin} failed")
    return elapsed * 1e3


def medians(commands: Sequence[Command], runs: int, stdin: Path = NOTHING) -> list[float]:
    """Milliseconds for each command. They take turns, so that noise falls on all alike."""
    rounds = [[once(command, stdin) for command in commands] for _ in range(runs)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


@dataclass
class Run:
    exit: int
    output: str
    seconds: float
    peak_mib: float


def measure(command: Command, stdin: Path = NOTHING, interrupt_after: float | None = None) -> Run:
    """One run, with its output and its peak memory.

    A child's peak includes that of the process that forked it, so GNU `time`, which is small, starts it.
    """
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.TemporaryFile("w+") as output, stdin.open("rb") as source:
        timed = ["time", "--quiet", "--format=%M", f"--output={peak.name}", *command]
        start = time.perf_counter()
        with subprocess.Popen(timed, stdin=source, stdout=output, stderr=subprocess.DEVNULL, process_group=0) as child:
            if interrupt_after is not None:
                try:
                    child.wait(interrupt_after)
                except subprocess.TimeoutExpired:
                    os.killpg(child.pid, signal.SIGINT)
        seconds = time.perf_counter() - start
        output.seek(0)
        return Run(child.returncode, output.read(), seconds, int(peak.read()) / 1024)


@contextmanager
def saved(text: str, name: str = "saved.json") -> Iterator[Path]:
    """A file that holds the text while the block runs."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / name
        path.write_text(text, encoding="utf-8")
        yield path


def solve(fewest: str, puzzle: Path, seconds: float, flags: Sequence[str] = (), mib: int = 1024) -> tuple[Any, Run]:
    """The answer on two threads, and its run."""
    limits = ["--time-limit", str(seconds), "--threads", "2", "--memory-limit", str(mib)]
    run = measure([fewest, "solve", puzzle, "--json", *limits, *flags])
    answer = json.loads(run.output)
    if answer["status"] == "error":
        raise SystemExit(answer["error"])
    return answer, run


def check(fewest: str, puzzle: Path, solved: Run, flags: Sequence[str] = ()) -> Run:
    with saved(solved.output) as answer:
        return measure([fewest, "check", puzzle, answer, *flags])


def solve_checked(
    fewest: str, puzzle: Path, seconds: float, reading: Sequence[str] = (), solving: Sequence[str] = ()
) -> tuple[Any, Run, Run]:
    """The answer, and the runs of `solve` and `check`. All that it claims must be confirmed."""
    answer, run = solve(fewest, puzzle, seconds, [*reading, *solving])
    checked = check(fewest, puzzle, run, reading)
    if checked.exit != 0:
        raise SystemExit(f"{puzzle} {' '.join([*reading, *solving])}: {checked.output}")
    return answer, run, checked


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def head(*titles: str, words: int = 1) -> None:
    """Begins a table whose first so many columns hold words, and the others figures."""
    print()
    row(*titles)
    print("|" + "---|" * words + "--:|" * (len(titles) - words))
