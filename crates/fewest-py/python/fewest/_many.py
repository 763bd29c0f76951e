"""Solving many puzzles, on every core or on an executor."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice

from . import _native
from ._answer import Answer
from ._arguments import Limits, limits, unless_raised
from ._puzzle import Puzzle
from ._solver import Settings

# A batch or a task grows to at most so many puzzles.
_MOST_PUZZLES = 512
# So many tasks are submitted ahead of the answers that were taken.
_MOST_TASKS = 256
# Quick puzzles share a task until it takes about so many seconds, which is far more than sending it does.
_TASK_SECONDS = 0.1

# Each answer as JSON, which leaves its puzzle behind, with its seconds.
_Results = list[tuple[str, float | None]]


def solve_many(
    puzzles: Iterable[Puzzle],
    executor: Executor | None = None,
    *,
    time_limit: float | None = 30,
    memory_limit: int | None = None,
    threads: int | None = None,
    seed: int = 0,
    plan: bool = True,
    gap: float = 0,
    schedule: bool = False,
    no_follow: bool = False,
) -> Iterator[Answer]:
    """Yields the answers in order. The other arguments are `solve`'s, and each puzzle has its own limits.

    Easy puzzles run side by side, and a hard one gets every thread. Once many have shared a board, rules and goal,
    one table of distances answers the rest of them.

    Args:
        puzzles: Any iterable, which is read some way ahead of the answers.
        executor: Any `concurrent.futures` executor, such as a Dask client's `get_executor()`. Its workers need this
            package but no file. `threads` is then for each task, and 1 by default.

    Raises:
        ValueError: An argument is not valid. A puzzle that `solve` refuses raises once those before it are answered.
        KeyboardInterrupt: On Ctrl-C. Without an executor, its attribute `partial` is the answer in hand.

    >>> [answer.cost for answer in solve_many(Puzzle(start=start, goal="..A") for start in ("A..", ".A."))]
    [2, 1]
    """
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"expected an executor, and found a {type(executor).__name__}")
    threads = 1 if threads is None and executor is not None else threads
    settings, within = Settings(threads, seed, plan, gap, schedule, no_follow), limits(time_limit, memory_limit)
    # A bad setting raises now, and not when the first answer is taken.
    settings.solver()
    source = _Source(iter(puzzles), settings)
    return _here(source, settings, within) if executor is None else _elsewhere(source, settings, within, executor)


class _Source:
    """The puzzles, a batch at a time. What goes wrong is kept until the answers before it have been given."""

    def __init__(self, puzzles: Iterator[Puzzle], settings: Settings) -> None:
        self._puzzles, self._settings = puzzles, settings
        self._error: Exception | None = None

    def take(self, count: int) -> list[Puzzle]:
        batch = []
        try:
            for puzzle in islice(self._puzzles, count):
                self._settings.admit(puzzle)
                batch.append(puzzle)
        except Exception as error:
            self._error, self._puzzles = error, iter(())
        return batch

    def finish(self) -> None:
        if self._error is not None:
            raise self._error


def _here(source: _Source, settings: Settings, within: Limits) -> Iterator[Answer]:
    own, size = settings.solver(), 1
    batch: list[Puzzle] = []
    while batch := batch + source.take(size - len(batch)):
        found, raised = own.solve_some([puzzle._native for puzzle in batch], within)
        answers = [Answer(puzzle, *result) for puzzle, result in zip(batch, found)]
        yield from answers[:-1]
        yield unless_raised(answers[-1], raised)
        batch = batch[len(found) :]
        size = size if batch else min(2 * size, _MOST_PUZZLES)
    source.finish()


def _task(batch: list[Puzzle], settings: Settings, within: Limits) -> _Results:
    """Runs on a worker."""
    return [(answer.to_json(), answer.seconds) for answer in _here(_Source(iter(batch), settings), settings, within)]


def _elsewhere(source: _Source, settings: Settings, within: Limits, executor: Executor) -> Iterator[Answer]:
    pending: deque[tuple[list[Puzzle], Future[_Results]]] = deque()
    size = 1
    try:
        while True:
            while len(pending) < _MOST_TASKS and (batch := source.take(size)):
                pending.append((batch, executor.submit(_task, batch, settings, within)))
            if not pending:
                break
            batch, results = pending[0][0], pending[0][1].result()
            pending.popleft()
            each = sum(seconds or 0 for _, seconds in results) / len(batch)
            size = math.ceil(min(_MOST_PUZZLES, 16 * len(batch), _TASK_SECONDS / max(each, 1e-9)))
            for puzzle, (line, seconds) in zip(batch, results):
                yield Answer(puzzle, _native.Answer.read(puzzle._native, line.encode(), is_users=False), seconds)
    finally:
        for _, future in pending:
            future.cancel()
    source.finish()
