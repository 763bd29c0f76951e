"""Verifying an answer without the solvers."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypeAlias

from . import _native
from ._answer import Answer, Repeat
from ._arguments import limits, optional, unless_raised
from ._encode import encode
from ._move import Move
from ._puzzle import Puzzle, native_of

Ruling: TypeAlias = Literal["verified", "not checked", "false"]
Claimed: TypeAlias = Answer | str | os.PathLike[str] | Mapping[str, Any] | Iterable[Any]


@dataclass(frozen=True)
class Report:
    """What became of an answer's claims. It is true only if every claim is verified.

    Each is `"verified"`, `"false"`, `"not checked"`, or None if the answer makes no such claim.

    Attributes:
        plan: The plan is legal, reaches the goal, and has the stated cost.
        bound: Nothing is shorter than the stated bound.
        impossible: No plan exists.
        schedule: The times keep the rules of a schedule, and its figures and bounds hold.
        details: Why, for people, under each claim's name.
    """

    plan: Ruling | None
    bound: Ruling | None
    impossible: Ruling | None
    details: dict[str, str | None] = field(repr=False)
    _text: str = field(repr=False)
    schedule: Ruling | None = None

    @property
    def ruling(self) -> Ruling:
        """The worst of them."""
        rulings = (self.plan, self.bound, self.impossible, self.schedule)
        return "false" if "false" in rulings else "not checked" if "not checked" in rulings else "verified"

    def __bool__(self) -> bool:
        return self.ruling == "verified"

    def __repr__(self) -> str:
        schedule = "" if self.schedule is None else f", schedule={self.schedule!r}"
        return f"Report(plan={self.plan!r}, bound={self.bound!r}, impossible={self.impossible!r}{schedule})"

    def __str__(self) -> str:
        return self._text


def check(
    puzzle: Puzzle,
    answer: Claimed,
    *,
    optimal: bool = False,
    plan: bool = True,
    time_limit: float | None = 30,
    memory_limit: int | None = None,
    threads: int | None = None,
) -> Report:
    """Replays the plan and tests the reason's evidence, without the solvers.

    Args:
        puzzle: It needs a goal.
        answer: An `Answer`; a text that `fewest check` reads, or the `Path` of a file that holds one; a JSON answer
            as a dict; or a plan, as a list of `Move`, `Repeat` or `(source, target)`.
        optimal: Also hold the answer to being optimal. A longer plan is then false, and so is what cannot be read.
        plan: Whether `optimal` demands the moves for a cost. False accepts a bare cost.
        time_limit: In seconds. None is no limit.
        memory_limit: In MiB. Default half of the machine's, or its cgroup's.
        threads: Default one for each core.

    Raises:
        ValueError: The answer cannot be read, unless `optimal` is set. One that is only wrong gets a report.
        KeyboardInterrupt: On Ctrl-C. Its attribute `partial` is the report so far.

    >>> check(Puzzle(start="A..", goal="..A"), "a1-b1 b1-c1")
    Report(plan='verified', bound=None, impossible=None)
    """
    native, within = native_of(puzzle, needs_goal=True), limits(time_limit, memory_limit)
    threads = optional("threads", threads, 1, 1024)
    try:
        read = _read(puzzle, answer)
    except ValueError as error:
        if not optimal:
            raise
        why = f"the answer cannot be read: {error}"
        details = {"plan": why, "bound": None, "impossible": None}
        return Report("false", None, None, details, f"False: the answer does not hold\nplan: false ({why})")
    (line, text), raised = read.check(native, bool(optimal), bool(plan), threads, within)
    keys = json.loads(line)
    report = Report(keys["plan"], keys["bound"], keys["impossible"], keys["details"], text, keys.get("schedule"))
    return unless_raised(report, raised)


def _read(puzzle: Puzzle, answer: Claimed) -> _native.Answer:
    read = partial(_native.Answer.read, puzzle._native)
    if isinstance(answer, Answer):
        return answer._native
    if isinstance(answer, str):
        return read(answer.encode(), is_users=True)
    if isinstance(answer, os.PathLike):
        return _native.Answer.load(puzzle._native, answer)
    if not isinstance(answer, Iterable):
        raise ValueError(f"expected an answer, a text or a plan, and found a value of type {type(answer).__name__}")
    keys = answer if isinstance(answer, Mapping) else {"plan": [_entry(puzzle, entry) for entry in answer]}
    return read(encode(keys).encode(), is_users=False)


def _entry(puzzle: Puzzle, entry: object) -> object:
    """A plan's entry as JSON has it."""
    match entry:
        case Repeat(times, shift, moves):
            return {"repeat": times, "shift": shift, "plan": [_entry(puzzle, move) for move in moves]}
        case Move(piece, source, target):
            ends = {"from": puzzle._named_cell(source), "to": puzzle._named_cell(target)}
            return {"piece": piece, **ends, "lane": entry.lane, "leaves": entry.leaves}
        case (piece, source, target):
            return {"piece": piece, "from": puzzle._named_cell(source), "to": puzzle._named_cell(target)}
        case (source, target):
            return {"from": puzzle._named_cell(source), "to": puzzle._named_cell(target)}
    return entry
